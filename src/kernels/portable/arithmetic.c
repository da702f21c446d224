#include "kernels/portable/arithmetic.h"

#include "kernels/elements.h"
#include "kernels/transcendental.h"

static inline float limit_float(const snug_float_limits *limits, float x) {
    return snug_clamp_real(x, limits->min, limits->max);
}

static inline int32_t limit_int(const snug_int_limits *limits, uint32_t wrapped) {
    return snug_clamp((int32_t)wrapped, limits->min, limits->max);
}

#define LIMITED_FLOAT_KERNEL(name, expression) \
    SNUG_BINARY_KERNEL(name, sizeof(snug_float_limits), float, float, *out = limit_float(params, expression))
#define LIMITED_INT_KERNEL(name, expression) \
    SNUG_BINARY_KERNEL(name, sizeof(snug_int_limits), uint32_t, int32_t, *out = limit_int(params, expression))
#define WRAPPING_WIDE_KERNEL(name, operator)            \
    SNUG_BINARY_KERNEL(name, 0, snug_words, snug_words, \
                       *out = snug_split_words((uint64_t)snug_join_words(a) operator(uint64_t) snug_join_words(b)))

LIMITED_FLOAT_KERNEL(snug_add_f32, a + b);
LIMITED_FLOAT_KERNEL(snug_subtract_f32, a - b);
LIMITED_FLOAT_KERNEL(snug_multiply_f32, (a * b));
LIMITED_FLOAT_KERNEL(snug_divide_f32, a / b);
LIMITED_INT_KERNEL(snug_add_s32, a + b);
LIMITED_INT_KERNEL(snug_subtract_s32, a - b);
LIMITED_INT_KERNEL(snug_multiply_s32, (a * b));
WRAPPING_WIDE_KERNEL(snug_add_s64, +);
WRAPPING_WIDE_KERNEL(snug_subtract_s64, -);
WRAPPING_WIDE_KERNEL(snug_multiply_s64, *);

SNUG_BINARY_KERNEL(snug_divide_s32, sizeof(snug_int_limits), int32_t, int32_t, {
    if (b == 0) return SNUG_ERROR_DOMAIN;
    *out = limit_int(params, b == -1 ? 0 - (uint32_t)a : (uint32_t)(a / b));
});

/* snug_rescale of doubled / 2, without a branch, for magnitudes below 2^29. */
static inline int32_t scale_down_doubled(int32_t doubled, int32_t mantissa, uint32_t shift) {
    int64_t product = (int64_t)doubled * mantissa;
    int32_t rounded = (int32_t)(product >> 32) + (int32_t)((uint32_t)product >> 31);
    return (2 * rounded + (1 << shift) + (rounded >> 31)) >> (shift + 1);
}

SNUG_SPECIALIZED snug_status add_bytes(snug_type type, const snug_add_params *params, const snug_element_span *span) {
    const snug_add_params add = *params; /* a copy, which stores to the output cannot be thought to change */
    const uint8_t *major = span->inputs[0], *minor = span->inputs[1];
    uint32_t major_step = span->steps[0], minor_step = span->steps[1];
    int32_t major_weight = add.signs[0] * (1 << SNUG_ADD_HEADROOM_8), minor_weight = 2 * add.signs[1];
    uint8_t *out = span->output, *end = out + span->count;
    for (; out != end; major += major_step, minor += minor_step) {
        int32_t widened = (snug_get_stored(type, minor, 0) - add.zero_points[1]) * (2 << SNUG_ADD_HEADROOM_8);
        int32_t doubled = (snug_get_stored(type, major, 0) - add.zero_points[0]) * major_weight +
                          scale_down_doubled(widened, add.minor_mantissa, add.minor_shift) * minor_weight;
        int32_t sum = scale_down_doubled(doubled, add.output_mantissa, add.output_shift);
        *out++ = (uint8_t)snug_clamp(sum + add.output_zero_point, add.min, add.max);
    }
    return SNUG_OK;
}

snug_status snug_add_span_s8(const void *params, const snug_element_span *span) {
    return add_bytes(SNUG_INT8, params, span);
}
static snug_status add_span_u8(const void *params, const snug_element_span *span) {
    return add_bytes(SNUG_UINT8, params, span);
}

snug_status snug_add_s8(const snug_call *call) {
    return snug_for_spans(call, sizeof(snug_add_params), 2, snug_add_span_s8);
}
snug_status snug_add_u8(const snug_call *call) { return snug_for_spans(call, sizeof(snug_add_params), 2, add_span_u8); }

static inline int32_t sum_on_common_scale(const snug_add_params *add, int32_t headroom, int32_t major, int32_t minor) {
    int32_t widened = (minor - add->zero_points[1]) * (1 << headroom);
    return (major - add->zero_points[0]) * add->signs[0] * (1 << (headroom - 1)) +
           snug_round_shift(snug_multiply_q31(widened, add->minor_mantissa), add->minor_shift) * add->signs[1];
}

static inline int16_t add_s16_lanes(const snug_add_params *add, int32_t major, int32_t minor) {
    int32_t sum = sum_on_common_scale(add, SNUG_ADD_HEADROOM_16, major, minor);
    sum = snug_round_shift(snug_multiply_q31(sum, add->output_mantissa), add->output_shift);
    return (int16_t)snug_clamp(snug_wrapping_add(sum, add->output_zero_point), add->min, add->max);
}

SNUG_BINARY_KERNEL(snug_add_s16, sizeof(snug_add_params), int16_t, int16_t, *out = add_s16_lanes(params, a, b));

static int32_t add_magnified(const snug_add_params *add, int32_t headroom, int32_t major, int32_t minor) {
    enum { BEYOND_ANY_OUTPUT = 1 << 30 };
    int32_t limit = BEYOND_ANY_OUTPUT >> add->output_shift;
    int32_t sum = snug_clamp(sum_on_common_scale(add, headroom, major, minor), -limit, limit);
    sum = snug_multiply_q31(sum * (1 << add->output_shift), add->output_mantissa);
    return snug_clamp(sum + add->output_zero_point, add->min, add->max);
}

#define MAGNIFIED_SUM_KERNEL(name, Element, headroom)                   \
    SNUG_BINARY_KERNEL(name, sizeof(snug_add_params), Element, Element, \
                       *out = (Element)add_magnified(params, headroom, a, b))

MAGNIFIED_SUM_KERNEL(snug_add_magnified_s8, int8_t, SNUG_ADD_HEADROOM_8);
MAGNIFIED_SUM_KERNEL(snug_add_magnified_u8, uint8_t, SNUG_ADD_HEADROOM_8);
MAGNIFIED_SUM_KERNEL(snug_add_magnified_s16, int16_t, SNUG_ADD_HEADROOM_16);

static inline int32_t finish_product(const snug_multiply_params *product, int32_t scaled) {
    return snug_clamp(snug_wrapping_add(scaled, product->output_zero_point), product->min, product->max);
}

static inline int32_t multiply_stored(const snug_multiply_params *product, int32_t a, int32_t b) {
    uint32_t wrapped = (uint32_t)(a - product->zero_points[0]) * (uint32_t)(b - product->zero_points[1]);
    return finish_product(product, snug_rescale((int32_t)wrapped, product->multiplier));
}

snug_status snug_multiply_span_s8(const void *params, const snug_element_span *span) {
    const snug_multiply_params product = *(const snug_multiply_params *)params;
    const int8_t *a = span->inputs[0], *b = span->inputs[1];
    uint32_t a_step = span->steps[0], b_step = span->steps[1];
    for (int8_t *out = span->output, *end = out + span->count; out != end; a += a_step, b += b_step)
        *out++ = (int8_t)multiply_stored(&product, *a, *b);
    return SNUG_OK;
}

snug_status snug_multiply_s8(const snug_call *call) {
    return snug_for_spans(call, sizeof(snug_multiply_params), 2, snug_multiply_span_s8);
}

#define PRODUCT_KERNEL(name, Element, statement) \
    SNUG_BINARY_KERNEL(name, sizeof(snug_multiply_params), Element, Element, statement)

PRODUCT_KERNEL(snug_multiply_u8, uint8_t, *out = (uint8_t)multiply_stored(params, a, b));
PRODUCT_KERNEL(snug_multiply_s16, int16_t, *out = (int16_t)multiply_stored(params, a, b));

/* Multiplies the normalized dividend by the divisor's reciprocal. The divisor is not its zero point. */
static int32_t divide_stored(const snug_multiply_params *product, int32_t a, int32_t b) {
    int32_t dividend = a - product->zero_points[0], divisor = b - product->zero_points[1];
    if (divisor < 0) {
        dividend = -dividend;
        divisor = -divisor;
    }
    int32_t headroom = snug_leading_zeros((uint32_t)(dividend < 0 ? ~dividend : dividend) << 1 | 1);
    int32_t quotient =
        snug_multiply_q31(snug_wrapping_shift_left(dividend, headroom), snug_reciprocal((uint32_t)divisor));
    int32_t scaled = snug_multiply_q31(quotient, product->multiplier.mantissa);
    int32_t shift = headroom + (31 - snug_leading_zeros((uint32_t)divisor)) - product->multiplier.shift;
    /* A quotient that would have to be shifted left is already far outside any output's range. */
    return finish_product(product, shift > 31 ? 0 : snug_round_shift(scaled, snug_max(shift, 1)));
}

#define QUOTIENT_KERNEL(name, Element)                                                             \
    PRODUCT_KERNEL(name, Element, {                                                                \
        if (b == ((const snug_multiply_params *)params)->zero_points[1]) return SNUG_ERROR_DOMAIN; \
        *out = (Element)divide_stored(params, a, b);                                               \
    })

QUOTIENT_KERNEL(snug_divide_s8, int8_t);
QUOTIENT_KERNEL(snug_divide_u8, uint8_t);
QUOTIENT_KERNEL(snug_divide_s16, int16_t);
