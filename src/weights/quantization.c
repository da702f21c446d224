#include "weights/quantization.h"

#include "builder/bindings.h"
#include <float.h>
#include <math.h>
#include <string.h>

/* `mantissa` has been rounded, and may have reached 2^31. */
static snug_multiplier bounded_multiplier(uint32_t mantissa, int32_t shift) {
    if (mantissa >> 31) {
        mantissa >>= 1;
        shift++;
    }
    if (shift < -31) return (snug_multiplier){0, 0};
    return shift > 30 ? (snug_multiplier){INT32_MAX, 30} : (snug_multiplier){(int32_t)mantissa, shift};
}

/* Works on the double's bits, which spares a device without double-precision hardware frexp and round. */
snug_multiplier snug_make_multiplier(double real) {
    enum { FRACTION_BITS = 52, DROPPED_BITS = FRACTION_BITS - 30, EXPONENT_MASK = 0x7ff, EXPONENT_OF_HALF = 1022 };
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    uint64_t fraction = bits & ((1ull << FRACTION_BITS) - 1);
    int32_t exponent = (int32_t)(bits >> FRACTION_BITS & EXPONENT_MASK);
    if (exponent == EXPONENT_MASK && fraction) return (snug_multiplier){0, 0};

    uint32_t mantissa = (uint32_t)((fraction + (1ull << FRACTION_BITS) + (1u << (DROPPED_BITS - 1))) >> DROPPED_BITS);
    snug_multiplier multiplier = bounded_multiplier(mantissa, exponent - EXPONENT_OF_HALF);
    if (bits >> 63) multiplier.mantissa = -multiplier.mantissa;
    return multiplier;
}

enum { SIGNIFICAND_BITS = 24, SIGNIFICAND_BIAS = 150 };

/* Returns a positive finite float's significand, in [2^23, 2^24), and stores the power of two that scales it. */
static uint32_t split_scale(float scale, int32_t *exponent) {
    const uint32_t leading = 1u << (SIGNIFICAND_BITS - 1);
    uint32_t bits;
    memcpy(&bits, &scale, sizeof bits);
    uint32_t biased = bits / leading, significand = biased ? bits % leading + leading : bits * 2;
    for (*exponent = (int32_t)biased - SIGNIFICAND_BIAS; significand < leading; --*exponent) significand *= 2;
    return significand;
}

snug_multiplier snug_ratio_multiplier(float a, float b, float c) {
    if (!(a > 0 && b > 0 && c <= FLT_MAX)) return (snug_multiplier){0, 0};
    if (a > FLT_MAX || b > FLT_MAX || c == 0) return (snug_multiplier){INT32_MAX, 30};
    int32_t of_a, of_b, of_c;
    uint64_t remainder = (uint64_t)split_scale(a, &of_a) * split_scale(b, &of_b);
    uint64_t divisor = (uint64_t)split_scale(c, &of_c) << SIGNIFICAND_BITS, quotient = 0;
    /* Long division, to one bit more than a double has. The first bit found stands for 1. */
    int32_t shift = of_a + of_b - of_c + SIGNIFICAND_BITS + DBL_MANT_DIG + 2;
    for (; !(quotient >> DBL_MANT_DIG); shift--, remainder *= 2) {
        quotient *= 2;
        if (remainder < divisor) continue;
        remainder -= divisor;
        quotient++;
    }
    /* It is rounded to a double and then to 31 bits. A tie in the first matters only if it goes up. */
    enum { DROPPED_BITS = DBL_MANT_DIG + 1 - 31 };
    return bounded_multiplier((uint32_t)((quotient + 1 + (1u << (DROPPED_BITS - 1))) >> DROPPED_BITS), shift);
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

bool snug_quantizations_differ(const snug_model_tensor *a, const snug_model_tensor *b) {
    if (a->type != b->type || !snug_is_quantized_type(a->type)) return false;
    if (!(a->scale > 0 && b->scale > 0)) return false;
    return a->zero_point != b->zero_point || a->scales.count != b->scales.count ||
           memcmp(a->scales.data, b->scales.data, a->scales.count * sizeof(float)) != 0;
}

snug_status snug_require_same_quantization(snug_node *node, const snug_arg *a, const snug_arg *b) {
    SNUG_SUPPORT(node, !snug_quantizations_differ(&a->tensor, &b->tensor),
                 "tensors %d and %d need the same scale and zero point", (int)a->index, (int)b->index);
    return snug_node_status(node);
}

static float scale_of_channel(snug_vector scales, uint32_t channel) {
    return ((const float *)scales.data)[channel < scales.count ? channel : 0];
}

snug_status snug_require_bias_scale(snug_node *node, const snug_arg *bias, float input_scale,
                                    snug_vector weight_scales) {
    const snug_model_tensor *values = &bias->tensor;
    if (!values->data || !(values->scale > 0) || bias->index < 0 || snug_own_binding(node, bias->index)->reads < 2)
        return SNUG_OK;
    uint32_t width = snug_type_bytes(values->type);
    for (uint32_t channel = 0; channel < values->count; channel++) {
        static const uint8_t zero[sizeof(int64_t)] = {0};
        float needed = input_scale * scale_of_channel(weight_scales, channel);
        SNUG_SUPPORT(node,
                     needed < FLT_MIN || fabsf(scale_of_channel(values->scales, channel) - needed) < needed / 64 ||
                         !memcmp((const uint8_t *)values->data + (size_t)channel * width, zero, width),
                     "it shares its bias, tensor %d, with a layer of another scale", (int)bias->index);
    }
    return SNUG_OK;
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
        if (input < 0) continue;
        snug_arg described;
        snug_describe_arg(node, node->builder->depth, input, &described);
        if (is_denormal_scale(described.tensor.scale)) return false;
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
