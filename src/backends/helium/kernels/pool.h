/* Helium overrides of kernels of portable/pool.h, with the same parameters and operands. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_POOL_H
#define SNUG_BACKENDS_HELIUM_KERNELS_POOL_H

#include "kernels/portable/pool.h"

/* True if a window's rows can be summed in 16 bits, its sums divided exactly by way of a reciprocal, and any carry
 * kept eight channels at a time. */
static inline bool snug_helium_averages(const snug_pool_params *params) {
    const snug_window *window = &params->window;
    return window->filter_width <= 256 && window->filter_width * window->filter_height <= 4000 &&
           (!params->accumulates || window->in_channels % 8 == 0);
}

snug_kernel snug_helium_average_pool_s8, snug_helium_max_pool_s8, snug_helium_max_pool_f32;

#endif
