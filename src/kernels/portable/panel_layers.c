#include "kernels/portable/panel_layers.h"

#include "kernels/portable/decode.h"
#include "kernels/portable/panel_strips.h"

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

/* Stages the filters by column, row and channel. */
static void fetch_reordered_panel(const snug_call *call, const snug_panel_loops *loops, snug_panel *panel) {
    const snug_panel_window_params *params = call->params;
    const snug_window *window = &params->window;
    const uint32_t step = panel->rows.step, taps = (uint32_t)window->filter_height * window->filter_width;
    snug_strides strides = {step / taps, step, step};
    uint8_t *to = panel->work + params->panel.staged_at;
    panel->rows.filters = to;
    const uint8_t *filter = snug_operand(call, SNUG_PANEL_FILTER);
    for (uint32_t x = 0; x < window->filter_width; x++) {
        for (uint32_t tap = x; tap < taps; tap += window->filter_width, to += strides.bytes) {
            if (params->panel.form != SNUG_FILTER_DECODED) {
                loops->copy(to, filter + (size_t)panel->first * step + (size_t)tap * strides.bytes, panel->rows.count,
                            &strides);
                continue;
            }
            for (uint32_t row = 0; row < panel->rows.count; row++)
                snug_decode(call, SNUG_PANEL_FILTER, ((panel->first + row) * taps + tap) * window->in_channels, 1,
                            window->in_channels, to + (size_t)row * step);
        }
    }
    snug_prepare_panel(loops, panel);
}

static void convolve_panel_strips(snug_sweep *sweep) {
    const snug_panel_window_params *params = sweep->call->params;
    const uint32_t width = params->window.out_width;
    snug_panel *panel = &sweep->panel;
    for (uint32_t done = 0, count; done < snug_row_count(sweep->call) * width; done += count) {
        count = snug_gather_strip(sweep, sweep->call->first_row + done / width, done % width);
        uint8_t *output = sweep->output + (size_t)done * panel->output_step;
        for (bool more = snug_place_panel(panel, 0); more; more = snug_next_panel(panel)) {
            (params->reorders ? fetch_reordered_panel : fetch_panel)(sweep->call, sweep->loops, panel);
            sweep->loops->multiply(panel, panel->work + params->panel.vectors_at,
                                   output + (size_t)panel->first * sweep->loops->value_bytes, count);
        }
    }
}

static void convolve_panel_windows(snug_sweep *sweep, const snug_window *window) {
    sweep->y = (snug_sweep_axis){window->filter_height, window->dilation_y, window->stride_y, 1, 0, -window->pad_top};
    sweep->x = (snug_sweep_axis){window->filter_width, window->dilation_x, window->stride_x, 1, 0, -window->pad_left};
    for (bool more = snug_place_panel(&sweep->panel, 0); more; more = snug_next_panel(&sweep->panel)) {
        fetch_panel(sweep->call, sweep->loops, &sweep->panel);
        snug_sweep_panel(sweep);
    }
}

snug_status snug_convolve_by_panels(const snug_call *call, const snug_panel_loops *loops) {
    const snug_panel_window_params *params = call->params;
    snug_sweep sweep;
    snug_open_sweep(call, loops, &sweep);
    if (params->in_strips)
        convolve_panel_strips(&sweep);
    else
        convolve_panel_windows(&sweep, &params->window);
    snug_close_sweep(&sweep);
    return SNUG_OK;
}
