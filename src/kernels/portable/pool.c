#include "kernels/portable/pool.h"

#include "kernels/fixed.h"
#include <float.h>
#include <math.h>
#include <string.h>

enum { POOL_OUTPUT, POOL_INPUT, POOL_CARRY };

/* Four channels at a time stay in registers. */
#define DEFINE_POOL_FOLD(name, Value, Total, member, combine)                                             \
    static void name(snug_pool_block *block, const void *pixel) {                                         \
        const size_t step = block->pixel_step, end = block->pixels * step;                                \
        const Value *x = pixel, *last = x + block->channels;                                              \
        snug_pool_value *totals = block->totals;                                                          \
        for (; last - x >= 4; x += 4, totals += 4) {                                                      \
            Total a = totals[0].member, b = totals[1].member, c = totals[2].member, d = totals[3].member; \
            for (size_t at = 0; at < end; at += step)                                                     \
                a = combine(a, x[at]), b = combine(b, x[at + 1]), c = combine(c, x[at + 2]),              \
                d = combine(d, x[at + 3]);                                                                \
            totals[0].member = a, totals[1].member = b, totals[2].member = c, totals[3].member = d;       \
        }                                                                                                 \
        for (; x < last; x++, totals++)                                                                   \
            for (size_t at = 0; at < end; at += step) totals->member = combine(totals->member, x[at]);    \
    }

static inline float pooled_sum(float total, float x) { return total + x; }
static inline float pooled_squares(float total, float x) { return total + x * x; }
static inline float pooled_greatest(float total, float x) { return total < x ? x : total; }

DEFINE_POOL_FOLD(fold_sum_s8, int8_t, int32_t, whole, snug_wrapping_add)
DEFINE_POOL_FOLD(fold_sum_u8, uint8_t, int32_t, whole, snug_wrapping_add)
DEFINE_POOL_FOLD(fold_sum_s16, int16_t, int32_t, whole, snug_wrapping_add)
DEFINE_POOL_FOLD(fold_sum_f32, float, float, real, pooled_sum)
DEFINE_POOL_FOLD(fold_squares_f32, float, float, real, pooled_squares)
DEFINE_POOL_FOLD(fold_greatest_s8, int8_t, int32_t, whole, snug_max)
DEFINE_POOL_FOLD(fold_greatest_u8, uint8_t, int32_t, whole, snug_max)
DEFINE_POOL_FOLD(fold_greatest_s16, int16_t, int32_t, whole, snug_max)
DEFINE_POOL_FOLD(fold_greatest_f32, float, float, real, pooled_greatest)

/* Halves round away from zero. */
static inline int32_t pooled_mean(int32_t sum, uint32_t count) {
    uint32_t magnitude = ((sum < 0 ? 0 - (uint32_t)sum : (uint32_t)sum) + count / 2) / count;
    return (int32_t)(sum < 0 ? 0 - magnitude : magnitude);
}

/* `result` is an expression of a channel's `total` and the window's `count` of pixels. */
#define DEFINE_POOL_FINISH(name, Value, Total, member, clamp, result)                                           \
    static void name(const snug_pool_block *block, const snug_pool_params *params, uint32_t count, void *out) { \
        const Total min = params->min.member, max = params->max.member;                                         \
        (void)count;                                                                                            \
        for (uint32_t channel = 0, channels = block->channels; channel < channels; channel++) {                 \
            Total total = block->totals[channel].member;                                                        \
            ((Value *)out)[channel] = (Value)clamp(result, min, max);                                           \
        }                                                                                                       \
    }

DEFINE_POOL_FINISH(finish_mean_8, uint8_t, int32_t, whole, snug_clamp, pooled_mean(total, count))
DEFINE_POOL_FINISH(finish_mean_16, int16_t, int32_t, whole, snug_clamp, pooled_mean(total, count))
DEFINE_POOL_FINISH(finish_mean_f32, float, float, real, snug_clamp_real, total / (float)count)
DEFINE_POOL_FINISH(finish_root_mean_f32, float, float, real, snug_clamp_real, sqrtf(total / (float)count))
DEFINE_POOL_FINISH(finish_greatest_8, uint8_t, int32_t, whole, snug_clamp, total)
DEFINE_POOL_FINISH(finish_greatest_16, int16_t, int32_t, whole, snug_clamp, total)
DEFINE_POOL_FINISH(finish_greatest_f32, float, float, real, snug_clamp_real, total)

/* The rows [first_row, end_row) that a call sees of the windows of one output row, whose rows are `all`. */
typedef struct pool_rows {
    snug_rows input;
    snug_taps all;
    uint32_t first_row, end_row;
    snug_pool_value *carry;
} pool_rows;

static void pool_pixel(const snug_pool_params *params, const snug_pool_method *method, const pool_rows *rows,
                       snug_taps columns, uint8_t *out) {
    uint32_t channels = params->window.in_channels;
    size_t value_bytes = method->value_bytes;
    snug_pool_block block;
    block.pixels = columns.count;
    block.pixel_step = channels;
    for (uint32_t channel = 0; channel < channels; channel += SNUG_POOL_BLOCK) {
        block.channels = channels - channel < SNUG_POOL_BLOCK ? channels - channel : SNUG_POOL_BLOCK;
        if (rows->first_row > rows->all.first)
            memcpy(block.totals, rows->carry + channel, block.channels * sizeof *block.totals);
        else
            for (uint32_t i = 0; i < block.channels; i++) block.totals[i] = method->start;

        size_t offset = (columns.first * channels + channel) * value_bytes;
        for (uint32_t row = rows->first_row; row < rows->end_row; row++)
            method->fold(&block, (const uint8_t *)snug_row(&rows->input, row) + offset);

        if (rows->end_row < rows->all.first + rows->all.count)
            memcpy(rows->carry + channel, block.totals, block.channels * sizeof *block.totals);
        else
            method->finish(&block, params, rows->all.count * columns.count, out + channel * value_bytes);
    }
}

static void pool_output_row(const snug_pool_params *params, const snug_pool_method *method, const pool_rows *rows,
                            uint8_t *out) {
    const snug_window *window = &params->window;
    int32_t in_width = (int32_t)snug_full_width(window->in_width, params->extra.in);
    int32_t out_width = (int32_t)snug_full_width(window->out_width, params->extra.out);
    for (int32_t x = 0; x < out_width; x++, out += (size_t)window->out_channels * method->value_bytes)
        pool_pixel(params, method, rows,
                   snug_clip_taps(x * window->stride_x - window->pad_left, in_width, window->filter_width, 1), out);
}

snug_status snug_pool_with(const snug_call *call, const snug_pool_method *method) {
    const snug_pool_params *params = call->params;
    const snug_window *window = &params->window;
    uint32_t pixel_bytes = window->in_channels * method->value_bytes;
    pool_rows rows = {.carry = NULL};
    snug_operand_rows(call, POOL_INPUT, snug_full_width(window->in_width, params->extra.in) * pixel_bytes, &rows.input);

    if (params->accumulates) {
        rows.all = snug_clip_taps(-window->pad_top, window->in_height, window->filter_height, 1);
        rows.first_row = call->first_row;
        rows.end_row = call->end_row < rows.all.count ? call->end_row : rows.all.count;
        rows.carry = snug_operand(call, POOL_CARRY);
        if (rows.first_row < rows.end_row) pool_output_row(params, method, &rows, snug_operand(call, POOL_OUTPUT));
        return SNUG_OK;
    }
    uint32_t row_bytes = snug_full_width(window->out_width, params->extra.out) * pixel_bytes;
    uint8_t *out = snug_first_row(call, POOL_OUTPUT, row_bytes);
    for (uint32_t row = call->first_row; row < call->end_row; row++, out += row_bytes) {
        snug_window_origin origin = snug_window_at(window, row);
        rows.all = snug_clip_taps(origin.top, window->in_height, window->filter_height, 1);
        rows.first_row = rows.all.first += origin.image_row;
        rows.end_row = rows.first_row + rows.all.count;
        pool_output_row(params, method, &rows, out);
    }
    return SNUG_OK;
}

#define DEFINE_POOL_KERNEL(name, Value, fold, finish, start)                           \
    snug_status name(const snug_call *call) {                                          \
        static const snug_pool_method method = {fold, finish, {start}, sizeof(Value)}; \
        return snug_pool_with(call, &method);                                          \
    }

DEFINE_POOL_KERNEL(snug_average_pool_s8, int8_t, fold_sum_s8, finish_mean_8, .whole = 0)
DEFINE_POOL_KERNEL(snug_average_pool_u8, uint8_t, fold_sum_u8, finish_mean_8, .whole = 0)
DEFINE_POOL_KERNEL(snug_average_pool_s16, int16_t, fold_sum_s16, finish_mean_16, .whole = 0)
DEFINE_POOL_KERNEL(snug_average_pool_f32, float, fold_sum_f32, finish_mean_f32, .real = 0)
DEFINE_POOL_KERNEL(snug_max_pool_s8, int8_t, fold_greatest_s8, finish_greatest_8, .whole = INT32_MIN)
DEFINE_POOL_KERNEL(snug_max_pool_u8, uint8_t, fold_greatest_u8, finish_greatest_8, .whole = INT32_MIN)
DEFINE_POOL_KERNEL(snug_max_pool_s16, int16_t, fold_greatest_s16, finish_greatest_16, .whole = INT32_MIN)
DEFINE_POOL_KERNEL(snug_max_pool_f32, float, fold_greatest_f32, finish_greatest_f32, .real = -FLT_MAX)
DEFINE_POOL_KERNEL(snug_l2_pool_f32, float, fold_squares_f32, finish_root_mean_f32, .real = 0)
