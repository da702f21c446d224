#include "backends/scalar/kernels/pool.h"

#include "backends/scalar/kernels/rescale.h"

enum { SCALAR_POOL_OUTPUT, SCALAR_POOL_INPUT, SCALAR_POOL_CARRY };

SNUG_SCALAR_APART void keep_greatest_bytes(int8_t *output, const int8_t *first, const int8_t *second, uint32_t count,
                                           const int8_t *so_far) {
    for (size_t i = count; i--;) output[i] = (int8_t)snug_max(snug_max(first[i], second[i]), so_far[i]);
}

/* Takes in two pixels of a window at a time. The output holds the greatest so far, and no input overlaps it. */
snug_status snug_scalar_max_pool_s8(const snug_call *call) {
    const snug_pool_params *p = call->params;
    const snug_window *w = &p->window;
    const uint32_t channels = w->in_channels;
    snug_rows input;
    snug_operand_rows(call, SCALAR_POOL_INPUT, w->in_width * channels, &input);
    int8_t *const start = snug_first_row(call, SCALAR_POOL_OUTPUT, w->out_width * channels), *output = start;
    for (uint32_t row = call->first_row; row < call->end_row; row++) {
        snug_window_origin origin = snug_window_at(w, row);
        snug_taps rows = snug_clip_taps(origin.top, w->in_height, w->filter_height, 1);
        const int8_t *lines[SNUG_SCALAR_POOL_HEIGHT];
        for (uint32_t y = 0; y < rows.count; y++) lines[y] = snug_row(&input, origin.image_row + rows.first + y);
        for (int32_t x = 0; x < w->out_width; x++, output += channels) {
            snug_taps columns = snug_clip_taps(x * w->stride_x - w->pad_left, w->in_width, w->filter_width, 1);
            const size_t first = (size_t)columns.first * channels, end = first + (size_t)columns.count * channels;
            const int8_t *held = NULL, *so_far = NULL;
            for (uint32_t y = 0; y < rows.count; y++) {
                for (const int8_t *pixel = lines[y] + first; pixel != lines[y] + end; pixel += channels) {
                    if (!so_far) {
                        so_far = pixel;
                    } else if (!held) {
                        held = pixel;
                    } else {
                        keep_greatest_bytes(output, held, pixel, channels, so_far);
                        held = NULL, so_far = output;
                    }
                }
            }
            if (so_far && (held || so_far != output))
                keep_greatest_bytes(output, held ? held : so_far, so_far, channels, so_far);
        }
    }
    if (p->max.whole - p->min.whole != UINT8_MAX)
        for (int8_t *value = start; value != output; value++)
            *value = (int8_t)snug_clamp(*value, p->min.whole, p->max.whole);
    return SNUG_OK;
}

/* Halves round away from zero. */
static int8_t finish_scalar_mean(const snug_pool_params *p, int32_t sum) {
    uint32_t count = (uint32_t)p->window.in_height * p->window.in_width;
    int32_t magnitude = (int32_t)(((uint32_t)(sum < 0 ? -sum : sum) + count / 2) / count);
    return (int8_t)snug_clamp(sum < 0 ? -magnitude : magnitude, p->min.whole, p->max.whole);
}

snug_status snug_scalar_global_average_s8(const snug_call *call) {
    const snug_pool_params *p = call->params;
    const size_t channels = p->window.in_channels, row_bytes = p->window.in_width * channels;
    const int8_t *input = snug_first_row(call, SCALAR_POOL_INPUT, (uint32_t)row_bytes);
    int8_t *output = snug_operand(call, SCALAR_POOL_OUTPUT);
    int32_t *carry = snug_operand(call, SCALAR_POOL_CARRY);
    const size_t end = snug_row_count(call) * row_bytes;
    const bool resumes = call->first_row, ends = call->end_row == p->window.in_height;
    for (size_t first = 0; first < channels; first += 4) {
        int32_t a = 0, b = 0, c = 0, d = 0;
        if (resumes) a = carry[first], b = carry[first + 1], c = carry[first + 2], d = carry[first + 3];
        for (size_t at = first; at < end; at += channels)
            a += input[at], b += input[at + 1], c += input[at + 2], d += input[at + 3];
        if (ends) {
            output[first] = finish_scalar_mean(p, a), output[first + 1] = finish_scalar_mean(p, b);
            output[first + 2] = finish_scalar_mean(p, c), output[first + 3] = finish_scalar_mean(p, d);
        } else {
            carry[first] = a, carry[first + 1] = b, carry[first + 2] = c, carry[first + 3] = d;
        }
    }
    return SNUG_OK;
}
