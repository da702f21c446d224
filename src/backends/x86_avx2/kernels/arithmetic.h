/* AVX2 overrides of the sums and products of portable/arithmetic.h and pairwise.h, with the same parameters. */
#ifndef SNUG_BACKENDS_X86_AVX2_KERNELS_ARITHMETIC_H
#define SNUG_BACKENDS_X86_AVX2_KERNELS_ARITHMETIC_H

#include "backends/x86_avx2/kernels/coding.h"
#include "kernels/portable/arithmetic.h"
#include "kernels/portable/pairwise.h"

static inline bool snug_avx2_takes_multiply(const snug_multiply_params *params) {
    return snug_avx2_can_rescale(params->multiplier);
}

static inline bool snug_avx2_takes_difference(const snug_difference_params *params) {
    const snug_multiplier *inputs = params->inputs.multipliers;
    return inputs[0].shift <= 0 && inputs[1].shift <= 0 && snug_avx2_can_rescale(params->to_output);
}

snug_kernel snug_avx2_squared_difference_s8;
snug_kernel snug_avx2_add_s8, snug_avx2_add_f32, snug_avx2_multiply_s8, snug_avx2_multiply_f32;

#endif
