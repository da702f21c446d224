#include "kernels/portable/panel_layers.h"

#include "kernels/portable/decode.h"

static void fetch_panel(const snug_call *call, const snug_panel_loops *loops, snug_panel *panel) {
    const snug_panel_params *params = panel->params;
    if (params->form == SNUG_FILTER_DECODED) {
        uint8_t *staged = panel->work + params->staged_at;
        snug_decode(call, SNUG_PANEL_FILTER, panel->first * params->depth, 1, panel->rows.count * params->depth,
                    staged);
        panel->rows.filters = staged;
    } else {
        panel->rows.filters =
            (uint8_t *)snug_operand(call, SNUG_PANEL_FILTER) + (size_t)panel->first * panel->rows.step;
    }
    snug_prepare_panel(loops, panel);
}

snug_status snug_pointwise_by_panels(const snug_call *call, const snug_panel_loops *loops) {
    const snug_panel_vectors_params *params = call->params;
    snug_panel panel;
    snug_open_panel(call, loops->value_bytes, &panel);
    panel.input_step = params->panel.depth * loops->value_bytes;
    const void *input = snug_first_row(call, SNUG_PANEL_INPUT, params->row_vectors * panel.input_step);
    uint8_t *output = snug_first_row(call, SNUG_PANEL_OUTPUT, params->row_vectors * panel.output_step);
    uint32_t count = snug_row_count(call) * params->row_vectors;
    for (bool more = snug_place_panel(&panel, 0); more; more = snug_next_panel(&panel)) {
        fetch_panel(call, loops, &panel);
        loops->multiply(&panel, input, output + (size_t)panel.first * loops->value_bytes, count);
    }
    snug_close_panels(loops, &panel, output, count * panel.output_step);
    return SNUG_OK;
}

snug_status snug_convolve_by_panels(const snug_call *call, const snug_panel_loops *loops) {
    const snug_window *window = &((const snug_panel_window_params *)call->params)->window;
    snug_sweep sweep;
    snug_open_sweep(call, loops, &sweep);
    sweep.y = (snug_sweep_axis){window->filter_height, window->dilation_y, window->stride_y, 1, 0, -window->pad_top};
    sweep.x = (snug_sweep_axis){window->filter_width, window->dilation_x, window->stride_x, 1, 0, -window->pad_left};
    for (bool more = snug_place_panel(&sweep.panel, 0); more; more = snug_next_panel(&sweep.panel)) {
        fetch_panel(call, loops, &sweep.panel);
        snug_sweep_panel(&sweep);
    }
    snug_close_sweep(&sweep);
    return SNUG_OK;
}
