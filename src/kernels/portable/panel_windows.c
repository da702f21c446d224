#include "kernels/portable/panel_windows.h"

#include <string.h>

static const snug_panel_window_params *sweep_params(const snug_sweep *sweep) { return sweep->call->params; }

static uint32_t swept_pixel_bytes(const snug_sweep *sweep) {
    return sweep->panel.params->channels * sweep->loops->value_bytes;
}

static uint32_t swept_row_bytes(const snug_sweep *sweep) {
    return sweep_params(sweep)->window.out_width * swept_pixel_bytes(sweep);
}

void snug_open_sweep(const snug_call *call, const snug_panel_loops *loops, snug_sweep *sweep) {
    const snug_window *window = &((const snug_panel_window_params *)call->params)->window;
    snug_open_panel(call, loops->value_bytes, &sweep->panel);
    sweep->call = call;
    sweep->loops = loops;
    snug_operand_rows(call, SNUG_PANEL_INPUT, window->in_width * loops->value_bytes * window->in_channels,
                      &sweep->input);
    sweep->output = snug_first_row(call, SNUG_PANEL_OUTPUT, swept_row_bytes(sweep));
}

void snug_close_sweep(const snug_sweep *sweep) {
    snug_close_panels(sweep->loops, &sweep->panel, sweep->output, snug_row_count(sweep->call) * swept_row_bytes(sweep));
}

/* Gathered vectors that wait to be multiplied, and where the first one's outputs go. */
typedef struct window_batch {
    uint32_t held;
    uint8_t *output;
} window_batch;

static void multiply_window_batch(snug_sweep *sweep, window_batch *batch) {
    snug_panel *panel = &sweep->panel;
    if (!batch->held) return;
    panel->input_step = panel->rows.depth * sweep->loops->value_bytes;
    sweep->loops->multiply(panel, panel->work + panel->params->vectors_at, batch->output, batch->held);
    batch->held = 0;
}

/* Adds the windows of `count` pixels, of which the same taps lie inside the image. */
static void gather_windows(const snug_sweep *sweep, window_batch *batch, const snug_taps *rows,
                           const snug_taps *columns, uint32_t count) {
    const snug_panel *panel = &sweep->panel;
    uint32_t tap_bytes = sweep_params(sweep)->window.in_channels * sweep->loops->value_bytes;
    uint32_t together = sweep->x.dilation == 1 ? columns->count : 1;
    snug_strides strides = {together * tap_bytes, sweep->x.stride * tap_bytes,
                            panel->rows.depth * sweep->loops->value_bytes};
    uint8_t *to = panel->work + panel->params->vectors_at + (size_t)batch->held * strides.to_step;
    batch->held += count;
    if (rows->count < sweep->y.taps || columns->count < sweep->x.taps)
        memset(to, panel->params->product.input_zero, (size_t)count * strides.to_step);
    for (uint32_t y = 0; y < rows->count; y++) {
        const uint8_t *line = snug_row(&sweep->input, rows->first + y * sweep->y.dilation);
        for (uint32_t x = 0; x < columns->count; x += together)
            sweep->loops->copy(to + (size_t)((rows->tap + y) * sweep->x.taps + columns->tap + x) * tap_bytes,
                               line + (size_t)(columns->first + x * sweep->x.dilation) * tap_bytes, count, &strides);
    }
}

static void sweep_row(snug_sweep *sweep, window_batch *batch, const snug_taps *rows, uint8_t *output) {
    const snug_panel_window_params *params = sweep_params(sweep);
    const snug_sweep_axis *x = &sweep->x;
    snug_panel *panel = &sweep->panel;
    int32_t left = x->start, last_clear = params->window.in_width - 1 - (x->taps - 1) * x->dilation;
    uint32_t pixels = (params->window.out_width + x->period - 1u - x->first) / x->period;
    for (uint32_t count; pixels; pixels -= count) {
        snug_taps columns = snug_clip_taps(left, params->window.in_width, x->taps, x->dilation);
        bool clear = columns.count == x->taps;
        count = clear ? (uint32_t)snug_min((int32_t)pixels, (last_clear - left) / x->stride + 1) : 1;
        if (clear && count > 1 && x->dilation == 1 && sweep->y.taps == 1 && rows->count) {
            /* These windows are vectors already. */
            uint32_t tap_bytes = params->window.in_channels * sweep->loops->value_bytes;
            panel->input_step = x->stride * tap_bytes;
            sweep->loops->multiply(panel,
                                   (uint8_t *)snug_row(&sweep->input, rows->first) + (size_t)columns.first * tap_bytes,
                                   output, count);
        } else {
            if (batch->held && (size_t)(output - batch->output) != (size_t)batch->held * panel->output_step)
                multiply_window_batch(sweep, batch);
            if (!batch->held) batch->output = output;
            if (count > params->batch - batch->held) count = params->batch - batch->held;
            gather_windows(sweep, batch, rows, &columns, count);
            if (batch->held == params->batch) multiply_window_batch(sweep, batch);
        }
        if (count == pixels) return;
        left += (int32_t)(count * x->stride);
        output += (size_t)count * panel->output_step;
    }
}

void snug_sweep_panel(snug_sweep *sweep) {
    const snug_window *window = &sweep_params(sweep)->window;
    const snug_sweep_axis *y = &sweep->y;
    uint32_t pixel_bytes = swept_pixel_bytes(sweep);
    uint32_t at = sweep->x.first * pixel_bytes + sweep->panel.first * sweep->loops->value_bytes;
    /* A signal has one pixel to a row, and its batches span rows. */
    sweep->panel.output_step = (window->out_width == 1 ? y->period : sweep->x.period) * pixel_bytes;
    window_batch batch = {0, NULL};
    for (uint32_t row = sweep->call->first_row; row < sweep->call->end_row; row++, at += swept_row_bytes(sweep)) {
        uint32_t position = row % window->out_height;
        if (position % y->period != y->first) continue;
        snug_taps rows = snug_clip_taps(y->start + (int32_t)(position / y->period * y->stride), window->in_height,
                                        y->taps, y->dilation);
        rows.first += row / window->out_height * window->in_height;
        sweep_row(sweep, &batch, &rows, sweep->output + at);
    }
    multiply_window_batch(sweep, &batch);
}
