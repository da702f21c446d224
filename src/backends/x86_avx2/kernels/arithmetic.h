/* AVX2 overrides of the sums and products of portable/arithmetic.h, with the same parameters. */
#ifndef SNUG_BACKENDS_X86_AVX2_KERNELS_ARITHMETIC_H
#define SNUG_BACKENDS_X86_AVX2_KERNELS_ARITHMETIC_H

#include "backends/x86_avx2/kernels/coding.h"
#include "kernels/portable/arithmetic.h"

static inline bool snug_avx2_takes_multiply(const snug_multiply_params *params) {
    return snug_avx2_can_rescale(params->multiplier);
}

snug_kernel snug_avx2_add_s8, snug_avx2_add_f32, snug_avx2_multiply_s8, snug_avx2_multiply_f32;

#endif
