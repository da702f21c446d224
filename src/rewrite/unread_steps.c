#include "rewrite/unread_steps.h"

#include "builder/bindings.h"
#include <string.h>

bool snug_may_drop_steps(const snug_builder *builder) {
    snug_graph graph = snug_declared_graph(builder);
    for (uint32_t i = 0; i < graph.step_count; i++)
        if (graph.steps[i].flags & SNUG_STEP_JUMPS) return false;
    return !builder->depth;
}

void snug_drop_unread_step(snug_builder *builder, snug_ref activation) {
    snug_graph graph = snug_declared_graph(builder);
    uint32_t unread = (uint32_t)snug_ref_offset(activation), at = graph.values[unread].producer;
    if (at == SNUG_NONE) return;
    for (const snug_use_record *use = graph.uses; use < graph.uses + graph.use_count; use++)
        if (use->value == unread ? !use->writes : use->writes && use->step == at) return;

    const snug_graph_step dropped = graph.steps[at];
    graph.use_count = builder->lists[SNUG_LIST_USES].count -= dropped.use_count;
    graph.step_count = --builder->lists[SNUG_LIST_STEPS].count;
    memmove(graph.uses + dropped.first_use, graph.uses + dropped.first_use + dropped.use_count,
            (graph.use_count - dropped.first_use) * sizeof *graph.uses);
    memmove(graph.steps + at, graph.steps + at + 1, (graph.step_count - at) * sizeof dropped);
    for (uint32_t i = at; i < graph.step_count; i++) graph.steps[i].first_use -= dropped.use_count;
    for (uint32_t i = dropped.first_use; i < graph.use_count; i++) graph.uses[i].step--;
    graph.values[unread].producer = SNUG_NONE;
    for (snug_value *value = graph.values; value < graph.values + graph.value_count; value++)
        if (value->producer != SNUG_NONE && value->producer > at) value->producer--;
}
