/* A back end repacks a compiled layer's weights together with its biases and multipliers, so weights that many layers
 * share, as those of an unrolled recurrent network do, would be stored again for each. Such layers get kernels that
 * read the packed weights from a table of their own instead, and all read one copy (weights/shared_table.h). */
#include "builder/bindings.h"
#include "rewrite/pattern.h"

/* The operators on each side of a layer that are searched, which keeps compiling linear. */
enum { SHARING_REACH = 256 };

/* Those kernels are a little slower and take flash themselves, so they are used only to save this much. */
enum { LEAST_SAVED_BYTES = 4096 };

static bool peek_packed_filter(const snug_node *layer, snug_model_tensor *filter) {
    uint32_t code = layer->source.code;
    return (code == SNUG_CODE_FULLY_CONNECTED || code == SNUG_CODE_CONV_2D) && snug_may_take_over(layer) &&
           snug_peek_constant(layer, snug_int_at(layer->source.inputs, 1), filter) && filter->type == SNUG_INT8;
}

static bool match_shared_weights(snug_node *node, snug_match *match) {
    (void)match;
    snug_model_tensor filter, other;
    if (!peek_packed_filter(node, &filter)) return false;
    uint32_t end = node->builder->frames[node->builder->depth].subgraph.operators.count;
    uint64_t sharers = 0;
    for (uint32_t at = node->index > SHARING_REACH ? node->index - SHARING_REACH : 0;
         at < end && at <= node->index + SHARING_REACH; at++) {
        snug_node layer = snug_node_at(node, at);
        sharers += peek_packed_filter(&layer, &other) && other.data == filter.data;
    }
    return (sharers - 1) * filter.bytes >= LEAST_SAVED_BYTES;
}

static snug_status emit_shared_weights(snug_node *node, const snug_match *match) {
    (void)match;
    node->shares_filter = true;
    return node->op->prepare(node);
}

const snug_rule snug_rule_shared_weights = {
    .id = SNUG_RULE_ID(shared_weights), .match = match_shared_weights, .emit = emit_shared_weights};
