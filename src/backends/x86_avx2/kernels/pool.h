/* AVX2 overrides of the pools of portable/pool.h, with the same operands and parameters. */
#ifndef SNUG_BACKENDS_X86_AVX2_KERNELS_POOL_H
#define SNUG_BACKENDS_X86_AVX2_KERNELS_POOL_H

#include "kernels/portable/pool.h"

snug_kernel snug_avx2_max_pool_s8;
snug_kernel snug_avx2_average_pool_s8; /* given snug_avx2_averages */

/* True if the window is small enough for single precision to divide its sums exactly. */
static inline bool snug_avx2_averages(const snug_pool_params *params) {
    return (uint32_t)params->window.filter_height * params->window.filter_width <= 1u << 15;
}

#endif
