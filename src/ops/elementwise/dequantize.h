/* DEQUANTIZE, apart from its step. */
#ifndef SNUG_OPS_ELEMENTWISE_DEQUANTIZE_H
#define SNUG_OPS_ELEMENTWISE_DEQUANTIZE_H

#include "ops/elementwise/elementwise.h"

/* Validates the node, resolves its output's shape and finds its kernel, unless the input is packed. */
snug_status snug_open_dequantize(snug_node *node, snug_unary *unary);

/* A float16 model's LSTM state is a variable that is dequantized from a constant, once. */
static inline bool snug_gives_starting_values(const snug_unary *dequantize) {
    const snug_model_tensor *input = &dequantize->input.tensor;
    return input->data && input->scales.count <= 1 && !snug_is_packed_type(input->type) &&
           dequantize->output.tensor.is_variable;
}

#endif
