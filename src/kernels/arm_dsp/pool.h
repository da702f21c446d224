/* Twins of snug_max_pool_s8 and snug_average_pool_s8, four channels at a time. */
#ifndef SNUG_KERNELS_ARM_DSP_POOL_H
#define SNUG_KERNELS_ARM_DSP_POOL_H

#include "kernels/portable/pool.h"

/* A window's sums then fit in 16 bits. */
enum { SNUG_DSP_POOL_HEIGHT = 8, SNUG_DSP_POOL_WIDTH = 32 };

static inline bool snug_dsp_takes_pool(const snug_pool_params *params) {
    return !params->accumulates && params->window.in_channels >= 4 &&
           params->window.filter_height <= SNUG_DSP_POOL_HEIGHT && params->window.filter_width <= SNUG_DSP_POOL_WIDTH;
}

snug_kernel snug_arm_dsp_max_pool_s8, snug_arm_dsp_average_pool_s8;

#endif
