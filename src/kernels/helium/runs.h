/* Cuts a row of output into runs whose windows meet padding in the same way. */
#ifndef SNUG_KERNELS_HELIUM_RUNS_H
#define SNUG_KERNELS_HELIUM_RUNS_H

#include "kernels/fixed.h"
#include "kernels/window.h"

/* The input rows, numbered through the batch, that an output row reads. */
static inline snug_taps snug_helium_rows_inside(const snug_window *window, uint32_t row) {
    snug_window_origin origin = snug_window_at(window, row);
    snug_taps rows = snug_clip_taps(origin.top, window->in_height, window->filter_height, window->dilation_y);
    rows.first += origin.image_row;
    return rows;
}

/* One pixel that meets padding, or all the neighbours that do not. */
typedef struct snug_helium_run {
    uint32_t pixels;
    snug_taps columns; /* the first pixel's */
} snug_helium_run;

static inline snug_helium_run snug_helium_run_at(const snug_window *window, int32_t x) {
    int32_t left = x * window->stride_x - window->pad_left;
    int32_t room = window->in_width - 1 - (window->filter_width - 1) * window->dilation_x - left;
    if (left < 0 || room < 0)
        return (snug_helium_run){1, snug_clip_taps(left, window->in_width, window->filter_width, window->dilation_x)};
    return (snug_helium_run){(uint32_t)snug_min(room / window->stride_x + 1, window->out_width - x),
                             {(uint32_t)left, 0, window->filter_width}};
}

#endif
