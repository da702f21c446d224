/* Overrides of snug_max_pool_s8, and of snug_average_pool_s8 over a whole image. */
#ifndef SNUG_BACKENDS_SCALAR_KERNELS_POOL_H
#define SNUG_BACKENDS_SCALAR_KERNELS_POOL_H

#include "kernels/portable/pool.h"

enum { SNUG_SCALAR_POOL_HEIGHT = 4 };

static inline bool snug_scalar_takes_max_pool(const snug_pool_params *params) {
    return !params->accumulates && params->window.filter_height <= SNUG_SCALAR_POOL_HEIGHT;
}

static inline bool snug_scalar_takes_global_pool(const snug_pool_params *params) {
    const snug_window *w = &params->window;
    return params->accumulates && w->in_channels % 4 == 0 && w->filter_height - w->pad_top >= w->in_height &&
           w->filter_width - w->pad_left >= w->in_width && (uint32_t)w->in_height * w->in_width <= UINT16_MAX;
}

snug_kernel snug_scalar_max_pool_s8, snug_scalar_global_average_s8;

#endif
