/* Slides a panel over an image, gathering a batch of windows at a time into vectors. */
#ifndef SNUG_KERNELS_PORTABLE_PANEL_WINDOWS_H
#define SNUG_KERNELS_PORTABLE_PANEL_WINDOWS_H

#include "kernels/portable/panel.h"
#include "kernels/window.h"

typedef struct snug_panel_window_params {
    snug_panel_params panel;
    snug_window window;
    uint32_t batch;     /* the windows that scratch holds */
    uint16_t in_strips; /* see panel_strips.h */
    uint16_t reorders;  /* filters are put in the strips' order as they are staged */
} snug_panel_window_params;

/* The outputs `first`, `first + period` and so on. The window of the nth starts at input `start + n * stride`. */
typedef struct snug_sweep_axis {
    uint16_t taps, dilation, stride, period;
    uint32_t first; /* below the period */
    int32_t start;
} snug_sweep_axis;

typedef struct snug_sweep {
    snug_panel panel;
    const snug_call *call;
    const snug_panel_loops *loops;
    snug_rows input;
    uint8_t *output; /* of the call */
    snug_sweep_axis y, x;
} snug_sweep;

/* Fills all but the axes and the panel's place and filters. */
void snug_open_sweep(const snug_call *call, const snug_panel_loops *loops, snug_sweep *sweep);

/* Makes a prepared panel's channels of those pixels of the call that are on both axes. */
void snug_sweep_panel(snug_sweep *sweep);

void snug_close_sweep(const snug_sweep *sweep);

#endif
