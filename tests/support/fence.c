#include "support/fence_calls.h"

#include "runtime/net.h"
#include <stdlib.h>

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
            operands[i].is_work = operands[i].is_written = true;
            continue;
        }
        while (use->value != index) use++;
        operands[i] = (fenced_operand){graph->values[index].bytes, snug_span_of(graph, use), snug_is_row_for_row(use),
                                       use->writes, false};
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

static int64_t first_row_reached(snug_span span, uint32_t row) {
    int64_t scaled = (int64_t)row * span.stride + span.start;
    return (scaled < 0 ? scaled - (span.divisor - 1) : scaled) / span.divisor;
}

static uint32_t row_within(snug_span span, int64_t row) {
    return row < 0 ? 0 : row > span.rows ? span.rows : (uint32_t)row;
}

fenced_rows rows_declared(const snug_call *call, const fenced_operand *operand) {
    snug_span span = operand->span;
    if (!span.rows) return (fenced_rows){0, 1, operand->bytes};
    if (operand->is_row_for_row) return (fenced_rows){call->first_row, call->end_row, operand->bytes / span.rows};
    return (fenced_rows){row_within(span, first_row_reached(span, call->first_row)),
                         row_within(span, first_row_reached(span, call->end_row - 1) + span.extent),
                         operand->bytes / span.rows};
}

static snug_status run_fenced(const snug_call *call) {
    const snug_net *net = call->net;
    fence *fence = (void *)net->program;
    const snug_step *step = (const snug_step *)(const void *)call->operands - 1;
    if (fence->calls_left && !--fence->calls_left) return SNUG_ERROR_OVERRUN;
    return call_behind_fence(fence->kernels[step->kernel], call, step,
                             fence->steps[(net->program->tables - (const uint8_t *)step) / 4]);
}

void fence_net(fence *fence, snug_net *net) {
    static snug_kernel *kernels[SNUG_MAX_KERNELS];
    for (size_t i = 0; !kernels[SNUG_MAX_KERNELS - 1]; i++) kernels[i] = run_fenced;
    fence->fenced = *net->program;
    fence->kernels = fence->fenced.kernels;
    fence->fenced.kernels = kernels;
    net->program = &fence->fenced;
}
