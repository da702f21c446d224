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
