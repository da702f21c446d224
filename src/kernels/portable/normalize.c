#include "kernels/portable/normalize.h"

#include "kernels/transcendental.h"
#include <math.h>

static void normalize_floats(const float *in, float *out, uint32_t depth) {
    const float shortest = 1e-6f;
    float sum = 0;
    for (uint32_t i = 0; i < depth; i++) sum += in[i] * in[i];
    float length = sqrtf(sum);
    if (length < shortest) length = shortest;
    for (uint32_t i = 0; i < depth; i++) out[i] = in[i] / length;
}

SNUG_SPECIALIZED void normalize_bytes(snug_type type, const snug_normalize_params *normalize, const void *input,
                                      void *output, uint32_t depth) {
    int32_t zero_point = normalize->zero_point, sum = 0;
    for (uint32_t i = 0; i < depth; i++) {
        int32_t x = snug_get_stored(type, input, i) - zero_point;
        sum = snug_min(sum, INT32_MAX - x * x) + x * x;
    }
    snug_multiplier inverse_length = snug_inverse_root(sum);
    /* For int8 the factor of 128 joins the shift, and for uint8 the input; the two round differently. */
    int32_t factor = type == SNUG_UINT8 ? 128 : 1;
    if (type == SNUG_INT8) inverse_length.shift += 7;
    for (uint32_t i = 0; i < depth; i++) {
        int32_t scaled = snug_rescale(factor * (snug_get_stored(type, input, i) - zero_point), inverse_length);
        snug_put_stored(type, output, i, snug_saturate(type, scaled + snug_stored_min(type) + 128));
    }
}

SNUG_VECTOR_KERNEL(snug_normalize_f32, 4, 4, normalize_floats(input, output, depth));
SNUG_VECTOR_KERNEL(snug_normalize_s8, 1, 1, normalize_bytes(SNUG_INT8, params, input, output, depth));
SNUG_VECTOR_KERNEL(snug_normalize_u8, 1, 1, normalize_bytes(SNUG_UINT8, params, input, output, depth));
