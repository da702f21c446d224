#include "kernels/portable/pairwise.h"

#include "kernels/elements.h"
#include <math.h>

#define PAIR_KERNEL(name, Element, expression) SNUG_BINARY_KERNEL(name, 0, Element, Element, *out = (expression))

PAIR_KERNEL(snug_maximum_f32, float, a > b ? a : b);
PAIR_KERNEL(snug_maximum_s8, int8_t, (int8_t)snug_max(a, b));
PAIR_KERNEL(snug_maximum_u8, uint8_t, (uint8_t)snug_max(a, b));
PAIR_KERNEL(snug_maximum_s16, int16_t, (int16_t)snug_max(a, b));
PAIR_KERNEL(snug_maximum_s32, int32_t, snug_max(a, b));
PAIR_KERNEL(snug_maximum_s64, snug_words, snug_join_words(a) > snug_join_words(b) ? a : b);
PAIR_KERNEL(snug_minimum_f32, float, a < b ? a : b);
PAIR_KERNEL(snug_minimum_s8, int8_t, (int8_t)snug_min(a, b));
PAIR_KERNEL(snug_minimum_u8, uint8_t, (uint8_t)snug_min(a, b));
PAIR_KERNEL(snug_minimum_s16, int16_t, (int16_t)snug_min(a, b));
PAIR_KERNEL(snug_minimum_s32, int32_t, snug_min(a, b));
PAIR_KERNEL(snug_minimum_s64, snug_words, snug_join_words(a) < snug_join_words(b) ? a : b);
PAIR_KERNEL(snug_squared_difference_f32, float, (a - b) * (a - b));
PAIR_KERNEL(snug_squared_difference_s32, uint32_t, (a - b) * (a - b));
PAIR_KERNEL(snug_prelu_f32, float, a >= 0 ? a : a * b);
PAIR_KERNEL(snug_power_f32, float, powf(a, b));
PAIR_KERNEL(snug_logical_and, uint8_t, (a && b));
PAIR_KERNEL(snug_logical_or, uint8_t, a || b);

/* A quotient in single precision can round up to a whole number, where TFLM's, in double, stays below it. */
PAIR_KERNEL(snug_floor_divide_f32, float, (float)floor((double)a / (double)b));

static inline float floor_modulo_float(float a, float b) {
    float remainder = fmodf(a, b);
    return remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
}

PAIR_KERNEL(snug_floor_modulo_f32, float, floor_modulo_float(a, b));

/* True if C's quotient, which is rounded toward zero, lies above the exact one. The divisor is neither 0 nor -1. */
static inline bool quotient_rounds_up(int32_t a, int32_t b) { return a % b != 0 && (a < 0) != (b < 0); }

SNUG_BINARY_KERNEL(snug_floor_divide_s32, 0, int32_t, int32_t, {
    if (b == 0) return SNUG_ERROR_DOMAIN;
    *out = b == -1 ? (int32_t)(0 - (uint32_t)a) : a / b - quotient_rounds_up(a, b);
});

SNUG_BINARY_KERNEL(snug_floor_modulo_s32, 0, int32_t, int32_t, {
    if (b == 0) return SNUG_ERROR_DOMAIN;
    *out = b == -1 ? 0 : a % b + (quotient_rounds_up(a, b) ? b : 0);
});

SNUG_BINARY_KERNEL(snug_floor_modulo_s64, 0, snug_words, snug_words, {
    int64_t divisor = snug_join_words(b);
    if (divisor == 0) return SNUG_ERROR_DOMAIN;
    int64_t remainder = divisor == -1 ? 0 : snug_join_words(a) % divisor;
    *out =
        snug_split_words((uint64_t)(remainder && (remainder < 0) != (divisor < 0) ? remainder + divisor : remainder));
});

static inline uint32_t wrapping_power(uint32_t base, uint32_t exponent) {
    uint32_t power = 1;
    for (; exponent; exponent >>= 1, base *= base)
        if (exponent & 1) power *= base;
    return power;
}

SNUG_BINARY_KERNEL(snug_power_s32, 0, uint32_t, uint32_t, {
    if (b > INT32_MAX) return SNUG_ERROR_DOMAIN;
    *out = wrapping_power(a, b);
});

#define SELECT_KERNEL(name, Element)                                                                         \
    static snug_status name##_span(const void *params, const snug_element_span *span) {                      \
        typedef Element element;                                                                             \
        const uint8_t *condition = span->inputs[2];                                                          \
        (void)params;                                                                                        \
        for (size_t i = 0; i < span->count; i++) {                                                           \
            int chosen = !condition[i * span->steps[2]];                                                     \
            ((element *)span->output)[i] = ((const element *)span->inputs[chosen])[i * span->steps[chosen]]; \
        }                                                                                                    \
        return SNUG_OK;                                                                                      \
    }                                                                                                        \
    snug_status name(const snug_call *call) { return snug_for_spans(call, 0, 3, name##_span); }              \
    snug_kernel name

SELECT_KERNEL(snug_select_8, uint8_t);
SELECT_KERNEL(snug_select_16, uint16_t);
SELECT_KERNEL(snug_select_32, uint32_t);
SELECT_KERNEL(snug_select_64, snug_words);

/* a - b on the common scale. The multipliers are at most 1. */
static int32_t common_difference(const snug_common_scale *scale, int32_t headroom, int32_t a, int32_t b) {
    return snug_rescale((a - scale->zero_points[0]) * (1 << headroom), scale->multipliers[0]) -
           snug_rescale((b - scale->zero_points[1]) * (1 << headroom), scale->multipliers[1]);
}

static inline int32_t square_difference(const snug_difference_params *params, int32_t headroom, int32_t a, int32_t b) {
    int32_t difference =
        snug_clamp(common_difference(&params->inputs, headroom, a, b), -SNUG_LARGEST_ROOT, SNUG_LARGEST_ROOT);
    return snug_wrapping_add(snug_rescale(difference * difference, params->to_output), params->output_zero_point);
}

static inline int32_t prelu_stored(const snug_prelu_params *params, int32_t stored, int32_t stored_slope) {
    int32_t x = stored - params->zero_points[0];
    int32_t sloped = (int32_t)((uint32_t)x * (uint32_t)(stored_slope - params->zero_points[1]));
    int32_t scaled = x < 0 ? snug_rescale(sloped, params->negative) : snug_rescale(x, params->positive);
    return snug_wrapping_add(scaled, params->output_zero_point);
}

#define SATURATING_KERNEL(name, Params, Stored, type, expression) \
    SNUG_BINARY_KERNEL(name, sizeof(Params), Stored, Stored, *out = (Stored)snug_saturate(type, expression))

SATURATING_KERNEL(snug_squared_difference_s8, snug_difference_params, int8_t, SNUG_INT8,
                  square_difference(params, SNUG_DIFFERENCE_HEADROOM_8, a, b));
SATURATING_KERNEL(snug_squared_difference_s16, snug_difference_params, int16_t, SNUG_INT16,
                  square_difference(params, 0, a, b));
SATURATING_KERNEL(snug_prelu_s8, snug_prelu_params, int8_t, SNUG_INT8, prelu_stored(params, a, b));
SATURATING_KERNEL(snug_prelu_u8, snug_prelu_params, uint8_t, SNUG_UINT8, prelu_stored(params, a, b));
SNUG_MIXED_KERNEL(snug_prelu_s16, sizeof(snug_prelu_params), int16_t, int8_t, int16_t,
                  *out = (int16_t)snug_saturate(SNUG_INT16, prelu_stored(params, a, b)));

static inline uint32_t order_floats(float a, float b) {
    return a < b ? SNUG_IF_LESS : a > b ? SNUG_IF_GREATER : a == b ? SNUG_IF_EQUAL : SNUG_IF_UNORDERED;
}

static inline uint32_t order_integers(int64_t a, int64_t b) {
    return a < b ? SNUG_IF_LESS : a > b ? SNUG_IF_GREATER : SNUG_IF_EQUAL;
}

static inline uint32_t order_stored(const snug_comparison_params *params, int32_t a, int32_t b) {
    return order_integers(common_difference(&params->inputs, SNUG_COMPARISON_HEADROOM, a, b), 0);
}

#define COMPARISON_KERNEL(name, Params, Element, outcome) \
    SNUG_BINARY_KERNEL(name, sizeof(Params), Element, uint8_t, *out = (*(const uint32_t *)params & (outcome)) != 0)

COMPARISON_KERNEL(snug_compare_f32, uint32_t, float, order_floats(a, b));
COMPARISON_KERNEL(snug_compare_s32, uint32_t, int32_t, order_integers(a, b));
COMPARISON_KERNEL(snug_compare_s64, uint32_t, snug_words, order_integers(snug_join_words(a), snug_join_words(b)));
COMPARISON_KERNEL(snug_compare_bool, uint32_t, uint8_t, order_integers(a != 0, b != 0));
COMPARISON_KERNEL(snug_compare_s8, snug_comparison_params, int8_t, order_stored(params, a, b));
COMPARISON_KERNEL(snug_compare_u8, snug_comparison_params, uint8_t, order_stored(params, a, b));
COMPARISON_KERNEL(snug_compare_s16, snug_comparison_params, int16_t, order_stored(params, a, b));
