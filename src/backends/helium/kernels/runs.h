/* Where a window's taps fall in its input. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_RUNS_H
#define SNUG_BACKENDS_HELIUM_KERNELS_RUNS_H

#include "kernels/call.h"
#include "kernels/fixed.h"
#include "kernels/window.h"

/* The input rows, numbered through the batch, that an output row reads. */
static inline snug_taps snug_helium_rows_inside(const snug_window *window, uint32_t row) {
    snug_window_origin origin = snug_window_at(window, row);
    snug_taps rows = snug_clip_taps(origin.top, window->in_height, window->filter_height, window->dilation_y);
    rows.first += origin.image_row;
    return rows;
}

/* How many rows from this one on lie end to end; at least 1. */
static inline uint32_t snug_helium_adjoining_rows(const snug_rows *rows, uint32_t row) {
    if (rows->positions) return 1;
    return rows->ring_rows ? rows->ring_rows - row % rows->ring_rows : INT32_MAX;
}

/* The input columns that output pixel x reads. */
static inline snug_taps snug_helium_columns_inside(const snug_window *window, int32_t x) {
    return snug_clip_taps(x * window->stride_x - window->pad_left, window->in_width, window->filter_width,
                          window->dilation_x);
}

/* The run of output pixels from x on that meet no padding at either side; possibly none. */
static inline uint32_t snug_helium_clear_pixels(const snug_window *window, int32_t x) {
    int32_t left = x * window->stride_x - window->pad_left;
    int32_t room = window->in_width - 1 - (window->filter_width - 1) * window->dilation_x - left;
    return left < 0 || room < 0 ? 0 : (uint32_t)snug_min(room / window->stride_x + 1, window->out_width - x);
}

#endif
