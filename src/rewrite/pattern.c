#include "rewrite/pattern.h"

#include "builder/bindings.h"
#include "builder/frames.h"

bool snug_may_take_over(const snug_node *node) {
    const snug_operator *op = node->op;
    uint32_t inputs = snug_input_total(node);
    if (!op || node->source.code == SNUG_CODE_CUSTOM || !snug_node_is_needed(node)) return false;
    if (inputs < op->min_inputs || (op->max_inputs != SNUG_ANY_NUMBER && inputs > op->max_inputs)) return false;
    for (uint32_t i = 0; i < op->min_inputs; i++)
        if (snug_int_at(node->source.inputs, i) < 0) return false;
    return op->outputs == SNUG_ANY_NUMBER || snug_output_total(node) == op->outputs;
}

bool snug_find_only_reader(const snug_node *node, snug_node *reader) {
    if (snug_output_total(node) != 1) return false;
    int32_t tensor = snug_int_at(node->source.outputs, 0);
    if (snug_own_binding(node, tensor)->reads != 1) return false;
    uint32_t end = node->builder->frames[node->builder->depth].subgraph.operators.count;
    for (uint32_t at = node->index + 1; at < end && at <= node->index + SNUG_READER_WINDOW; at++) {
        *reader = snug_node_at(node, at);
        for (uint32_t i = 0; i < snug_input_total(reader); i++)
            if (snug_int_at(reader->source.inputs, i) == tensor) return snug_may_take_over(reader);
    }
    return false;
}

void snug_skip_matched(const snug_node *node, const snug_match *match) {
    for (uint32_t i = 0; i < match->count; i++) {
        snug_vector outputs = snug_node_at(node, match->positions[i]).source.outputs;
        for (uint32_t k = 0; k < outputs.count; k++)
            snug_own_binding(node, snug_int_at(outputs, k))->demands &= (uint8_t)~SNUG_NEEDED;
    }
}

snug_status snug_leave_to_readers(snug_node *node, const snug_match *match) {
    (void)match;
    snug_arg output = snug_node_output(node, 0);
    return snug_defer(node, &output);
}
