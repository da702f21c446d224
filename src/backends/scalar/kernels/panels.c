#include "backends/scalar/kernels/panels.h"

#include "backends/scalar/kernels/dots.h"
#include "backends/scalar/kernels/sums.h"
#include "kernels/portable/panel_layers.h"
#include "kernels/portable/panel_matrices.h"
#include "kernels/portable/panel_phases.h"
#include "kernels/portable/panel_vector.h"

static inline int8_t *widened_nibbles(const snug_panel *panel) {
    return (int8_t *)panel->work + panel->rows.count * sizeof(snug_scalar_channel);
}

static void prepare_scalar_panel(const snug_panel *panel) {
    const int32_t *bias = panel->bias;
    snug_scalar_channel *channels = (void *)panel->work;
    int8_t *to = widened_nibbles(panel);
    for (uint32_t row = 0, channel = panel->first; row < panel->rows.count; row++, channel++) {
        snug_multiplier by = snug_channel_multiplier(&panel->params->product.scales, panel->scales, channel);
        channels[row] = snug_scalar_make_channel(bias ? bias[channel] : 0, by, row);
        if (panel->params->form != SNUG_FILTER_HALVED) continue;
        const int8_t *pairs = (const int8_t *)panel->rows.filters + (size_t)row * panel->rows.step;
        for (const int8_t *end = to + panel->rows.depth; to != end; to += 2) {
            int8_t pair = *pairs++;
            to[0] = (int8_t)snug_scalar_low_nibble(pair);
            to[1] = (int8_t)(pair >> 4);
        }
    }
}

/* What the filter's zero point adds to every sum. */
static uint32_t scalar_filter_zero_share(const snug_product_params *product, const int8_t *values, uint32_t count) {
    if (!product->filter_zero) return 0;
    int32_t total = 0;
    for (uint32_t i = 0; i < count; i++) total += product->input_zero - values[i];
    return snug_scalar_times((uint32_t)total, product->filter_zero);
}

SNUG_SCALAR_APART void finish_scalar_dots(const snug_scalar_dots *dots, const snug_scalar_channel *channel,
                                          uint32_t count, const snug_scalar_limits *limits, int8_t *output) {
    for (const uint32_t *sum = dots->sums, *end = sum + count; sum != end; sum++, channel++)
        output[channel->position] = snug_scalar_finish(*sum, channel, limits);
}

static void multiply_scalar_panel(const snug_panel *panel, const void *input, void *output, uint32_t count) {
    const snug_product_params *product = &panel->params->product;
    const snug_scalar_limits limits = {product->output_zero, product->min, product->max};
    const snug_scalar_channel *channels = (const void *)panel->work;
    const bool halved = panel->params->form == SNUG_FILTER_HALVED;
    const int8_t *filters = halved ? widened_nibbles(panel) : panel->rows.filters;
    const uint32_t depth = panel->rows.depth, step = halved ? depth : panel->rows.step;
    snug_scalar_dots dots;
    dots.input_zero = product->input_zero;
    for (size_t vector = 0; vector < count; vector++) {
        const int8_t *values = (const int8_t *)input + vector * panel->input_step;
        uint32_t share = scalar_filter_zero_share(product, values, depth);
        for (uint32_t row = 0; row < panel->rows.count; row += SNUG_SCALAR_DOTS) {
            uint32_t lanes = panel->rows.count - row < SNUG_SCALAR_DOTS ? panel->rows.count - row : SNUG_SCALAR_DOTS;
            if (!row || lanes < SNUG_SCALAR_DOTS) snug_scalar_aim_dots(&dots, lanes, step);
            dots.sums[0] = dots.sums[1] = dots.sums[2] = dots.sums[3] = share;
            snug_scalar_add_dots(&dots, values, filters + (size_t)row * step, depth);
            finish_scalar_dots(&dots, channels + row, lanes, &limits, (int8_t *)output + vector * panel->output_step);
        }
    }
}

static const snug_panel_loops scalar_panel_loops = {prepare_scalar_panel, multiply_scalar_panel, NULL, snug_copy_pieces,
                                                    sizeof(int8_t)};

snug_status snug_scalar_panel_pointwise_s8(const snug_call *call) {
    return snug_pointwise_by_panels(call, &scalar_panel_loops);
}
snug_status snug_scalar_panel_conv_s8(const snug_call *call) {
    return snug_convolve_by_panels(call, &scalar_panel_loops);
}
snug_status snug_scalar_panel_transposed_s8(const snug_call *call) {
    return snug_transposed_by_panels(call, &scalar_panel_loops);
}
snug_status snug_scalar_panel_matmul_s8(const snug_call *call) {
    return snug_matmul_by_panels(call, &scalar_panel_loops);
}

snug_status snug_scalar_panel_vector_s8(const snug_call *call) {
    static const snug_vector_loops loops = {snug_scalar_sum_rows, snug_scalar_sum_nibble_rows, snug_finish_panel_sums};
    return snug_vector_by_panels(call, &loops);
}
