#include "backends/scalar/kernels/lines.h"

const int8_t *snug_scalar_find_lines(const snug_call *call, uint32_t row, int32_t *lines) {
    const snug_window *w = &((const snug_scalar_window_params *)call->params)->window;
    snug_rows input;
    snug_operand_rows(call, SNUG_SCALAR_INPUT, (uint32_t)w->in_width * w->in_channels, &input);
    snug_window_origin origin = snug_window_at(w, row);
    uint32_t slot = 0;
    bool placed = false;
    int32_t y = origin.top;
    for (const int32_t *end = lines + w->filter_height; lines != end; lines++, y += w->dilation_y) {
        if ((uint32_t)y >= w->in_height) {
            *lines = SNUG_SCALAR_NO_LINE;
        } else if (input.positions) {
            *lines = input.positions[origin.image_row + (uint32_t)y] * SNUG_POOL_UNIT;
        } else { /* a ring's slots are counted on, since the core may have no division */
            slot = placed ? slot + w->dilation_y : origin.image_row + (uint32_t)y;
            if (input.ring_rows && slot >= input.ring_rows) slot %= input.ring_rows;
            placed = true;
            *lines = (int32_t)(slot * input.row_bytes);
        }
    }
    return (const int8_t *)(input.positions ? input.pool : input.data);
}
