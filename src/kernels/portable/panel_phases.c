#include "kernels/portable/panel_phases.h"

/* Stores the window of the outputs that start at `first`, and returns the filter tap that its first input meets. Each
 * later input meets the tap a stride lower. */
static uint32_t resolve_phase_axis(uint32_t first, uint16_t filter, uint16_t stride, uint16_t pad,
                                   snug_sweep_axis *axis) {
    uint32_t lowest = (first + pad) % stride, later_taps = (filter - 1u - lowest) / stride;
    *axis = (snug_sweep_axis){
        (uint16_t)(later_taps + 1), 1, 1, stride, first, (int32_t)((first + pad) / stride) - (int32_t)later_taps};
    return lowest + later_taps * stride;
}

/* A phase of one tap is used where it lies. */
static void fetch_phase_panel(snug_sweep *sweep, const uint8_t *filter, uint32_t tap_y, uint32_t tap_x) {
    const snug_window *window = &((const snug_panel_window_params *)sweep->call->params)->window;
    snug_panel *panel = &sweep->panel;
    uint32_t taps = (uint32_t)sweep->y.taps * sweep->x.taps,
             tap_bytes = window->in_channels * sweep->loops->value_bytes;
    snug_strides strides = {tap_bytes, panel->params->depth * sweep->loops->value_bytes, taps * tap_bytes};
    filter += (size_t)panel->first * strides.from_step;
    panel->rows.depth = taps * window->in_channels;
    if (taps == 1) {
        panel->rows.filters = filter + (size_t)(tap_y * window->filter_width + tap_x) * tap_bytes;
        panel->rows.step = strides.from_step;
        return;
    }
    uint8_t *to = panel->work + panel->params->staged_at;
    panel->rows.filters = to;
    panel->rows.step = strides.to_step;
    for (uint32_t y = 0; y < sweep->y.taps; y++) {
        for (uint32_t x = 0; x < sweep->x.taps; x++, to += tap_bytes) {
            size_t tap = (tap_y - y * window->stride_y) * window->filter_width + tap_x - x * window->stride_x;
            sweep->loops->copy(to, filter + tap * tap_bytes, panel->rows.count, &strides);
        }
    }
}

static bool call_has_phase(const snug_call *call, const snug_window *window, uint32_t y) {
    for (uint32_t row = call->first_row; row < call->end_row; row++)
        if (row % window->out_height % window->stride_y == y) return true;
    return false;
}

snug_status snug_transposed_by_panels(const snug_call *call, const snug_panel_loops *loops) {
    const snug_window *window = &((const snug_panel_window_params *)call->params)->window;
    snug_sweep sweep;
    snug_open_sweep(call, loops, &sweep);
    for (uint32_t y = 0; y < window->stride_y; y++) {
        if (!call_has_phase(call, window, y)) continue;
        uint32_t tap_y = resolve_phase_axis(y, window->filter_height, window->stride_y, window->pad_top, &sweep.y);
        for (uint32_t x = 0; x < window->stride_x && x < window->out_width; x++) {
            uint32_t tap_x = resolve_phase_axis(x, window->filter_width, window->stride_x, window->pad_left, &sweep.x);
            for (bool more = snug_place_panel(&sweep.panel, 0); more; more = snug_next_panel(&sweep.panel)) {
                fetch_phase_panel(&sweep, snug_operand(call, SNUG_PANEL_FILTER), tap_y, tap_x);
                snug_prepare_panel(loops, &sweep.panel);
                snug_sweep_panel(&sweep);
            }
        }
    }
    snug_close_sweep(&sweep);
    return SNUG_OK;
}
