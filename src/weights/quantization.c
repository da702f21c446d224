#include "weights/quantization.h"

#include "builder/bindings.h"
#include <float.h>
#include <math.h>
#include <string.h>

/* Works on the double's bits, which spares a device without double-precision hardware frexp and round. */
snug_multiplier snug_make_multiplier(double real) {
    enum { FRACTION_BITS = 52, DROPPED_BITS = FRACTION_BITS - 30, EXPONENT_MASK = 0x7ff, EXPONENT_OF_HALF = 1022 };
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    uint64_t fraction = bits & ((1ull << FRACTION_BITS) - 1);
    int32_t exponent = (int32_t)(bits >> FRACTION_BITS & EXPONENT_MASK);
    if (exponent == EXPONENT_MASK && fraction) return (snug_multiplier){0, 0};

    uint32_t mantissa = (uint32_t)((fraction + (1ull << FRACTION_BITS) + (1u << (DROPPED_BITS - 1))) >> DROPPED_BITS);
    int32_t shift = exponent - EXPONENT_OF_HALF;
    if (mantissa >> 31) {
        mantissa >>= 1;
        shift++;
    }
    if (shift < -31) return (snug_multiplier){0, 0};
    if (shift > 30) {
        mantissa = INT32_MAX;
        shift = 30;
    }
    return (snug_multiplier){bits >> 63 ? -(int32_t)mantissa : (int32_t)mantissa, shift};
}

snug_range snug_type_range(snug_type type) {
    switch (type) {
    case SNUG_INT8: return (snug_range){INT8_MIN, INT8_MAX};
    case SNUG_UINT8: return (snug_range){0, UINT8_MAX};
    case SNUG_INT16: return (snug_range){INT16_MIN, INT16_MAX};
    case SNUG_UINT16: return (snug_range){0, UINT16_MAX};
    default: return (snug_range){INT32_MIN, INT32_MAX};
    }
}

snug_status snug_require_scale(snug_node *node, const snug_arg *arg) {
    SNUG_REQUIRE(node, arg->tensor.scale > 0, "%s tensor %d needs a scale above zero", snug_type_name(arg->tensor.type),
                 (int)arg->index);
    return SNUG_OK;
}

snug_status snug_real_activation(snug_node *node, uint32_t activation, snug_real_range *range) {
    static const snug_real_range ranges[] = {[SNUG_ACTIVATION_NONE] = {-FLT_MAX, FLT_MAX},
                                             [SNUG_ACTIVATION_RELU] = {0, FLT_MAX},
                                             [SNUG_ACTIVATION_RELU_N1_TO_1] = {-1, 1},
                                             [SNUG_ACTIVATION_RELU6] = {0, 6}};
    *range = ranges[SNUG_ACTIVATION_NONE];
    SNUG_SUPPORT(node, activation <= SNUG_ACTIVATION_RELU6, "fused activation %u is not a clamp", (unsigned)activation);
    *range = ranges[activation];
    return SNUG_OK;
}

static bool is_denormal_scale(float scale) { return scale > 0 && scale < FLT_MIN; }

bool snug_is_dead_output(snug_node *node, const snug_arg *output) {
    if (!is_denormal_scale(output->tensor.scale)) return false;
    for (uint32_t i = 0; i < snug_input_total(node); i++) {
        int32_t input = snug_int_at(node->source.inputs, i);
        if (input >= 0 && is_denormal_scale(snug_frame_tensor(node, node->builder->depth, input).tensor.scale))
            return false;
    }
    return true;
}

static int32_t quantize_bound(float real, const snug_model_tensor *tensor, snug_range limits) {
    if (real == 0) return snug_clamp(tensor->zero_point, limits.min, limits.max);
    float stored = roundf(real / tensor->scale) + (float)tensor->zero_point;
    return stored <= (float)limits.min ? limits.min : stored >= (float)limits.max ? limits.max : (int32_t)stored;
}

snug_status snug_quantized_activation(snug_node *node, uint32_t activation, const snug_arg *output, snug_range *range) {
    snug_real_range real;
    snug_range limits = *range = snug_type_range(output->tensor.type);
    SNUG_TRY(snug_real_activation(node, activation, &real));
    if (snug_is_dead_output(node, output)) real = (snug_real_range){0, 0};
    if (real.min > -FLT_MAX) range->min = quantize_bound(real.min, &output->tensor, limits);
    if (real.max < FLT_MAX) range->max = quantize_bound(real.max, &output->tensor, limits);
    return SNUG_OK;
}
