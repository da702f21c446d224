/* What every back end's loops for float panels share. */
#ifndef SNUG_KERNELS_PORTABLE_REAL_PANEL_H
#define SNUG_KERNELS_PORTABLE_REAL_PANEL_H

#include "kernels/half.h"
#include "kernels/portable/panel.h"

/* The filters of up to SNUG_LANES channels of a panel. Spare lanes repeat the last. */
typedef struct snug_real_lanes {
    const void *filters[SNUG_LANES];
    float biases[SNUG_LANES];
    uint32_t count;
} snug_real_lanes;

static inline void snug_find_real_lanes(const snug_panel *panel, uint32_t first_row, snug_real_lanes *lanes) {
    uint32_t left = panel->rows.count - first_row;
    lanes->count = left < SNUG_LANES ? left : SNUG_LANES;
    for (uint32_t lane = 0; lane < SNUG_LANES; lane++) {
        size_t row = first_row + (lane < left ? lane : left - 1), channel = panel->first + row;
        lanes->filters[lane] = (const uint8_t *)panel->rows.filters + row * panel->rows.step;
        lanes->biases[lane] = !panel->bias ? 0
                              : panel->params->product.bias_bytes == sizeof(float)
                                  ? ((const float *)panel->bias)[channel]
                                  : snug_half_to_float(((const uint16_t *)panel->bias)[channel]);
    }
}

static inline void snug_store_real_lanes(const snug_panel *panel, const snug_real_lanes *lanes, const float *sums,
                                         float *output) {
    const float min = panel->params->product.real_min, max = panel->params->product.real_max;
    for (uint32_t lane = 0; lane < lanes->count; lane++)
        output[lane] = snug_clamp_real(sums[lane] + lanes->biases[lane], min, max);
}

#endif
