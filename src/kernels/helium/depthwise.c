#include "kernels/helium/depthwise.h"

#include "kernels/helium/cells.h"
#include "kernels/helium/runs.h"
#include "kernels/helium/taps.h"

#if SNUG_HAVE_HELIUM

_Static_assert(sizeof(snug_helium_tap) == SNUG_HELIUM_TAP_BYTES, "scratch is sized on the host");

static snug_helium_sum_taps *const tap_loops[] = {[SNUG_HELIUM_WHOLE] = snug_helium_sum_whole_blocks,
                                                  [SNUG_HELIUM_PARTIAL] = snug_helium_sum_partial_blocks,
                                                  [SNUG_HELIUM_REPEATED] = snug_helium_sum_partial_blocks,
                                                  [SNUG_HELIUM_SPREAD] = snug_helium_sum_spread_blocks};

/* Points the taps at the input of the run of pixels that starts at x, and returns its length. */
static __attribute__((noinline)) int32_t aim_taps(const snug_window *window, const snug_rows *input,
                                                  snug_helium_tap *tap, const int8_t *padding, uint32_t row,
                                                  int32_t x) {
    snug_window_origin origin = snug_window_at(window, row);
    snug_helium_run run = snug_helium_run_at(window, x);
    uint32_t step = (uint32_t)window->dilation_x * window->in_channels, width = window->filter_width;
    for (int32_t rows = window->filter_height, y = origin.top; rows; rows--, y += window->dilation_y) {
        uint32_t k = 0;
        if ((uint32_t)y < window->in_height) {
            const int8_t *from = snug_row(input, origin.image_row + (uint32_t)y);
            from += run.columns.first * window->in_channels;
            for (; k < run.columns.tap; k++) *tap++ = (snug_helium_tap){padding, 0};
            for (; k < run.columns.tap + run.columns.count; k++, from += step) *tap++ = (snug_helium_tap){from, 1};
        }
        for (; k < width; k++) *tap++ = (snug_helium_tap){padding, 0};
    }
    return (int32_t)run.pixels;
}

/* Makes `channels` channels of the call's rows, from `first` on. */
static void sum_depthwise_blocks(const snug_call *call, int8_t *padding, const void *blocks, uint32_t first,
                                 uint32_t channels) {
    const snug_helium_depthwise_params *params = call->params;
    const snug_window *window = &params->window;
    snug_helium_levels levels = params->levels;
    snug_helium_tap *taps = (void *)(padding + snug_helium_padding_bytes(params));
    snug_helium_fill(padding, levels.in_zero, snug_helium_padding_bytes(params));
    taps[snug_helium_odd_taps(window) - 1] = (snug_helium_tap){padding, 0};

    snug_helium_tap_job job;
    int32_t travel = (int32_t)snug_helium_vectors(channels) * SNUG_HELIUM_VECTOR;
    job.taps = taps;
    job.negatives = levels.min < levels.out_zero;
    job.out_zero = levels.out_zero;
    job.clamp = levels.min == INT8_MIN && levels.max == INT8_MAX
                    ? 0
                    : 1u << 16 | (uint32_t)(uint8_t)levels.max << 8 | (uint8_t)levels.min;
    job.block_skip = params->form == SNUG_HELIUM_REPEATED ? -(int32_t)snug_helium_block_bytes(params) : 0;
    job.blocks = blocks;
    job.channels = channels;
    job.input_skip = window->stride_x * window->in_channels - (params->form == SNUG_HELIUM_SPREAD ? 0 : travel);
    job.output_skip = window->out_channels - travel;
    job.pairs = snug_helium_odd_taps(window) / 2;

    snug_rows input;
    snug_operand_rows(call, SNUG_HELIUM_INPUT, (uint32_t)window->in_width * window->in_channels, &input);
    if (params->form != SNUG_HELIUM_SPREAD) input.data += first;
    int8_t *output = snug_first_row(call, SNUG_HELIUM_OUTPUT, (uint32_t)window->out_width * window->out_channels);
    for (uint32_t row = call->first_row; row < call->end_row; row++) {
        for (int32_t x = 0, pixels; x < window->out_width; x += pixels) {
            pixels = aim_taps(window, &input, taps, padding, row, x);
            uint32_t bytes = (uint32_t)pixels * window->out_channels;
            if (params->form == SNUG_HELIUM_REPEATED) job.channels = bytes;
            tap_loops[params->form](output + first, params->form == SNUG_HELIUM_REPEATED ? 1 : (uint32_t)pixels, &job);
            output += bytes;
        }
    }
}

snug_status snug_helium_packed_depthwise_s8(const snug_call *call) {
    const snug_helium_depthwise_params *params = call->params;
    sum_depthwise_blocks(call, snug_operand(call, SNUG_HELIUM_SCRATCH), snug_operand(call, SNUG_HELIUM_FILTERS), 0,
                         params->window.out_channels);
    return SNUG_OK;
}

/* Copies a block's weights, and leaves their sums in the place of its biases, which come before them. */
static void pack_block_weights(const snug_helium_depthwise_params *params, const int8_t *from, uint32_t lanes,
                               int8_t *to) {
    int32_t *sums = (int32_t *)(void *)to - SNUG_HELIUM_VECTOR;
    uint32_t channels = params->window.out_channels;
    uint32_t taps = (uint32_t)params->window.filter_height * params->window.filter_width;
    vstrbq_s8(to + ((taps | 1) - 1) * SNUG_HELIUM_VECTOR, vdupq_n_s8(0));
    snug_helium_cells cells = {lanes, channels, SNUG_HELIUM_VECTOR};
    for (uint32_t lane = 0; lane < (params->form == SNUG_HELIUM_REPEATED ? SNUG_HELIUM_VECTOR : 1); lane += lanes)
        snug_helium_copy_cells(to + lane, from, taps, &cells);
    int16x8_t even = vdupq_n_s16(0), odd = even;
    for (; taps; taps--, to += SNUG_HELIUM_VECTOR) {
        int8x16_t weights = vldrbq_s8(to);
        even = vaddq_s16(even, vmovlbq_s8(weights));
        odd = vaddq_s16(odd, vmovltq_s8(weights));
    }
    vstrwq_s32(sums, vmovlbq_s16(even));
    vstrwq_s32(sums + 4, vmovlbq_s16(odd));
    vstrwq_s32(sums + 8, vmovltq_s16(even));
    vstrwq_s32(sums + 12, vmovltq_s16(odd));
}

static __attribute__((noinline)) void pack_depthwise_blocks(const snug_call *call, int8_t *to, uint32_t first,
                                                            uint32_t end) {
    const snug_helium_depthwise_params *params = call->params;
    const int8_t *filters = snug_operand(call, SNUG_HELIUM_FILTERS);
    snug_scales scales = params->scales;
    snug_helium_channels source = snug_helium_find_channels(call, &scales);
    int32_t offset = -params->levels.in_zero;
    for (; first < end; first += SNUG_HELIUM_VECTOR) {
        if (params->form == SNUG_HELIUM_SPREAD) {
            uint32_t multiplier = params->window.out_channels / params->window.in_channels;
            for (uint32_t lane = 0; lane < SNUG_HELIUM_VECTOR; lane++)
                *to++ = (int8_t)(snug_helium_least(first + lane, end - 1) / multiplier);
        }
        int32_t *biases = (void *)to;
        int8_t *weights = (int8_t *)(biases + SNUG_HELIUM_VECTOR);
        int32_t *mantissas = (void *)(weights + snug_helium_odd_taps(&params->window) * SNUG_HELIUM_VECTOR);
        to = (int8_t *)(mantissas + SNUG_HELIUM_VECTOR);
        pack_block_weights(params, filters + first, snug_helium_least(end - first, SNUG_HELIUM_VECTOR), weights);
        for (uint32_t lane = 0; lane < 4; lane++, biases += 4, mantissas += 4, to += 4) {
            uint32x4_t channels = vidupq_n_u32(first + lane, 4), last = vdupq_n_u32(end - 1);
            channels = params->form == SNUG_HELIUM_REPEATED ? vandq_u32(channels, last) : vminq_u32(channels, last);
            vstrwq_s32(biases, vmlaq_n_s32(snug_helium_biases(&source, channels), vldrwq_s32(biases), offset));
            snug_helium_multipliers by = snug_helium_multipliers_of(&source, channels);
            vstrwq_s32(mantissas, by.mantissa);
            vstrbq_s32(to, by.shift);
        }
    }
}

snug_status snug_helium_direct_depthwise_s8(const snug_call *call) {
    const snug_helium_depthwise_params *params = call->params;
    int8_t *scratch = snug_operand(call, SNUG_HELIUM_SCRATCH), *blocks = scratch + snug_helium_tap_scratch(params);
    for (uint32_t first = 0; first < params->window.out_channels; first += params->block) {
        uint32_t channels = snug_helium_least(params->block, params->window.out_channels - first);
        pack_depthwise_blocks(call, blocks, first, first + channels);
        sum_depthwise_blocks(call, scratch, blocks, first, channels);
    }
    return SNUG_OK;
}

#endif
