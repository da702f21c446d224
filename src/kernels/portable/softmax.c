#include "kernels/portable/softmax.h"

#include "kernels/transcendental.h"
#include <math.h>

static float largest_float(const float *values, uint32_t count) {
    float largest = values[0];
    for (uint32_t i = 1; i < count; i++)
        if (values[i] > largest) largest = values[i];
    return largest;
}

SNUG_SPECIALIZED int32_t largest_stored(snug_type type, const void *values, uint32_t count) {
    int32_t largest = snug_stored_min(type);
    for (uint32_t i = 0; i < count; i++) largest = snug_max(largest, snug_get_stored(type, values, i));
    return largest;
}

static void softmax_vector_f32(const void *params, const void *input, void *output, uint32_t depth) {
    const float *in = input;
    float *out = output;
    float beta = ((const snug_softmax_float_params *)params)->beta, largest = largest_float(in, depth), sum = 0;
    for (uint32_t i = 0; i < depth; i++) {
        out[i] = expf((in[i] - largest) * beta);
        sum += out[i];
    }
    for (uint32_t i = 0; i < depth; i++) out[i] /= sum;
}

snug_status snug_softmax_f32(const snug_call *call) { return snug_for_vectors(call, 4, 4, softmax_vector_f32); }

/* The farthest that an 8-bit input can lie below the largest before its exponent leaves Q26. */
static inline int32_t softmax_radius(snug_multiplier to_exponent) {
    return (31 << 26) >> snug_max(to_exponent.shift, 0);
}

/* e to the power of an input's difference from the largest, in Q31. */
static int32_t softmax_weight(const snug_softmax_params *softmax, int32_t difference) {
    if (difference < -softmax_radius(softmax->to_exponent)) return 0;
    return snug_exp_negative((uint32_t)-snug_rescale(difference, softmax->to_exponent));
}

enum { SOFTMAX_SUM_BITS = 19 };

/* The sum of the weights in Q19, saturating. */
SNUG_SPECIALIZED uint32_t sum_softmax_weights(snug_type type, const snug_softmax_params *softmax, const void *input,
                                              uint32_t depth, int32_t largest) {
    uint32_t sum = 0;
    for (uint32_t i = 0; i < depth && sum <= UINT32_MAX - (1u << SOFTMAX_SUM_BITS); i++) {
        uint32_t weight = (uint32_t)softmax_weight(softmax, snug_get_stored(type, input, i) - largest);
        sum += (weight + (1u << (30 - SOFTMAX_SUM_BITS))) >> (31 - SOFTMAX_SUM_BITS);
    }
    return sum;
}

SNUG_SPECIALIZED void softmax_bytes(snug_type type, snug_type output_type, const snug_softmax_params *softmax,
                                    const void *input, void *output, uint32_t depth) {
    int32_t largest = largest_stored(type, input, depth);
    uint32_t sum = sum_softmax_weights(type, softmax, input, depth, largest);
    int32_t reciprocal = snug_reciprocal(sum);
    int32_t shift =
        (31 - SOFTMAX_SUM_BITS - snug_leading_zeros(sum)) + 31 - 8 * (int32_t)snug_stored_bytes(output_type);
    for (uint32_t i = 0; i < depth; i++) {
        int32_t share =
            snug_multiply_q31(softmax_weight(softmax, snug_get_stored(type, input, i) - largest), reciprocal);
        int32_t stored = (((share >> snug_min(shift - 1, 31)) + 1) >> 1) + snug_stored_min(output_type);
        snug_put_stored(output_type, output, i, snug_min(stored, snug_stored_max(output_type)));
    }
}

static void softmax_vector_s8(const void *params, const void *input, void *output, uint32_t depth) {
    softmax_bytes(SNUG_INT8, SNUG_INT8, params, input, output, depth);
}

static void softmax_vector_u8(const void *params, const void *input, void *output, uint32_t depth) {
    softmax_bytes(SNUG_UINT8, SNUG_UINT8, params, input, output, depth);
}

static void softmax_vector_s8_to_s16(const void *params, const void *input, void *output, uint32_t depth) {
    softmax_bytes(SNUG_INT8, SNUG_INT16, params, input, output, depth);
}

snug_status snug_softmax_s8(const snug_call *call) { return snug_for_vectors(call, 1, 1, softmax_vector_s8); }
snug_status snug_softmax_u8(const snug_call *call) { return snug_for_vectors(call, 1, 1, softmax_vector_u8); }
snug_status snug_softmax_s8_to_s16(const snug_call *call) {
    return snug_for_vectors(call, 1, 2, softmax_vector_s8_to_s16);
}
