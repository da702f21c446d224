#include "backends/helium/kernels/real_panels.h"

#include "backends/helium/kernels/panels.h"

#if SNUG_HAVE_HELIUM
#include "backends/helium/kernels/f32_scalar_loops.h"
#include "backends/helium/kernels/panel_loops.h"
#include "kernels/portable/panel_layers.h"
#include "kernels/portable/panel_matrices.h"
#include "kernels/portable/panel_phases.h"
#include "kernels/portable/real_panel.h"

#ifndef SNUG_HELIUM_FLOATS
static void snug_helium_widen_halves(float *to, const void *from, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) to[i] = snug_half_to_float(((const uint16_t *)from)[i]);
}

static void snug_helium_half_dots(float *sums, const void *const *filters, const float *values, uint32_t depth) {
    for (uint32_t lane = 0; lane < SNUG_LANES; lane++) {
        sums[lane] = 0;
        for (uint32_t i = 0; i < depth; i++)
            sums[lane] += values[i] * snug_half_to_float(((const uint16_t *)filters[lane])[i]);
    }
}
#endif

static void widen_helium_real_panel(const snug_panel *panel) {
    if (panel->params->form == SNUG_FILTER_HALVED)
        snug_helium_widen_halves((void *)panel->work, panel->rows.filters, panel->rows.count * panel->rows.depth);
}

static void multiply_helium_real_panel(const snug_panel *panel, const void *input, void *output, uint32_t count) {
    const snug_product_params *product = &panel->params->product;
    bool halved = panel->params->form == SNUG_FILTER_HALVED;
    snug_real_lanes lanes;
    snug_helium_f32_job job = {halved ? panel->work : panel->rows.filters,
                               panel->rows.step << halved,
                               panel->rows.depth,
                               0,
                               panel->input_step,
                               panel->output_step,
                               product->real_min,
                               product->real_max,
                               lanes.biases};
    for (uint32_t row = 0; row < panel->rows.count; row += SNUG_LANES) {
        snug_find_real_lanes(panel, row, &lanes);
        job.channels = lanes.count;
        snug_helium_multiply_f32(input, (float *)output + row, count, &job);
        job.filters += lanes.count * job.filter_step / sizeof(float);
    }
}

static const snug_panel_loops helium_real_loops = {widen_helium_real_panel, multiply_helium_real_panel, NULL,
                                                   snug_helium_copy_pieces, sizeof(float)};

snug_status snug_helium_panel_pointwise_f32(const snug_call *call) {
    return snug_pointwise_by_panels(call, &helium_real_loops);
}
snug_status snug_helium_panel_conv_f32(const snug_call *call) {
    return snug_convolve_by_panels(call, &helium_real_loops);
}
snug_status snug_helium_panel_transposed_f32(const snug_call *call) {
    return snug_transposed_by_panels(call, &helium_real_loops);
}
snug_status snug_helium_panel_matmul_f32(const snug_call *call) {
    return snug_matmul_by_panels(call, &helium_real_loops);
}

static void multiply_helium_half_vector(const snug_panel *panel, const void *input, void *output, uint32_t count) {
    (void)count;
    for (uint32_t row = 0; row < panel->rows.count; row += SNUG_LANES) {
        snug_real_lanes lanes;
        snug_find_real_lanes(panel, row, &lanes);
        float sums[SNUG_LANES];
        snug_helium_half_dots(sums, lanes.filters, input, panel->rows.depth);
        snug_store_real_lanes(panel, &lanes, sums, (float *)output + row);
    }
}

snug_status snug_helium_panel_vector_f16(const snug_call *call) {
    static const snug_panel_loops loops = {NULL, multiply_helium_half_vector, NULL, NULL, sizeof(float)};
    return snug_pointwise_by_panels(call, &loops);
}
#endif
