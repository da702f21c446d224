/* The arithmetic of kernels/fixed.h, in the cheapest form that the core has. */
#ifndef SNUG_BACKENDS_SCALAR_KERNELS_RESCALE_H
#define SNUG_BACKENDS_SCALAR_KERNELS_RESCALE_H

#include "backends/scalar/kernels/target.h"
#include "kernels/fixed.h"

#define SNUG_SCALAR_INLINE static inline __attribute__((always_inline))
#define SNUG_SCALAR_APART static __attribute__((noinline))

static inline uint32_t snug_scalar_times(uint32_t x, int32_t by) { return x * (uint32_t)by; } /* it wraps */

/* Has a sum made before what follows. GCC would otherwise move every load to the top of a loop, where they outnumber
 * the registers. */
SNUG_SCALAR_INLINE void snug_scalar_settle(uint32_t sum) { __asm__ volatile("" : : "r"(sum)); }

/* snug_multiply_q31 from four 16-bit products, for a mantissa that is not negative. The middle terms fit in a word,
 * which is signed only if `x` is negative. */
SNUG_SCALAR_INLINE int32_t snug_multiply_q31_by_halves(int32_t x, int32_t mantissa) {
    uint32_t low = (uint16_t)x, high = (uint32_t)(x >> 16);
    uint32_t by_low = (uint16_t)mantissa, by_high = (uint32_t)mantissa >> 16;
    uint32_t middle = (low * by_low >> 16) + low * by_high + high * by_low + (1u << 14);
    return (int32_t)(2 * high * by_high + (x < 0 ? (uint32_t)((int32_t)middle >> 15) : middle >> 15));
}

SNUG_SCALAR_INLINE int32_t snug_scalar_multiply_q31(int32_t x, int32_t mantissa) {
    if (SNUG_SCALAR_THUMB1) return snug_multiply_q31_by_halves(x, mantissa);
    int64_t product = (int64_t)x * (int64_t)((uint32_t)mantissa << 1);
    return snug_wrapping_add((int32_t)(product >> 32), (int32_t)((uint32_t)product >> 31));
}

/* Twice the same, give or take its lowest bit, where `x` is not negative either. That takes only a high word. */
SNUG_SCALAR_INLINE uint32_t snug_scalar_multiply_q30(int32_t x, int32_t mantissa) {
    if (SNUG_SCALAR_THUMB1) return (uint32_t)snug_multiply_q31_by_halves(x, mantissa) << 1;
    return (uint32_t)((uint64_t)((uint32_t)x << 1) * ((uint32_t)mantissa << 1) >> 32) + 1;
}

/* snug_rescale, for a mantissa that is not negative. */
SNUG_SCALAR_INLINE int32_t snug_scalar_rescale(int32_t x, snug_multiplier by) {
    if (by.shift > 0) x = snug_wrapping_shift_left(x, by.shift);
    x = snug_scalar_multiply_q31(x, by.mantissa);
    return by.shift < 0 ? snug_round_shift(x, -by.shift) : x;
}

#endif
