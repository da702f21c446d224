#include "support/fence.h"

#include "runtime/net.h"
#include <sanitizer/asan_interface.h>
#include <stdlib.h>

/* What a step declared of an operand in the head; no bytes for any other. */
typedef struct fenced_operand {
    uint32_t bytes;
    snug_span span;
    bool is_row_for_row;
} fenced_operand;

/* Operands that name activations are in the order of the step's uses, among which only empty values are extra. */
static fenced_operand *note_operands(const snug_graph *graph, const snug_graph_step *step, const snug_step *record) {
    fenced_operand *operands = calloc(record->operand_count + 1u, sizeof *operands);
    if (!operands) abort();
    const snug_use_record *use = graph->uses + step->first_use;
    for (uint32_t i = 0; i < record->operand_count; i++) {
        snug_ref ref = snug_step_operands(record)[i];
        int32_t index = snug_ref_offset(ref);
        if (snug_ref_region(ref) != SNUG_REGION_HEAD) continue;
        if (index < 0) {
            operands[i].bytes = index == SNUG_SCRATCH_INDEX ? step->scratch_bytes : step->carry_bytes;
            continue;
        }
        while (use->value != index) use++;
        operands[i] = (fenced_operand){graph->values[index].bytes, snug_span_of(graph, use), snug_is_row_for_row(use)};
        use++;
    }
    return operands;
}

static void note_steps(void *user, const snug_builder *builder) {
    fence *fence = user;
    free_fence(fence);
    snug_graph graph = snug_declared_graph(builder);
    fence->step_slots = builder->arena->tail_bytes / 4 + 1;
    fence->steps = calloc(fence->step_slots, sizeof(fenced_operand *));
    if (!fence->steps) abort();
    for (const snug_graph_step *step = graph.steps; step < graph.steps + graph.step_count; step++) {
        const void *record = builder->arena->tail_end + step->record_at;
        if (step->record_at) fence->steps[-step->record_at / 4] = note_operands(&graph, step, record);
    }
}

void watch_build(fence *fence, snug_build_request *request) {
    request->observe_steps = note_steps;
    request->user = fence;
}

void free_fence(fence *fence) {
    for (size_t i = 0; i < fence->step_slots; i++)
        if (fence->steps[i]) free(fence->steps[i]);
    free((void *)fence->steps);
    fence->steps = NULL;
    fence->step_slots = 0;
}

/* Opening what lies outside the head would hide an overrun of the arena itself. */
static void open_in_head(const snug_net *net, const void *data, size_t bytes) {
    uintptr_t offset = (uintptr_t)data - (uintptr_t)net->head, head_bytes = net->program->layout->head_bytes;
    if (offset > head_bytes || bytes > head_bytes - offset) abort();
    ASAN_UNPOISON_MEMORY_REGION(data, bytes);
}

static int64_t first_row_reached(snug_span span, uint32_t row) {
    int64_t scaled = (int64_t)row * span.stride + span.start;
    return (scaled < 0 ? scaled - (span.divisor - 1) : scaled) / span.divisor;
}

static void open_operand(const snug_call *call, uint32_t index, const fenced_operand *operand) {
    if (!operand->bytes || call->operands[index] == SNUG_ABSENT) return;
    snug_span span = operand->span;
    uint32_t row_bytes = span.rows ? operand->bytes / span.rows : 0;
    if (!span.rows) {
        open_in_head(call->net, snug_operand(call, index), operand->bytes);
    } else if (operand->is_row_for_row) {
        open_in_head(call->net, snug_first_row(call, index, row_bytes), (size_t)snug_row_count(call) * row_bytes);
    } else {
        snug_rows rows;
        snug_operand_rows(call, index, row_bytes, &rows);
        int64_t first = first_row_reached(span, call->first_row);
        int64_t end = first_row_reached(span, call->end_row - 1) + span.extent;
        for (int64_t row = first < 0 ? 0 : first; row < end && row < span.rows; row++)
            open_in_head(call->net, snug_row(&rows, (uint32_t)row), row_bytes);
    }
}

static void fence_variables(const snug_call *call, const snug_step *step) {
    const snug_net *net = call->net;
    const snug_layout *layout = net->program->layout;
    const snug_state_record *records = snug_table_data(net->program, layout->states_at);
    for (const snug_state_record *record = records; record < records + layout->state_count; record++) {
        uint8_t *state = snug_net_state(net) + record->offset;
        ASAN_POISON_MEMORY_REGION(state, snug_align(record->bytes));
        for (uint32_t i = 0; i < step->operand_count; i++)
            if (snug_ref_region(call->operands[i]) == SNUG_REGION_STATE &&
                (uint32_t)snug_ref_offset(call->operands[i]) - record->offset < record->bytes)
                ASAN_UNPOISON_MEMORY_REGION(state, record->bytes);
    }
}

static snug_status run_fenced(const snug_call *call) {
    const snug_net *net = call->net;
    fence *fence = (void *)net->program;
    const snug_layout *layout = net->program->layout;
    const snug_step *step = (const snug_step *)(const void *)call->operands - 1;
    if (fence->calls_left && !--fence->calls_left) return SNUG_ERROR_OVERRUN;

    ASAN_POISON_MEMORY_REGION(net->head, layout->head_bytes);
    const fenced_operand *operands = fence->steps[(net->program->tables - (const uint8_t *)step) / 4];
    for (uint32_t i = 0; i < step->operand_count; i++) open_operand(call, i, &operands[i]);
    fence_variables(call, step);
    snug_status status = fence->kernels[step->kernel](call);
    ASAN_UNPOISON_MEMORY_REGION(net->head, layout->head_bytes);
    ASAN_UNPOISON_MEMORY_REGION(snug_net_state(net), layout->state_bytes);
    return status;
}

void fence_net(fence *fence, snug_net *net) {
    static snug_kernel *kernels[SNUG_MAX_KERNELS];
    for (size_t i = 0; !kernels[SNUG_MAX_KERNELS - 1]; i++) kernels[i] = run_fenced;
    fence->fenced = *net->program;
    fence->kernels = fence->fenced.kernels;
    fence->fenced.kernels = kernels;
    net->program = &fence->fenced;
}
