#include "backends/helium/kernels/pool.h"

#include "backends/helium/kernels/lanes.h"
#include "backends/helium/kernels/product.h"
#include "backends/helium/kernels/runs.h"
#include "kernels/elements.h"
#include <float.h>

#if SNUG_HAVE_HELIUM

enum { HELIUM_POOL_CARRY = SNUG_HELIUM_INPUT + 1 };

enum { HELIUM_POOL_LINES = 4 };

/* The part of an output pixel's window that is taken in at once: a few of the rows that the call sees. */
typedef struct pool_patch {
    const int8_t *lines[HELIUM_POOL_LINES];
    uint32_t line_count;
    bool starts;
} pool_patch;

typedef int8x16_t lane_chooser(int8x16_t a, int8x16_t b);

/* The output holds the greatest values so far. Floats pass through as bytes, of which a pixel has `bytes`. */
SNUG_SPECIALIZED void find_patch_maxima(const pool_patch *patch, snug_taps columns, uint32_t bytes, int8_t *output,
                                        int8x16_t min, int8x16_t max, lane_chooser *greater, lane_chooser *lesser) {
    for (uint32_t at = 0; at < bytes; at += SNUG_HELIUM_VECTOR) {
        mve_pred16_t lanes = vctp8q(bytes - at);
        int8x16_t greatest = patch->starts ? min : vldrbq_z_s8(output + at, lanes);
        const int8_t *const *line = patch->lines, *const *end = line + patch->line_count;
        do {
            const int8_t *from = *line + columns.first * bytes + at;
            uint32_t left = columns.count;
            do greatest = greater(greatest, vldrbq_z_s8(from, lanes)), from += bytes;
            while (--left);
        } while (++line != end);
        vstrbq_p_s8(output + at, lesser(greatest, max), lanes);
    }
}

SNUG_SPECIALIZED snug_status find_pool_maxima(const snug_call *call, uint32_t value_bytes, int8x16_t min, int8x16_t max,
                                              lane_chooser *greater, lane_chooser *lesser) {
    const snug_pool_params *params = call->params;
    const snug_window *window = &params->window;
    const uint32_t bytes = window->in_channels * value_bytes, row_bytes = window->out_width * bytes;
    const bool accumulates = params->accumulates;
    snug_rows input;
    snug_operand_rows(call, SNUG_HELIUM_INPUT, window->in_width * bytes, &input);
    int8_t *output = snug_first_row(call, SNUG_HELIUM_OUTPUT, accumulates ? 0 : row_bytes);
    uint32_t row = accumulates ? 0 : call->first_row, end_row = accumulates ? 1 : call->end_row;
    for (; row < end_row; row++, output += row_bytes) {
        snug_taps rows = snug_helium_rows_inside(window, row);
        uint32_t next = accumulates ? call->first_row : rows.first, end = rows.first + rows.count;
        if (accumulates && call->end_row < end) end = call->end_row;
        while (next < end) {
            pool_patch patch;
            patch.starts = next == rows.first;
            for (patch.line_count = 0; patch.line_count < HELIUM_POOL_LINES && next < end; next++)
                patch.lines[patch.line_count++] = snug_row(&input, next);
            int32_t left = -window->pad_left;
            for (int8_t *out = output; out != output + row_bytes; out += bytes, left += window->stride_x) {
                int32_t first = snug_max(left, 0),
                        count = snug_min(left + window->filter_width, window->in_width) - first;
                find_patch_maxima(&patch, (snug_taps){(uint32_t)first, 0, (uint32_t)count}, bytes, out, min, max,
                                  greater, lesser);
            }
        }
    }
    return SNUG_OK;
}

SNUG_SPECIALIZED int8x16_t greater_bytes(int8x16_t a, int8x16_t b) { return vmaxq_s8(a, b); }
SNUG_SPECIALIZED int8x16_t lesser_bytes(int8x16_t a, int8x16_t b) { return vminq_s8(a, b); }

snug_status snug_helium_max_pool_s8(const snug_call *call) {
    const snug_pool_params *params = call->params;
    return find_pool_maxima(call, 1, vdupq_n_s8((int8_t)params->min.whole), vdupq_n_s8((int8_t)params->max.whole),
                            greater_bytes, lesser_bytes);
}

#if __ARM_FEATURE_MVE & 2
/* As in the portable kernel, NaN is passed over. */
SNUG_SPECIALIZED int8x16_t greater_reals(int8x16_t a, int8x16_t b) {
    return vreinterpretq_s8_f32(vmaxnmq_f32(vreinterpretq_f32_s8(a), vreinterpretq_f32_s8(b)));
}
SNUG_SPECIALIZED int8x16_t lesser_reals(int8x16_t a, int8x16_t b) {
    return vreinterpretq_s8_f32(vminnmq_f32(vreinterpretq_f32_s8(a), vreinterpretq_f32_s8(b)));
}

snug_status snug_helium_max_pool_f32(const snug_call *call) {
    const snug_pool_params *params = call->params;
    return find_pool_maxima(
        call, sizeof(float),
        vreinterpretq_s8_f32(vdupq_n_f32(snug_clamp_real(-FLT_MAX, params->min.real, params->max.real))),
        vreinterpretq_s8_f32(vdupq_n_f32(params->max.real)), greater_reals, lesser_reals);
}
#else
snug_status snug_helium_max_pool_f32(const snug_call *call) { return snug_max_pool_f32(call); }
#endif

/* The part of an output pixel's window that a call sees. */
typedef struct mean_patch {
    snug_rows input;
    uint32_t first_row, end_row, all_rows;
    bool starts, ends;
    int32_t *carry;
} mean_patch;

/* Halves round away from zero. */
static inline int32x4_t average_lanes(int32x4_t sums, uint32_t count) {
    uint32x4_t doubled = vshlq_n_u32(vaddq_n_u32(vreinterpretq_u32_s32(vabsq_s32(sums)), count / 2), 1);
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a pool's window always meets its image */
    int32x4_t means = vreinterpretq_s32_u32(vmulhq_u32(doubled, vdupq_n_u32(0x80000000u / count + 1)));
    return vnegq_m_s32(means, means, vcmpltq_n_s32(sums, 0));
}

/* Eight channels at a time. A row of a window is summed in 16 bits, and the carry holds even channels before odd. */
SNUG_SPECIALIZED void find_patch_means(const snug_pool_params *params, const mean_patch *patch, snug_taps columns,
                                       int8_t *output) {
    uint32_t channels = params->window.in_channels;
    for (uint32_t channel = 0; channel < channels; channel += 8) {
        mve_pred16_t lanes = vctp16q(channels - channel);
        int32x4_t even = vdupq_n_s32(0), odd = even;
        if (!patch->starts) even = vldrwq_s32(patch->carry + channel), odd = vldrwq_s32(patch->carry + channel + 4);
        for (uint32_t row = patch->first_row; row < patch->end_row; row++) {
            const int8_t *from = (int8_t *)snug_row(&patch->input, row) + columns.first * channels + channel;
            int16x8_t sums = vdupq_n_s16(0);
            for (uint32_t left = columns.count; left; left--, from += channels)
                sums = vaddq_s16(sums, vldrbq_z_s16(from, lanes));
            even = vaddq_s32(even, vmovlbq_s16(sums));
            odd = vaddq_s32(odd, vmovltq_s16(sums));
        }
        if (!patch->ends) {
            vstrwq_s32(patch->carry + channel, even);
            vstrwq_s32(patch->carry + channel + 4, odd);
            continue;
        }
        uint32_t count = patch->all_rows * columns.count;
        int16x8_t means = vmovntq_s32(vreinterpretq_s16_s32(average_lanes(even, count)), average_lanes(odd, count));
        means = vmaxq_s16(means, vdupq_n_s16((int16_t)params->min.whole));
        vstrbq_p_s16(output + channel, vminq_s16(means, vdupq_n_s16((int16_t)params->max.whole)), lanes);
    }
}

snug_status snug_helium_average_pool_s8(const snug_call *call) {
    const snug_pool_params *params = call->params;
    const snug_window *window = &params->window;
    snug_rows input;
    snug_operand_rows(call, SNUG_HELIUM_INPUT, (uint32_t)window->in_width * window->in_channels, &input);
    mean_patch patch = {.input = input};
    uint32_t row = call->first_row, end_row = call->end_row;
    int8_t *output;
    if (params->accumulates) {
        output = snug_operand(call, SNUG_HELIUM_OUTPUT);
        patch.carry = snug_operand(call, HELIUM_POOL_CARRY);
        row = 0, end_row = 1;
    } else {
        output = snug_first_row(call, SNUG_HELIUM_OUTPUT, (uint32_t)window->out_width * window->out_channels);
    }
    for (; row < end_row; row++) {
        snug_taps rows = snug_helium_rows_inside(window, row);
        patch.all_rows = rows.count;
        patch.starts = !params->accumulates || call->first_row == 0;
        patch.ends = !params->accumulates || call->end_row >= rows.count;
        if (params->accumulates) {
            if (call->first_row >= rows.count) break;
            rows = (snug_taps){call->first_row, 0, snug_helium_least(call->end_row, rows.count) - call->first_row};
        }
        patch.first_row = rows.first;
        patch.end_row = rows.first + rows.count;
        for (int32_t x = 0; x < window->out_width; x++, output += window->out_channels)
            find_patch_means(params, &patch, snug_helium_columns_inside(window, x), output);
    }
    return SNUG_OK;
}

#endif
