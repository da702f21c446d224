/* Resolves quantization parameters as TFLM does. */
#ifndef SNUG_WEIGHTS_QUANTIZATION_H
#define SNUG_WEIGHTS_QUANTIZATION_H

#include "builder/node.h"
#include "kernels/fixed.h"

typedef struct snug_range {
    int32_t min, max;
} snug_range;

typedef struct snug_real_range {
    float min, max;
} snug_real_range;

/* The nearest multiplier to `real`, with its sign. Too small gives zero and too large saturates; NaN gives zero. */
snug_multiplier snug_make_multiplier(double real);

/* Exactly snug_make_multiplier((double)a * b / c), for floats that are not negative. It works in integers, which spares
 * a device 2 KB of double-precision routines. */
snug_multiplier snug_ratio_multiplier(float a, float b, float c);

/* What an integer type holds; int32's range for any other. */
snug_range snug_type_range(snug_type type);

static inline bool snug_is_quantized_type(snug_type type) {
    return type == SNUG_INT8 || type == SNUG_UINT8 || type == SNUG_INT16;
}

static inline bool snug_same_quantization(const snug_model_tensor *a, const snug_model_tensor *b) {
    return a->scale == b->scale && a->zero_point == b->zero_point;
}

/* True if the tensors are of one 8-bit or 16-bit type, both have scales, and a stored value means something else in
 * each. The second function fails if so. */
bool snug_quantizations_differ(const snug_model_tensor *a, const snug_model_tensor *b);
snug_status snug_require_same_quantization(snug_node *node, const snug_arg *a, const snug_arg *b);

/* A bias is added as it is stored, so its scale is taken to be the input's times the weights'. The converter breaks
 * that when it lets two int16 layers share one. Fails if a shared bias has a value other than 0 at another scale. */
snug_status snug_require_bias_scale(snug_node *node, const snug_arg *bias, float input_scale,
                                    snug_vector weight_scales);

/* Fails unless the tensor has a scale that can be divided by. */
snug_status snug_require_scale(snug_node *node, const snug_arg *arg);

/* The converter gives a denormal scale to an int16 tensor that was 0 throughout calibration, such as a dead ReLU's.
 * True if this node is the first to have one. Its multiplier would overflow, and all that its output can hold is as
 * good as 0, so it is clamped to that. */
bool snug_is_dead_output(snug_node *node, const snug_arg *output);

/* The clamp that a fused activation (a SNUG_ACTIVATION_) puts on an output: in real numbers, or in the stored ones of
 * a quantized output. */
snug_status snug_real_activation(snug_node *node, uint32_t activation, snug_real_range *range);
snug_status snug_quantized_activation(snug_node *node, uint32_t activation, const snug_arg *output, snug_range *range);

#endif
