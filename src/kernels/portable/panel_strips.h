/* A convolution by panels whose neighbouring windows share a strip of input. The strip is gathered once for all the
 * panels, where whole windows would be gathered again for each.
 *
 * An image's strip is ordered by column, row and channel, as its filters must then be. A signal's is its samples. The
 * windows must overlap along the strip, and not be dilated along it. */
#ifndef SNUG_KERNELS_PORTABLE_PANEL_STRIPS_H
#define SNUG_KERNELS_PORTABLE_PANEL_STRIPS_H

#include "kernels/portable/panel_windows.h"

static inline bool snug_is_signal(const snug_window *window) {
    return window->in_width == 1 && window->out_width == 1 && window->filter_width == 1 && !window->pad_left;
}

/* Gathers the strip of at most a batch of windows, from column `x` of `row` on, and sets the panel's input step.
 * Returns how many windows it holds. A signal's go on through the call's later rows. */
uint32_t snug_gather_strip(snug_sweep *sweep, uint32_t row, uint32_t x);

#endif
