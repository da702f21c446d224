#include "backends/helium/kernels/real_panels.h"

#include "backends/helium/kernels/panels.h"

#if SNUG_HAVE_HELIUM
#include "backends/helium/kernels/f32_scalar_loops.h"
#include "backends/helium/kernels/panel_loops.h"
#include "kernels/portable/half_vector.h"
#include "kernels/portable/panel_layers.h"
#include "kernels/portable/panel_matrices.h"
#include "kernels/portable/panel_phases.h"
#include "kernels/portable/real_panel.h"

#ifndef SNUG_HELIUM_FLOATS
static void snug_helium_half_dots(float *sums, const void *const *filters, const float *values, uint32_t depth) {
    for (uint32_t lane = 0; lane < SNUG_LANES; lane++) {
        sums[lane] = 0;
        for (uint32_t i = 0; i < depth; i++)
            sums[lane] += values[i] * snug_half_to_float(((const uint16_t *)filters[lane])[i]);
    }
}
#endif

static void multiply_helium_half_lanes(const snug_panel *panel, const snug_real_lanes *lanes, const float *input,
                                       float *output, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        float sums[SNUG_LANES];
        snug_helium_half_dots(sums, lanes->filters, input + i * panel->input_step / sizeof(float), panel->rows.depth);
        snug_store_real_lanes(panel, lanes, sums, output + i * panel->output_step / sizeof(float));
    }
}

static void multiply_helium_real_panel(const snug_panel *panel, const void *input, void *output, uint32_t count) {
    const snug_product_params *product = &panel->params->product;
    for (uint32_t row = 0; row < panel->rows.count; row += SNUG_LANES) {
        snug_real_lanes lanes;
        snug_find_real_lanes(panel, row, &lanes);
        if (panel->params->form == SNUG_FILTER_HALVED) {
            multiply_helium_half_lanes(panel, &lanes, input, (float *)output + row, count);
            continue;
        }
        snug_helium_f32_job job = {lanes.filters[0],  panel->rows.step,  panel->rows.depth,
                                   lanes.count,       panel->input_step, panel->output_step,
                                   product->real_min, product->real_max, lanes.biases};
        snug_helium_multiply_f32(input, (float *)output + row, count, &job);
    }
}

static const snug_panel_loops helium_real_loops = {NULL, multiply_helium_real_panel, NULL, snug_helium_copy_pieces,
                                                   sizeof(float)};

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

snug_status snug_helium_panel_vector_f16(const snug_call *call) {
    return snug_half_vector_with(call, snug_helium_half_dots);
}
#endif
