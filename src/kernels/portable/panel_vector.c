#include "kernels/portable/panel_vector.h"

#include "kernels/portable/decode.h"
#include <string.h>

void snug_finish_panel_sums(const snug_panel *panel, const int32_t *sums, int8_t *output) {
    const snug_product_params *product = &panel->params->product;
    for (uint32_t channel = panel->first, end = channel + panel->rows.count; channel < end; channel++) {
        int32_t sum = snug_wrapping_add(*sums++, panel->bias ? ((const int32_t *)panel->bias)[channel] : 0);
        int32_t scaled = snug_rescale(sum, snug_channel_multiplier(&product->scales, panel->scales, channel));
        *output++ = (int8_t)snug_clamp(snug_wrapping_add(scaled, product->output_zero), product->min, product->max);
    }
}

/* `at` is the first weight of the panel's first filter that meets these values. */
static void sum_decoded_panel(const snug_call *call, snug_row_sums *sum, const snug_panel *panel, uint32_t at,
                              const int8_t *values, int32_t *sums) {
    const snug_panel_params *params = panel->params;
    uint8_t *staged = panel->work + params->staged_at;
    for (uint32_t done = 0; done < panel->rows.depth; done += SNUG_VECTOR_STRETCH) {
        uint32_t left = panel->rows.depth - done, length = left < SNUG_VECTOR_STRETCH ? left : SNUG_VECTOR_STRETCH;
        for (uint32_t row = 0; row < panel->rows.count; row++)
            snug_decode(call, SNUG_PANEL_FILTER, at + row * params->depth + done, 1, length,
                        staged + (size_t)row * length);
        sum(sums, &(snug_filter_rows){staged, length, length, panel->rows.count}, values + done,
            params->product.input_zero);
    }
}

/* What the filter's zero point adds to every sum. */
static int32_t filter_zero_share(const snug_product_params *product, const int8_t *values, uint32_t count) {
    uint32_t total = 0;
    for (uint32_t i = 0; product->filter_zero && i < count; i++) total += (uint32_t)(values[i] - product->input_zero);
    return (int32_t)(total * (uint32_t)-product->filter_zero);
}

snug_status snug_vector_by_panels(const snug_call *call, const snug_vector_loops *loops) {
    const snug_panel_params *params = call->params;
    uint32_t row_values = ((const snug_panel_vector_params *)call->params)->row_values;
    uint32_t skipped = call->first_row * row_values, halved = params->form == SNUG_FILTER_HALVED;
    const int8_t *values = snug_first_row(call, SNUG_PANEL_INPUT, row_values);
    int32_t *carry =
        snug_operand(call, SNUG_PANEL_FILTER + 1 + (params->form == SNUG_FILTER_DECODED ? SNUG_ENCODED_INDICES : 0));
    snug_panel panel;
    snug_open_panel(call, 1, &panel);
    panel.rows.depth = snug_row_count(call) * row_values;
    int32_t share = filter_zero_share(&params->product, values, panel.rows.depth);
    for (bool more = snug_place_panel(&panel, 0); more; more = snug_next_panel(&panel)) {
        int32_t *sums = carry ? carry + panel.first : (int32_t *)(void *)panel.work;
        uint32_t at = panel.first * params->depth + skipped;
        if (!skipped) memset(sums, 0, params->panel_channels * sizeof *sums);
        for (uint32_t row = 0; share && row < panel.rows.count; row++) sums[row] = snug_wrapping_add(sums[row], share);
        if (params->form == SNUG_FILTER_DECODED) {
            sum_decoded_panel(call, loops->sum_plain, &panel, at, values, sums);
        } else {
            panel.rows.filters = (const uint8_t *)snug_operand(call, SNUG_PANEL_FILTER) + (at >> halved);
            (halved ? loops->sum_halved : loops->sum_plain)(sums, &panel.rows, values, params->product.input_zero);
        }
        if (skipped + panel.rows.depth == params->depth)
            loops->finish(&panel, sums, (int8_t *)snug_operand(call, SNUG_PANEL_OUTPUT) + panel.first);
    }
    return SNUG_OK;
}
