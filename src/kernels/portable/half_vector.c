#include "kernels/portable/half_vector.h"

#include "kernels/portable/panel_vector.h"
#include "kernels/portable/real_panel.h"

snug_status snug_half_vector_with(const snug_call *call, snug_half_dots *dots) {
    const snug_panel_vector_params *params = call->params;
    const size_t row_values = params->row_values, skipped = call->first_row * row_values;
    const float *values = snug_first_row(call, SNUG_PANEL_INPUT, params->row_values * (uint32_t)sizeof(float));
    float *carry = snug_operand(call, SNUG_PANEL_FILTER + 1), *output = snug_operand(call, SNUG_PANEL_OUTPUT);
    snug_panel panel;
    snug_open_panel(call, sizeof(float), &panel);
    panel.first = 0;
    panel.rows.count = params->panel.channels;
    panel.rows.filters = (const uint16_t *)snug_operand(call, SNUG_PANEL_FILTER) + skipped;
    for (uint32_t first = 0; first < panel.rows.count; first += SNUG_LANES) {
        snug_real_lanes lanes;
        snug_find_real_lanes(&panel, first, &lanes);
        float sums[SNUG_LANES] = {0}, parts[SNUG_LANES];
        if (skipped) memcpy(sums, carry + first, sizeof sums);
        for (size_t row = 0; row < snug_row_count(call); row++) {
            dots(parts, lanes.filters, values + row * row_values, params->row_values);
            for (uint32_t lane = 0; lane < SNUG_LANES; lane++) {
                sums[lane] += parts[lane];
                lanes.filters[lane] = (const uint16_t *)lanes.filters[lane] + row_values;
            }
        }
        if (call->end_row * row_values < params->panel.depth)
            memcpy(carry + first, sums, sizeof sums);
        else
            snug_store_real_lanes(&panel, &lanes, sums, output + first);
    }
    return SNUG_OK;
}
