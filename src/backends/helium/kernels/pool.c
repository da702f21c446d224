#include "backends/helium/kernels/pool.h"

#include "backends/helium/kernels/lanes.h"
#include "backends/helium/kernels/product.h"
#include "backends/helium/kernels/runs.h"
#include "kernels/elements.h"

#if SNUG_HAVE_HELIUM

enum { HELIUM_POOL_CARRY = SNUG_HELIUM_INPUT + 1 };

/* The part of an output pixel's window that a call sees. */
typedef struct pool_patch {
    snug_rows input;
    uint32_t first_row, end_row, all_rows;
    bool starts, ends;
    int32_t *carry;
} pool_patch;

typedef void pool_patch_reducer(const snug_pool_params *params, const pool_patch *patch, snug_taps columns,
                                int8_t *output);

/* The output holds the greatest values so far. */
SNUG_SPECIALIZED void find_patch_maxima(const snug_pool_params *params, const pool_patch *patch, snug_taps columns,
                                        int8_t *output) {
    uint32_t channels = params->window.in_channels;
    for (uint32_t channel = 0; channel < channels; channel += SNUG_HELIUM_VECTOR) {
        mve_pred16_t lanes = vctp8q(channels - channel);
        int8x16_t greatest =
            patch->starts ? vdupq_n_s8((int8_t)params->min.whole) : vldrbq_z_s8(output + channel, lanes);
        for (uint32_t row = patch->first_row; row < patch->end_row; row++) {
            const int8_t *from = (int8_t *)snug_row(&patch->input, row) + columns.first * channels + channel;
            for (uint32_t left = columns.count; left; left--, from += channels)
                greatest = vmaxq_s8(greatest, vldrbq_z_s8(from, lanes));
        }
        vstrbq_p_s8(output + channel, vminq_s8(greatest, vdupq_n_s8((int8_t)params->max.whole)), lanes);
    }
}

/* Halves round away from zero. */
static inline int32x4_t average_lanes(int32x4_t sums, uint32_t count) {
    uint32x4_t doubled = vshlq_n_u32(vaddq_n_u32(vreinterpretq_u32_s32(vabsq_s32(sums)), count / 2), 1);
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a pool's window always meets its image */
    int32x4_t means = vreinterpretq_s32_u32(vmulhq_u32(doubled, vdupq_n_u32(0x80000000u / count + 1)));
    return vnegq_m_s32(means, means, vcmpltq_n_s32(sums, 0));
}

/* Eight channels at a time. A row of a window is summed in 16 bits, and the carry holds even channels before odd. */
SNUG_SPECIALIZED void find_patch_means(const snug_pool_params *params, const pool_patch *patch, snug_taps columns,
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

SNUG_SPECIALIZED snug_status reduce_pool_im2col(const snug_call *call, pool_patch_reducer *reduce) {
    const snug_pool_params *params = call->params;
    const snug_window *window = &params->window;
    snug_rows input;
    snug_operand_rows(call, SNUG_HELIUM_INPUT, (uint32_t)window->in_width * window->in_channels, &input);
    pool_patch patch = {.input = input};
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
            reduce(params, &patch, snug_helium_columns_inside(window, x), output);
    }
    return SNUG_OK;
}

snug_status snug_helium_average_pool_s8(const snug_call *call) { return reduce_pool_im2col(call, find_patch_means); }
snug_status snug_helium_max_pool_s8(const snug_call *call) { return reduce_pool_im2col(call, find_patch_maxima); }

#endif
