/* Elementary functions in fixed point. Their approximations and roundings decide results, so they are those that TFLM
 * has. Qn means n fractional bits; in Q31, INT32_MAX stands for 1. */
#ifndef SNUG_KERNELS_TRANSCENDENTAL_H
#define SNUG_KERNELS_TRANSCENDENTAL_H

#include "kernels/fixed.h"

/* x is not 0. */
static inline int32_t snug_leading_zeros(uint32_t x) {
#if defined(__GNUC__)
    return __builtin_clz(x);
#else
    int32_t zeros = 0;
    for (; !(x >> 31); x <<= 1) zeros++;
    return zeros;
#endif
}

/* e^-x in Q31, for x with 26 or 27 fractional bits. */
int32_t snug_exp_negative(uint32_t x, int32_t fraction_bits);

/* 2 / (1 + x) in Q29, and 1 / (1 + x) in Q31, for x in [0, 1] in Q31. */
int32_t snug_two_over_one_plus(int32_t x);
int32_t snug_one_over_one_plus(int32_t x);

/* 2^floor(log2 x) / x in Q31, for x > 0. */
static inline int32_t snug_reciprocal(uint32_t x) {
    return snug_one_over_one_plus((int32_t)(x << snug_leading_zeros(x) & INT32_MAX));
}

/* ln x in Q26, for x >= 1 in Q19. */
int32_t snug_logarithm(int32_t x);

/* 1 / sqrt(x) for snug_rescale, with a shift in [-12, 0] and a mantissa that is not normalized. 0 counts as 1. */
snug_multiplier snug_inverse_root(int32_t x);

#endif
