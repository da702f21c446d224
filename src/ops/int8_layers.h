/* The parts of the _int8 operators that backends/common_forms.c shares, and the fields of both. */
#ifndef SNUG_OPS_INT8_LAYERS_H
#define SNUG_OPS_INT8_LAYERS_H

#include "kernels/portable/conv.h"
#include "kernels/portable/pool.h"
#include "weights/layer.h"

/* Each reads and validates a plain int8 layer. A convolution may be depthwise. */
snug_status snug_open_int8_convolution(snug_node *node, snug_layer *layer);
snug_status snug_open_int8_dense(snug_node *node, snug_layer *layer);

/* Prepares an int8 pool that keeps its quantization, with the kernel that `choose` gives, or else refuses it. */
typedef bool snug_pool_override(const snug_node *node, const snug_pool_params *params, snug_kernel_id *kernel);
snug_status snug_prepare_tuned_pool(snug_node *node, snug_pool_override *choose);

#define SNUG_CONV_FIELDS(function, name, form)                                                                         \
    .prepare = (function), .code = SNUG_CODE_##name, .options = SNUG_OPTIONS_##name, .min_inputs = 2, .max_inputs = 3, \
    .outputs = 1, .absorbs = SNUG_ABSORBS_PADDING | SNUG_ABSORBS_ENCODING, .variant = SNUG_CONV_##form
#define SNUG_DENSE_FIELDS(function)                                                                    \
    .prepare = (function), .code = SNUG_CODE_FULLY_CONNECTED, .options = SNUG_OPTIONS_FULLY_CONNECTED, \
    .min_inputs = 2, .max_inputs = 3, .outputs = 1, .absorbs = SNUG_ABSORBS_ENCODING
#define SNUG_POOL_FIELDS(function, name)                                                               \
    .prepare = (function), .code = SNUG_CODE_##name, .options = SNUG_OPTIONS_POOL_2D, .min_inputs = 1, \
    .max_inputs = 1, .outputs = 1

#endif
