/* DENSIFY, apart from its step. */
#ifndef SNUG_OPS_DECODING_DENSIFY_H
#define SNUG_OPS_DECODING_DENSIFY_H

#include "builder/node.h"

/* Validates the node and resolves its output's shape. */
static inline snug_status snug_open_densify(snug_node *node, snug_arg *input, snug_arg *output) {
    snug_fetch_input(node, 0, input);
    snug_fetch_output(node, 0, output);
    SNUG_REQUIRE(node, input->tensor.is_sparse, "input tensor %d is not sparse", (int)input->index);
    SNUG_TRY(snug_require_type(node, output, input->tensor.type));
    return snug_resolve_shape(node, output, &input->tensor.shape);
}

#endif
