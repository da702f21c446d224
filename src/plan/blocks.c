/* Decides the fewest rows that each step takes in one batch. A call for one sample of a signal is mostly overhead, and
 * leaves a kernel no second position to share its weights with, so narrow rows advance in blocks. */
#include "base/for_size.h"
#include "plan/passes.h"

enum {
    LEAST_BLOCK_BYTES = 128,
    LEAST_BLOCKS = 24, /* of a step, so that a block adds little to a ring beside the whole tensor that it saves */
    DEAR_BLOCK_ROWS = 8,
    DEVICE_BATCHES_PER_STEP = 96 /* on average, which bounds the work of simulating the whole graph once */
};

/* The most bytes of any one value that a row of the step moves past. */
static uint32_t widest_row(const snug_graph *graph, const snug_graph_step *step) {
    uint32_t bytes = 0;
    SNUG_EACH_USE (use, graph, step)
        if (use->span != SNUG_SPAN_WHOLE) bytes = snug_larger(bytes, graph->values[use->value].bytes);
    return bytes / step->rows;
}

/* Blocks are powers of two, so that those of neighbouring steps line up. */
static uint32_t set_blocks(const snug_graph *graph, uint32_t most_batches) {
    for (uint32_t time = 1; time <= graph->step_count; time++) {
        const snug_graph_step *step = snug_step_at(graph, time);
        uint32_t row_bytes = widest_row(graph, step), rows = 1;
        if ((step->flags & SNUG_STEP_HAS_DEAR_CALLS) && step->rows >= DEAR_BLOCK_ROWS) rows = DEAR_BLOCK_ROWS;
        while (rows * most_batches < step->rows ||
               (row_bytes && rows * row_bytes < LEAST_BLOCK_BYTES && 2 * rows * LEAST_BLOCKS <= step->rows))
            rows *= 2;
        graph->slots[time].block_rows = graph->slots[time].batch_rows = (uint16_t)rows;
    }
    return snug_count_batches(graph, 1, graph->step_count + 1);
}

uint32_t snug_choose_blocks(const snug_graph *graph, bool on_device) {
    for (uint32_t most_batches = UINT16_MAX + 1;; most_batches /= 2) {
        uint32_t batches = set_blocks(graph, most_batches);
        if (!on_device || batches <= graph->step_count * DEVICE_BATCHES_PER_STEP) return batches;
    }
}
