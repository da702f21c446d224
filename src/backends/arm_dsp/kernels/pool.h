/* Overrides of snug_max_pool_s8, snug_max_pool_f32 and snug_average_pool_s8, several channels at a time. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_POOL_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_POOL_H

#include "kernels/portable/pool.h"

/* The sum of this many pixels fits in 16 bits. */
enum {
    SNUG_DSP_POOL_PIXELS = 256,
    SNUG_DSP_POOL_HEIGHT = 8,
    SNUG_DSP_POOL_WIDTH = SNUG_DSP_POOL_PIXELS / SNUG_DSP_POOL_HEIGHT
};

static inline bool snug_dsp_takes_pool(const snug_pool_params *params) {
    return !params->accumulates && params->window.in_channels >= 4 &&
           params->window.filter_height <= SNUG_DSP_POOL_HEIGHT && params->window.filter_width <= SNUG_DSP_POOL_WIDTH;
}

static inline bool snug_dsp_takes_global_pool(const snug_pool_params *params) {
    const snug_window *w = &params->window;
    return params->accumulates && w->in_channels % 4 == 0 && w->filter_height - w->pad_top >= w->in_height &&
           w->filter_width - w->pad_left >= w->in_width && (uint32_t)w->in_height * w->in_width <= UINT16_MAX;
}

snug_kernel snug_arm_dsp_max_pool_s8, snug_arm_dsp_max_pool_f32, snug_arm_dsp_average_pool_s8,
    snug_arm_dsp_global_average_s8;

#endif
