/* A DENSIFY of weights is left to the layers that read it, which expand a stretch at a time (weights/encoded.h). */
#include "ops/decoding/densify.h"
#include "rewrite/pattern.h"

static bool match_sparse_weights(snug_node *node, snug_match *match) {
    (void)match;
    snug_arg input, output;
    return node->source.code == SNUG_CODE_DENSIFY && snug_open_densify(node, &input, &output) == SNUG_OK &&
           output.absorbed & SNUG_ABSORBS_ENCODING;
}

const snug_rule snug_rule_sparse_weights = {
    .id = SNUG_RULE_ID(sparse_weights), .match = match_sparse_weights, .emit = snug_leave_to_readers};
