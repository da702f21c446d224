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

/* e^-x in Q31, for x >= 0 in Q26. */
int32_t snug_exp_negative(uint32_t x);

/* 1 / (1 + x) in Q29, for x in [0, 1] in Q31, doubled: so the result is in [1, 2]. */
int32_t snug_two_over_one_plus(int32_t x);

/* 2^floor(log2 x) / x in Q31, for x > 0. */
int32_t snug_reciprocal(uint32_t x);

#endif
