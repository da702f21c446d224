/* Lets values share a buffer: a join's inputs are made inside its output, a slice stays inside its input, and an
 * element-wise result replaces an input that nothing else reads. */
#include "base/for_size.h"
#include "plan/passes.h"

static bool is_unshared(const snug_graph *graph, uint32_t value) {
    return snug_is_root(graph, value) && !(graph->values[value].flags & (SNUG_VALUE_PINNED | SNUG_VALUE_HAS_VIEWS));
}

/* The step's only write or only read, or NULL. Empty values do not count. */
static const snug_use_record *sole_use(const snug_graph *graph, const snug_graph_step *step, bool writes) {
    const snug_use_record *found = NULL;
    SNUG_EACH_USE (use, graph, step) {
        if (use->writes != writes || !graph->values[use->value].bytes) continue;
        if (found) return NULL;
        found = use;
    }
    return found;
}

/* Custom operators are promised 16-aligned activations, so a view starts only on such a boundary. */
static bool make_view(snug_graph *graph, uint32_t view, uint32_t whole, uint32_t offset) {
    offset += snug_view_offset(graph, whole);
    if (!is_unshared(graph, view) || (graph->values[whole].flags & SNUG_VALUE_PINNED) || offset % SNUG_ALIGNMENT)
        return false;
    SNUG_ASSERT(offset + graph->values[view].bytes <= snug_root_of(graph, whole)->bytes);
    graph->values[view].view_offset = offset;
    graph->values[view].root = graph->values[whole].root;
    snug_root_of(graph, whole)->flags |= SNUG_VALUE_HAS_VIEWS;
    return true;
}

static void alias_join(snug_graph *graph, snug_graph_step *step) {
    const snug_use_record *output = sole_use(graph, step, true);
    uint64_t total = 0;
    SNUG_EACH_USE (use, graph, step)
        if (!use->writes) total += graph->values[use->value].bytes;
    /* A shortfall means constant inputs, which leave the others' positions unknown. */
    if (!output || total != graph->values[output->value].bytes) return;
    uint32_t offset = 0;
    bool all_in_place = true;
    SNUG_EACH_USE (use, graph, step) {
        if (use->writes || !graph->values[use->value].bytes) continue;
        if (!make_view(graph, use->value, output->value, offset)) all_in_place = false;
        offset += graph->values[use->value].bytes;
    }
    if (all_in_place) step->flags |= SNUG_STEP_ELIDED;
}

static void alias_slice(snug_graph *graph, snug_graph_step *step) {
    const snug_use_record *output = sole_use(graph, step, true), *input = sole_use(graph, step, false);
    if (output && input && make_view(graph, output->value, input->value, step->slice_offset))
        step->flags |= SNUG_STEP_ELIDED;
}

/* With no other reader, overwriting is safe however the steps are later interleaved. An input that has other readers
 * can still be overwritten by the last of them, which simulate.c works out. */
static bool is_consumed_row_for_row(const snug_graph *graph, const snug_use_record *read) {
    const snug_value *value = &graph->values[read->value];
    if ((value->flags & (SNUG_VALUE_KEPT | SNUG_VALUE_PINNED)) ||
        (snug_root_of(graph, read->value)->flags & SNUG_VALUE_HAS_VIEWS))
        return false;
    SNUG_EACH_BUFFER_USE (use, graph, value)
        if (!use->writes && (use->step != read->step || !snug_is_row_for_row(use))) return false;
    return true;
}

static void alias_in_place(snug_graph *graph, const snug_graph_step *step) {
    const snug_use_record *output = sole_use(graph, step, true);
    if (!output || !snug_is_row_for_row(output) || !is_unshared(graph, output->value)) return;
    snug_value *result = &graph->values[output->value];
    SNUG_EACH_USE (use, graph, step) {
        if (use->writes || graph->values[use->value].bytes != result->bytes || !is_consumed_row_for_row(graph, use))
            continue;
        result->root = graph->values[use->value].root;
        result->view_offset = 0;
        return;
    }
}

/* Joins are visited backwards and the rest forwards, so that what a value is put into already has its final root. */
void snug_alias_values(snug_graph *graph, uint32_t kinds) {
    snug_separate_values(graph);
    for (uint32_t i = graph->step_count; i--;)
        if ((kinds & SNUG_ALIAS_JOINS) && (graph->steps[i].flags & SNUG_STEP_JOINS))
            alias_join(graph, &graph->steps[i]);
    for (uint32_t i = 0; i < graph->step_count; i++)
        if ((kinds & SNUG_ALIAS_SLICES) && (graph->steps[i].flags & SNUG_STEP_SLICES))
            alias_slice(graph, &graph->steps[i]);
    for (uint32_t i = 0; i < graph->step_count; i++)
        if ((kinds & SNUG_ALIAS_IN_PLACE) && (graph->steps[i].flags & SNUG_STEP_IN_PLACE))
            alias_in_place(graph, &graph->steps[i]);
}
