/* A net's life: start, invoke and reset, each of which walks a part of its schedule. */
#include "runtime/net.h"

#include "runtime/advance.h"

_Static_assert(sizeof(snug_net) <= SNUG_NET_BYTES(sizeof(void *)), "a net must fit the room that plans leave for it");

static inline snug_status execute_group(snug_net *net, const snug_fused_group *group, snug_call *call) {
    snug_progress *progress = snug_locate(call->bases, group->progress);
    snug_open_group(group, call->bases, progress);
    snug_status status = SNUG_OK;
    for (snug_row_batch batch; status == SNUG_OK && snug_next_row_batch(group, progress, &batch);) {
        const snug_group_step *step = &snug_group_steps(group)[batch.group_step];
        call->end_row = batch.first_row;
        if (step->step_at)
            status = snug_advance_step(net, snug_table_data(net->program, step->step_at), call, batch.end_row,
                                       step->can_wrap);
    }
    return status;
}

snug_status snug_execute(snug_net *net, uint32_t first, uint32_t end) {
    SNUG_ASSERT(first <= end && end <= net->program->layout->entry_count);
    if (net->tenant) return net->tenant->execute(net, first, end, SNUG_ALL_ROWS);
    uint8_t *bases[SNUG_REGION_COUNT];
    snug_net_bases(net, bases);
    snug_call call = {.bases = bases, .net = net};
    net->failed_operator = -1;
    net->loop_iterations = 0;
    net->paused_row = 0;
    for (uint32_t next = first; next < end;) {
        snug_entry entry = snug_entry_at(net->program, next++);
        const void *record = snug_table_data(net->program, entry & -SNUG_ENTRY_KINDS);
        call.end_row = 0;
        snug_status status = (entry & (SNUG_ENTRY_KINDS - 1)) == SNUG_ENTRY_GROUP
                                 ? execute_group(net, record, &call)
                                 : snug_advance_step(net, record, &call, ((const snug_step *)record)->rows, false);
        if (status == SNUG_JUMP)
            next = *(const uint32_t *)call.params;
        else if (status != SNUG_OK)
            return status;
    }
    return SNUG_OK;
}

static void fill_words(uint8_t *memory, uint32_t bytes, uint32_t fill) {
    uint32_t *words = (void *)memory;
    for (uint32_t i = 0; i < (bytes + 3) / 4; i++) words[i] = fill;
}

static const snug_state_record *state_records(const snug_net *net) {
    return snug_table_data(net->program, net->program->layout->states_at);
}

static void refill_state(snug_net *net, const snug_state_record *record) {
    fill_words(snug_net_state(net) + record->offset, record->bytes, record->fill);
}

snug_status snug_begin(snug_net *net) {
    const snug_layout *layout = net->program->layout;
    fill_words(snug_net_state(net), layout->state_bytes, 0);
    snug_status status = snug_execute(net, 0, layout->reset_entry);
    return status == SNUG_OK ? snug_reset(net) : status;
}

snug_status snug_start_hooked(const snug_program *program, const snug_hooks *hooks, void *external_context, void *arena,
                              size_t arena_bytes, snug_net **net) {
    if (net) *net = NULL;
    if (!program || !arena || !net || program->layout->net_bytes < sizeof **net || program->layout->extra_bases)
        return SNUG_ERROR_ARGUMENT;
    size_t skipped = (0 - (uintptr_t)arena) % 16;
    if (arena_bytes < skipped + program->layout->arena_bytes) return SNUG_ERROR_ARENA;
    uint8_t *head = (uint8_t *)arena + skipped;
    snug_net *started = (void *)(head + program->layout->head_bytes);
    *started = (snug_net){.program = program, .head = head, .hooks = hooks, .external_context = external_context};
    snug_status status = snug_begin(started);
    if (status == SNUG_OK) *net = started;
    return status;
}

snug_status snug_start(const snug_program *program, void *arena, size_t arena_bytes, snug_net **net) {
    return snug_start_hooked(program, NULL, NULL, arena, arena_bytes, net);
}

snug_status snug_invoke(snug_net *net) {
    if (!net) return SNUG_ERROR_ARGUMENT;
    return snug_execute(net, net->program->layout->invoke_entry, net->program->layout->entry_count);
}

snug_status snug_reset(snug_net *net) {
    if (!net) return SNUG_ERROR_ARGUMENT;
    const snug_layout *layout = net->program->layout;
    for (uint32_t i = 0; i < layout->state_count; i++) refill_state(net, &state_records(net)[i]);
    return snug_execute(net, layout->reset_entry, layout->invoke_entry);
}

snug_status snug_reset_variable(snug_net *net, int32_t tensor_index) {
    if (!net || tensor_index < 0) return SNUG_ERROR_ARGUMENT;
    for (uint32_t i = 0; i < net->program->layout->state_count; i++) {
        if (state_records(net)[i].tensor_index != tensor_index) continue;
        refill_state(net, &state_records(net)[i]);
        return SNUG_OK;
    }
    return SNUG_ERROR_ARGUMENT;
}

int32_t snug_failed_operator(const snug_net *net) { return net && !net->paused_row ? net->failed_operator : -1; }

size_t snug_arena_bytes(const snug_net *net) { return net ? net->program->layout->arena_bytes : 0; }

void snug_set_hooks(snug_net *net, const snug_hooks *hooks) {
    if (net) net->hooks = hooks;
}
