/* Convolutions and dense layers by panels, with filters in any form. */
#ifndef SNUG_KERNELS_PORTABLE_PANEL_LAYERS_H
#define SNUG_KERNELS_PORTABLE_PANEL_LAYERS_H

#include "kernels/portable/panel_windows.h"

typedef struct snug_panel_vectors_params {
    snug_panel_params panel;
    uint32_t row_vectors;
} snug_panel_vectors_params;

/* Whole vectors, read row for row: a dense layer or a pointwise convolution. */
snug_status snug_pointwise_by_panels(const snug_call *call, const snug_panel_loops *loops);

/* Takes a snug_panel_window_params. */
snug_status snug_convolve_by_panels(const snug_call *call, const snug_panel_loops *loops);

#endif
