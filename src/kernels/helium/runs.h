/* Which of a window's taps fall inside its input. */
#ifndef SNUG_KERNELS_HELIUM_RUNS_H
#define SNUG_KERNELS_HELIUM_RUNS_H

#include "kernels/fixed.h"
#include "kernels/window.h"

/* Taps [first, end) along one axis; possibly none. */
typedef struct snug_helium_taps {
    int32_t first, end;
} snug_helium_taps;

static inline snug_helium_taps snug_helium_taps_inside(int32_t start, int32_t taps, int32_t dilation, int32_t size) {
    snug_helium_taps inside = {0, taps};
    if (start + (taps - 1) * dilation >= size) inside.end = snug_max((size - start + dilation - 1) / dilation, 0);
    if (start < 0) inside.first = snug_min((dilation - 1 - start) / dilation, inside.end);
    return inside;
}

static inline snug_helium_taps snug_helium_rows_inside(const snug_window *window, snug_window_origin origin) {
    return snug_helium_taps_inside(origin.top, window->filter_height, window->dilation_y, window->in_height);
}

/* Neighbouring output pixels with the same columns inside: one that meets padding, or all that do not. */
typedef struct snug_helium_run {
    int32_t left; /* the first pixel's first input column */
    int32_t pixels;
    snug_helium_taps columns;
} snug_helium_run;

static inline snug_helium_run snug_helium_run_at(const snug_window *window, int32_t x) {
    int32_t left = x * window->stride_x - window->pad_left;
    int32_t room = window->in_width - 1 - (window->filter_width - 1) * window->dilation_x - left;
    if (left >= 0 && room >= 0)
        return (snug_helium_run){
            left, snug_min(room / window->stride_x + 1, window->out_width - x), {0, window->filter_width}};
    return (snug_helium_run){left, 1,
                             snug_helium_taps_inside(left, window->filter_width, window->dilation_x, window->in_width)};
}

#endif
