#include "kernels/portable/panel_strips.h"

#include <string.h>

uint32_t snug_gather_strip(snug_sweep *sweep, uint32_t row, uint32_t x) {
    const snug_panel_window_params *params = sweep->call->params;
    const snug_window *w = &params->window;
    snug_window_origin origin = snug_window_at(w, row);
    int32_t count = (int32_t)params->batch, height = w->filter_height, width = 1;
    bool is_signal = snug_is_signal(w);
    if (is_signal) {
        count = snug_min(
            count, snug_min((int32_t)(sweep->call->end_row - row), w->out_height - (int32_t)(row % w->out_height)));
        height += (count - 1) * w->stride_y;
    } else {
        count = snug_min(count, w->out_width - (int32_t)x);
        width = (count - 1) * w->stride_x + w->filter_width;
    }
    snug_taps rows = snug_clip_taps(origin.top, w->in_height, height, w->dilation_y);
    snug_taps columns = snug_clip_taps((int32_t)(x * w->stride_x) - w->pad_left, w->in_width, width, 1);
    uint32_t tap_bytes = w->in_channels * sweep->loops->value_bytes;
    snug_strides strides = {tap_bytes, tap_bytes, (uint32_t)height * tap_bytes};
    uint8_t *strip = sweep->panel.work + params->panel.vectors_at;
    if (rows.count * columns.count < (uint32_t)(height * width))
        memset(strip, params->panel.product.input_zero, (size_t)width * strides.to_step);
    strip += (size_t)columns.tap * strides.to_step + (size_t)rows.tap * tap_bytes;
    for (uint32_t y = 0; y < rows.count && columns.count; y++) {
        const uint8_t *line = snug_row(&sweep->input, origin.image_row + rows.first + y * w->dilation_y);
        sweep->loops->copy(strip + (size_t)y * tap_bytes, line + (size_t)columns.first * tap_bytes, columns.count,
                           &strides);
    }
    sweep->panel.input_step = is_signal ? w->stride_y * tap_bytes : w->stride_x * strides.to_step;
    return (uint32_t)count;
}
