/* A net's life: start, invoke and reset. */
#include "runtime/net.h"

_Static_assert(sizeof(snug_net) <= SNUG_NET_BYTES(sizeof(void *)), "a net must fit the room that plans leave for it");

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

int32_t snug_failed_operator(const snug_net *net) { return net ? net->failed_operator : -1; }

size_t snug_arena_bytes(const snug_net *net) { return net ? net->program->layout->arena_bytes : 0; }

void snug_set_hooks(snug_net *net, const snug_hooks *hooks) {
    if (net) net->hooks = hooks;
}
