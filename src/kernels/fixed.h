/* Fixed-point arithmetic that rounds as TFLM's reference kernels do. A hostile model can overflow any sum, so sums
 * wrap through unsigned arithmetic rather than being undefined. */
#ifndef SNUG_KERNELS_FIXED_H
#define SNUG_KERNELS_FIXED_H

#include "base/compiler.h"
#include <stdbool.h>
#include <stdint.h>

/* The real number mantissa * 2^(shift - 31), with mantissa 0 or in [2^30, 2^31) and shift in [-31, 30]. */
typedef struct snug_multiplier {
    int32_t mantissa;
    int32_t shift;
} snug_multiplier;

static inline bool snug_is_half(snug_multiplier by) { return by.mantissa == 1 << 30 && by.shift == 0; }

SNUG_SPECIALIZED int32_t snug_min(int32_t a, int32_t b) { return a < b ? a : b; }
SNUG_SPECIALIZED int32_t snug_max(int32_t a, int32_t b) { return a > b ? a : b; }
static inline int32_t snug_clamp(int32_t x, int32_t low, int32_t high) { return snug_min(snug_max(x, low), high); }

/* NaN passes through. */
static inline float snug_clamp_real(float x, float low, float high) { return x < low ? low : x > high ? high : x; }

SNUG_SPECIALIZED int32_t snug_wrapping_add(int32_t a, int32_t b) { return (int32_t)((uint32_t)a + (uint32_t)b); }
static inline int32_t snug_wrapping_shift_left(int32_t x, int32_t bits) { return (int32_t)((uint32_t)x << bits); }

/* a * b / 2^31 with halves rounded up. At most one of them may be INT32_MIN. */
static inline int32_t snug_multiply_q31(int32_t a, int32_t b) { return (int32_t)(((int64_t)a * b + (1 << 30)) >> 31); }

/* x / 2^bits with halves rounded away from zero; bits in [0, 31]. */
static inline int32_t snug_round_shift(int32_t x, int32_t bits) {
    uint32_t half = (1u << bits) >> 1;
    return x < 0 ? (int32_t)(0 - ((0 - (uint32_t)x + half) >> bits)) : (int32_t)(((uint32_t)x + half) >> bits);
}

/* x times a multiplier, rounded twice: once in the product and once in the shift. */
static inline int32_t snug_rescale(int32_t x, snug_multiplier by) {
    if (by.shift >= 0) return snug_multiply_q31(snug_wrapping_shift_left(x, by.shift), by.mantissa);
    return snug_round_shift(snug_multiply_q31(x, by.mantissa), -by.shift);
}

#endif
