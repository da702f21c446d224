#include "support/fence_calls.h"

#include "builder/lists.h"
#include "runtime/hop.h"
#include "runtime/net.h"
#include "testing/reached.h"
#include <stdlib.h>

typedef struct fenced_step {
    int32_t record_at;
    fenced_operand *operands;
} fenced_step;

static int compare_fenced_steps(const void *a, const void *b) {
    return ((const fenced_step *)a)->record_at - ((const fenced_step *)b)->record_at;
}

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
    fence->steps = calloc(graph.step_count + 1u, sizeof *fence->steps);
    if (!fence->steps) abort();
    for (const snug_graph_step *step = graph.steps; step < graph.steps + graph.step_count; step++) {
        const void *record = builder->arena->tail_end + step->record_at;
        if (step->record_at)
            fence->steps[fence->step_count++] = (fenced_step){step->record_at, note_operands(&graph, step, record)};
    }
    qsort(fence->steps, fence->step_count, sizeof *fence->steps, compare_fenced_steps);
}

void watch_build(fence *fence, snug_build_request *request) {
    request->observe_steps = note_steps;
    request->user = fence;
}

void free_fence(fence *fence) {
    for (size_t i = 0; i < fence->step_count; i++) free(fence->steps[i].operands);
    free(fence->steps);
    fence->steps = NULL;
    fence->step_count = 0;
}

fenced_rows rows_declared(const snug_call *call, const fenced_operand *operand) {
    snug_span span = operand->span;
    if (!span.rows) return (fenced_rows){0, 1, operand->bytes};
    if (operand->is_row_for_row) return (fenced_rows){call->first_row, call->end_row, operand->bytes / span.rows};
    snug_row_range reached = snug_rows_reached(span, call->first_row, call->end_row);
    return (fenced_rows){reached.first, reached.end, operand->bytes / span.rows};
}

/* A hop's part calls another step's kernel, on operands that no step declares. The plan checker watches those. */
static snug_status run_part_unfenced(const fence *fence, const snug_call *call) {
    snug_program program = fence->fenced;
    snug_net net = {.program = &program};
    snug_call part = *call;
    program.kernels = fence->kernels;
    part.net = &net;
    return snug_run_part(&part);
}

static snug_status run_fenced(const snug_call *call) {
    const snug_net *net = call->net;
    fence *fence = (void *)net->program;
    const snug_step *step = (const snug_step *)(const void *)call->operands - 1;
    if (fence->calls_left && !--fence->calls_left) return SNUG_ERROR_OVERRUN;
    if (fence->kernels[step->kernel] == snug_run_part) return run_part_unfenced(fence, call);
    fenced_step wanted = {.record_at = (int32_t)((const uint8_t *)step - net->program->tables)};
    const fenced_step *noted = bsearch(&wanted, fence->steps, fence->step_count, sizeof wanted, compare_fenced_steps);
    if (!noted) abort();
    return call_behind_fence(fence->kernels[step->kernel], call, step, noted->operands);
}

void fence_net(fence *fence, snug_net *net) {
    static snug_kernel *kernels[SNUG_MAX_KERNELS];
    for (size_t i = 0; !kernels[SNUG_MAX_KERNELS - 1]; i++) kernels[i] = run_fenced;
    fence->fenced = *net->program;
    fence->kernels = fence->fenced.kernels;
    fence->fenced.kernels = kernels;
    net->program = &fence->fenced;
}
