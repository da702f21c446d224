/* Finds who uses each buffer, and when. */
#include "base/for_size.h"
#include "plan/passes.h"

/* A pool rounds rows up and lists them all, so it only pays for rows that are wide beside their number. */
enum { LEAST_POOLED_ROW_BYTES = 32 };

static void list_uses(snug_graph *graph) {
    for (uint32_t i = 0; i < graph->value_count; i++) graph->values[i].first_use = SNUG_NONE;
    for (uint32_t i = graph->use_count; i--;) {
        snug_value *root = snug_root_of(graph, graph->uses[i].value);
        graph->uses[i].next = root->first_use;
        root->first_use = (uint16_t)i;
    }
}

void snug_separate_values(snug_graph *graph) {
    for (uint32_t i = 0; i < graph->value_count; i++) {
        snug_value *value = &graph->values[i];
        value->flags &= SNUG_VALUE_DECLARED;
        if (value->is_slice)
            graph->values[value->root].flags |= SNUG_VALUE_HAS_VIEWS;
        else
            value->root = (uint16_t)i;
    }
    for (uint32_t i = 0; i < graph->step_count; i++) graph->steps[i].flags &= (uint16_t)~SNUG_STEP_ELIDED;
    list_uses(graph);
}

static void extend_life(snug_value *root, uint32_t time) {
    if (time < root->first) root->first = (uint16_t)time;
    if (time > root->last) root->last = (uint16_t)time;
}

void snug_trace_buffers(snug_graph *graph) {
    list_uses(graph);
    for (uint32_t i = 0; i < graph->value_count; i++) {
        snug_value *value = &graph->values[i];
        value->first = SNUG_NONE;
        value->last = value->ring_rows = 0;
        if (value->rows < 2 || (value->flags & (SNUG_VALUE_PINNED | SNUG_VALUE_HAS_VIEWS))) continue;
        value->flags |= SNUG_VALUE_RINGABLE;
        if (!graph->without_pools && value->bytes / value->rows >= (uint32_t)LEAST_POOLED_ROW_BYTES + value->rows)
            value->flags |= SNUG_VALUE_POOLABLE;
    }
    for (uint32_t i = 0; i < graph->value_count; i++) {
        if (graph->values[i].flags & SNUG_VALUE_INPUT) extend_life(snug_root_of(graph, i), 0);
        if (graph->values[i].flags & SNUG_VALUE_KEPT) extend_life(snug_root_of(graph, i), graph->step_count + 1);
    }
    for (uint32_t i = 0; i < graph->use_count; i++) {
        const snug_use_record *use = &graph->uses[i];
        snug_value *root = snug_root_of(graph, use->value);
        const snug_graph_step *step = &graph->steps[use->step];
        extend_life(root, step->time);
        if (snug_span_of(graph, use).rows != root->rows) root->flags &= (uint8_t)~SNUG_VALUE_RINGABLE;
        if ((!snug_is_row_for_row(use) && !(step->flags & SNUG_STEP_FINDS_EACH_ROW)) ||
            graph->slots[step->time].block_rows > 1)
            root->flags &= (uint8_t)~SNUG_VALUE_POOLABLE;
    }
}

uint32_t snug_buffer_bytes(const snug_value *root) {
    if (root->first == SNUG_NONE || (root->flags & SNUG_VALUE_POOLED)) return 0;
    return root->ring_rows ? root->bytes / root->rows * root->ring_rows : root->bytes;
}
