#include "backends/arm_dsp/kernels/real_panels.h"

#include "backends/arm_dsp/kernels/panels.h"

#if SNUG_HAVE_ARM_DSP
#include "kernels/portable/half_vector.h"
#include "kernels/portable/panel_layers.h"
#include "kernels/portable/panel_matrices.h"
#include "kernels/portable/panel_phases.h"
#include "kernels/portable/real_panel.h"

SNUG_DSP_INLINE float real_panel_weight(bool halved, const void *filter, uint32_t at) {
    if (!halved) return ((const float *)filter)[at];
    uint32_t half = ((const uint16_t *)filter)[at];
#if defined(__ARM_FP) && (__ARM_FP & 4) && __ARM_ARCH_PROFILE == 'M'
    float weight;
    __asm__("vcvtb.f32.f16 %0, %1" : "=t"(weight) : "t"(half));
    return weight;
#else
    return snug_half_to_float((uint16_t)half);
#endif
}

/* Four filters by two vectors, or by one. Each sum is taken in the portable kernels' order. */
SNUG_DSP_INLINE void sum_real_tile(bool halved, bool pair, const void *const *filters, const float *x, const float *y,
                                   uint32_t depth, float *sums) {
    float a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0, h = 0;
    for (uint32_t i = 0; i < depth; i++) {
        float w0 = real_panel_weight(halved, filters[0], i), w1 = real_panel_weight(halved, filters[1], i);
        float w2 = real_panel_weight(halved, filters[2], i), w3 = real_panel_weight(halved, filters[3], i);
        a += x[i] * w0, b += x[i] * w1, c += x[i] * w2, d += x[i] * w3;
        if (pair) e += y[i] * w0, f += y[i] * w1, g += y[i] * w2, h += y[i] * w3;
    }
    sums[0] = a, sums[1] = b, sums[2] = c, sums[3] = d;
    if (pair) sums[4] = e, sums[5] = f, sums[6] = g, sums[7] = h;
}

SNUG_DSP_APART void dsp_half_dots(float *sums, const void *const *filters, const float *values, uint32_t depth) {
    sum_real_tile(true, false, filters, values, values, depth, sums);
}

SNUG_DSP_APART void sum_real_vectors(const snug_panel *panel, const snug_real_lanes *lanes, const float *x, bool pair,
                                     float *sums) {
    const float *y = x + (pair ? panel->input_step / sizeof *x : 0);
    if (panel->params->form != SNUG_FILTER_HALVED)
        sum_real_tile(false, true, lanes->filters, x, y, panel->rows.depth, sums);
    else if (pair)
        sum_real_tile(true, true, lanes->filters, x, y, panel->rows.depth, sums);
    else
        dsp_half_dots(sums, lanes->filters, x, panel->rows.depth);
}

static void multiply_dsp_real_panel(const snug_panel *panel, const void *input, void *output, uint32_t count) {
    for (uint32_t row = 0; row < panel->rows.count; row += SNUG_LANES) {
        snug_real_lanes lanes;
        snug_find_real_lanes(panel, row, &lanes);
        float sums[2 * SNUG_LANES];
        for (uint32_t i = 0; i < count; i++) {
            if (i % 2 == 0)
                sum_real_vectors(panel, &lanes, (const float *)input + i * panel->input_step / sizeof(float),
                                 i + 1 < count, sums);
            snug_store_real_lanes(panel, &lanes, sums + i % 2 * SNUG_LANES,
                                  (float *)output + i * panel->output_step / sizeof(float) + row);
        }
    }
}

static const snug_panel_loops dsp_real_loops = {NULL, multiply_dsp_real_panel, NULL, snug_dsp_copy_pieces,
                                                sizeof(float)};

snug_status snug_arm_dsp_panel_pointwise_f32(const snug_call *call) {
    return snug_pointwise_by_panels(call, &dsp_real_loops);
}
snug_status snug_arm_dsp_panel_conv_f32(const snug_call *call) {
    return snug_convolve_by_panels(call, &dsp_real_loops);
}
snug_status snug_arm_dsp_panel_transposed_f32(const snug_call *call) {
    return snug_transposed_by_panels(call, &dsp_real_loops);
}
snug_status snug_arm_dsp_panel_matmul_f32(const snug_call *call) {
    return snug_matmul_by_panels(call, &dsp_real_loops);
}
snug_status snug_arm_dsp_panel_vector_f16(const snug_call *call) { return snug_half_vector_with(call, dsp_half_dots); }
#endif
