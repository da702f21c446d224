/* Helium twins of the int8 kernels of portable/pool.h, with the same parameters and operands, except that
 * an average's carry is for whole eights of channels. */
#ifndef SNUG_KERNELS_HELIUM_POOL_H
#define SNUG_KERNELS_HELIUM_POOL_H

#include "kernels/call.h"
#include "kernels/window.h"

/* True if a window's rows can be summed in 16 bits, and its sums divided exactly by way of a reciprocal. */
static inline bool snug_helium_averages(const snug_window *window) {
    return window->filter_width <= 256 && window->filter_width * window->filter_height <= 4000;
}

snug_kernel snug_helium_average_pool_s8, snug_helium_max_pool_s8;

#endif
