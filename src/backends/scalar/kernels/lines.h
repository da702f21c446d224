/* Finds the rows of the image that an output row's windows cover. */
#ifndef SNUG_BACKENDS_SCALAR_KERNELS_LINES_H
#define SNUG_BACKENDS_SCALAR_KERNELS_LINES_H

#include "backends/scalar/kernels/channels.h"
#include "kernels/window.h"

typedef struct snug_scalar_window_params {
    snug_scalar_shape shape;
    snug_window window;
} snug_scalar_window_params;

#define SNUG_SCALAR_NO_LINE INT32_MIN

/* For each row of the filter, stores its line's distance from the address that is returned, which is the same
 * throughout a call, or SNUG_SCALAR_NO_LINE if it is padding. Distances keep scratch the same size on every machine. */
const int8_t *snug_scalar_find_lines(const snug_call *call, uint32_t row, int32_t *lines);

#endif
