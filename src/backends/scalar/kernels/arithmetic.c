#include "backends/scalar/kernels/arithmetic.h"

#include "backends/scalar/kernels/rescale.h"

/* snug_round_shift without a branch, for magnitudes below 2^29. */
SNUG_SCALAR_INLINE int32_t round_small_shift(int32_t x, uint32_t bits) {
    return (((2 * x + (x >> 31)) >> bits) + 1) >> 1;
}

/* The minor input has only 9 bits before it is widened, so its product with the mantissa takes two multiplications. */
static snug_status add_scalar_span(const void *params, const snug_element_span *span) {
    enum { LOW_BITS = 31 - SNUG_ADD_HEADROOM_8 };
    const snug_add_params add = *(const snug_add_params *)params;
    const int32_t high = add.minor_mantissa >> LOW_BITS, low = add.minor_mantissa & ((1 << LOW_BITS) - 1);
    const int32_t major_weight = add.signs[0] * (1 << (SNUG_ADD_HEADROOM_8 - 1));
    const int8_t *major = span->inputs[0], *minor = span->inputs[1];
    const uint32_t major_step = span->steps[0], minor_step = span->steps[1];
    for (int8_t *out = span->output, *end = out + span->count; out != end; major += major_step, minor += minor_step) {
        int32_t x = *minor - add.zero_points[1];
        int32_t scaled = x * high + ((x * low + (1 << (LOW_BITS - 1))) >> LOW_BITS);
        int32_t sum =
            (*major - add.zero_points[0]) * major_weight + round_small_shift(scaled, add.minor_shift) * add.signs[1];
        sum = round_small_shift(snug_scalar_multiply_q31(sum, add.output_mantissa), add.output_shift);
        *out++ = (int8_t)snug_clamp(sum + add.output_zero_point, add.min, add.max);
    }
    return SNUG_OK;
}

snug_status snug_scalar_add_s8(const snug_call *call) {
    return snug_for_spans(call, sizeof(snug_add_params), 2, add_scalar_span);
}

static snug_status multiply_scalar_span(const void *params, const snug_element_span *span) {
    const snug_multiply_params p = *(const snug_multiply_params *)params;
    const int8_t *a = span->inputs[0], *b = span->inputs[1];
    const uint32_t a_step = span->steps[0], b_step = span->steps[1];
    for (int8_t *out = span->output, *end = out + span->count; out != end; a += a_step, b += b_step) {
        int32_t scaled = snug_scalar_rescale((*a - p.zero_points[0]) * (*b - p.zero_points[1]), p.multiplier);
        *out++ = (int8_t)snug_clamp(snug_wrapping_add(scaled, p.output_zero_point), p.min, p.max);
    }
    return SNUG_OK;
}

snug_status snug_scalar_multiply_s8(const snug_call *call) {
    return snug_for_spans(call, sizeof(snug_multiply_params), 2, multiply_scalar_span);
}
