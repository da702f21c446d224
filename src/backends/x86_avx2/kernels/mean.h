/* The AVX2 override of snug_sum_s8, for reduced axes that adjoin. */
#ifndef SNUG_BACKENDS_X86_AVX2_KERNELS_MEAN_H
#define SNUG_BACKENDS_X86_AVX2_KERNELS_MEAN_H

#include "backends/x86_avx2/kernels/coding.h"
#include "kernels/portable/reduce.h"

static inline bool snug_avx2_takes_sum(const snug_sum_params *params) {
    return snug_avx2_can_rescale(params->multiplier);
}

snug_kernel snug_avx2_sum_pixels_s8;

#endif
