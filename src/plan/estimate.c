#include "plan/estimate.h"

enum { MAX_GROUP_STEP_USES = 255 }; /* a step's links are counted in a byte */

/* The first row of its value that a use reads for a row of its step; it may lie outside. */
static int32_t first_row_read(snug_span span, uint32_t row) {
    int32_t position = (int32_t)row * span.stride + span.start;
    return position < 0 ? position : position / span.divisor;
}

/* Asks a use's producer for what the first `rows` rows of the reader need. */
static void demand_rows(const snug_graph *graph, const snug_use_record *use, uint32_t rows) {
    const snug_value *value = &graph->values[use->value];
    if (use->writes || value->producer == SNUG_NONE) return;
    const snug_graph_step *producer = &graph->steps[value->producer];
    snug_span span = snug_span_of(graph, use);
    int32_t needed = span.rows && span.rows == value->rows ? first_row_read(span, rows - 1) + span.extent : UINT16_MAX;
    uint32_t *demanded = &graph->slots[producer->time].demanded_rows;
    if (needed > 0) *demanded = snug_larger(*demanded, snug_smaller((uint32_t)needed, producer->rows));
}

/* How many rows of a root have been made, from the first that its last reader reads for `row`, by the time that it can.
 * A skip connection waits for the other branch's look-ahead, and squeeze-and-excite waits for every row. */
static uint32_t rows_held_for(snug_graph *graph, const snug_value *root, const snug_use_record *last, uint32_t row) {
    for (uint32_t time = root->first; time < root->last; time++) graph->slots[time].demanded_rows = 0;
    graph->slots[root->last].demanded_rows = row + 1;
    for (uint32_t time = root->last; time > root->first; time--)
        SNUG_EACH_USE (use, graph, snug_step_at(graph, time))
            if (graph->slots[time].demanded_rows) demand_rows(graph, use, graph->slots[time].demanded_rows);
    graph->effort.spent += (uint32_t)(root->last - root->first) * SNUG_EFFORT_OF_ESTIMATE;
    int32_t oldest = first_row_read(snug_span_of(graph, last), row);
    uint32_t made = graph->slots[root->first].demanded_rows;
    return made - snug_smaller(made, oldest < 0 ? 0 : (uint32_t)oldest);
}

/* In a pool, a ring holds on to only the rows that its readers will come back to. */
static uint32_t least_ring_bytes(const snug_planner *planner, const snug_value *root) {
    snug_graph *graph = planner->graph;
    uint32_t rows = 0, kept_rows = 0, row_bytes = root->bytes / root->rows, reads = 0;
    const snug_use_record *last = NULL;
    SNUG_EACH_BUFFER_USE (use, graph, root) {
        snug_span span = snug_span_of(graph, use);
        uint32_t time = graph->steps[use->step].time;
        rows = snug_larger(rows, span.extent + (graph->slots[time].block_rows - 1u) * span.stride / span.divisor);
        kept_rows = snug_larger(kept_rows, span.extent - snug_smaller(span.stride, span.extent));
        reads += !use->writes;
        if (!use->writes && time == root->last) last = use;
    }
    if (last && reads > 1 && root->first && root->last - root->first < SNUG_MAX_GROUP_STEPS) {
        uint32_t held = snug_larger(rows_held_for(graph, root, last, 0),
                                    rows_held_for(graph, root, last, graph->steps[last->step].rows / 3u));
        rows = snug_larger(rows, held);
        kept_rows = snug_larger(kept_rows, held - snug_smaller(held, snug_span_of(graph, last).stride));
    }
    uint32_t bytes = snug_align(row_bytes * snug_smaller(rows, root->rows));
    if (!(root->flags & SNUG_VALUE_POOLABLE)) return bytes;
    uint32_t table_bytes = planner->on_device ? root->rows * (uint32_t)sizeof(uint16_t) : 0;
    return snug_smaller(bytes, row_bytes * snug_smaller(kept_rows, root->rows) + table_bytes);
}

void snug_estimate_rings(const snug_planner *planner) {
    const snug_graph *graph = planner->graph;
    for (uint32_t i = 0; i < graph->value_count; i++) {
        snug_value *value = &graph->values[i];
        if (snug_is_root(graph, i) && (value->flags & SNUG_VALUE_RINGABLE))
            value->least_ring_bytes = least_ring_bytes(planner, value);
    }
}

static void count_new_buffer(snug_estimate *group, const snug_value *root) {
    uint32_t bytes = snug_align(root->bytes);
    if (root->last >= group->end) {
        group->largest_output = snug_larger(group->largest_output, bytes);
        return;
    }
    group->inner_bytes += bytes;
    if (!(root->flags & SNUG_VALUE_RINGABLE)) return;
    group->ring_savings += bytes - root->least_ring_bytes;
    if (!root->least_ring_bytes) group->largest_row = snug_larger(group->largest_row, root->bytes / root->rows);
}

/* Only one dying input can be overwritten. The largest is one that the new step reads, or else no larger than the last
 * largest, nor than all others together. */
static uint32_t largest_input(const snug_graph *graph, const snug_estimate *group, uint32_t dying_inputs) {
    uint32_t largest = 0, others = dying_inputs;
    SNUG_EACH_USE (use, graph, snug_step_at(graph, group->first)) {
        const snug_value *root = snug_root_of(graph, use->value);
        if (use->writes || root->last >= group->end) continue;
        largest = snug_larger(largest, snug_align(root->bytes));
        others -= snug_smaller(others, snug_align(root->bytes));
    }
    return snug_smaller(dying_inputs, snug_larger(largest, snug_smaller(group->largest_input, others)));
}

bool snug_extend_estimate(const snug_planner *planner, snug_estimate *group) {
    const snug_graph *graph = planner->graph;
    uint32_t length = group->end - group->first;
    if (group->first == 1 || length == SNUG_MAX_GROUP_STEPS) return false;
    const snug_graph_step *step = snug_step_at(graph, group->first - 1);
    if ((step->flags & SNUG_STEP_BARRIER) || step->use_count > MAX_GROUP_STEP_USES ||
        !(planner->passes & (length ? SNUG_PASS_FUSE : SNUG_PASS_FUSE | SNUG_PASS_OVERLAP)))
        return false;
    uint32_t first = --group->first;
    group->batches += (step->rows - 1u) / graph->slots[first].block_rows + 1;
    group->scratch_bytes = snug_larger(group->scratch_bytes, step->scratch_bytes);
    if (!(step->flags & SNUG_STEP_SLICES) && step->rows > 1) group->carry_bytes += step->carry_bytes;
    SNUG_EACH_USE (use, graph, step)
        if (use->writes && snug_root_of(graph, use->value)->first == first)
            count_new_buffer(group, snug_root_of(graph, use->value));

    uint32_t dying_inputs = planner->lives[group->end].dead - planner->lives[first].dead - group->inner_bytes;
    group->apart = snug_whole_bytes(planner, first, group->end) - group->ring_savings + group->largest_row +
                   group->scratch_bytes + group->carry_bytes + (length ? snug_progress_bytes(length + 1) : 0) +
                   snug_record_cost(planner, first, group->end);
    group->largest_input = largest_input(graph, group, dying_inputs);
    group->overlap = snug_smaller(group->largest_input, group->largest_output);
    group->floor = group->apart - dying_inputs;
    return true;
}
