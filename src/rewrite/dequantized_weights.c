/* A DEQUANTIZE of a constant is left to the layers that read it, so that the weights stay small and in flash. Most take
 * any encoding (weights/encoded.h); an LSTM takes only dense float16. */
#include "ops/elementwise/dequantize.h"
#include "rewrite/pattern.h"

static bool match_dequantized_weights(snug_node *node, snug_match *match) {
    (void)match;
    snug_unary unary;
    if (node->source.code != SNUG_CODE_DEQUANTIZE || snug_open_dequantize(node, &unary) != SNUG_OK) return false;
    const snug_model_tensor *input = &unary.input.tensor;
    if ((!input->data && !unary.input.deferred) || snug_gives_starting_values(&unary)) return false;
    bool is_dense_half = input->type == SNUG_FLOAT16 && input->data && !input->is_sparse;
    return unary.output.absorbed & (SNUG_ABSORBS_ENCODING | (is_dense_half ? SNUG_ABSORBS_HALVES : 0u));
}

const snug_rule snug_rule_dequantized_weights = {
    .id = SNUG_RULE_ID(dequantized_weights), .match = match_dequantized_weights, .emit = snug_leave_to_readers};
