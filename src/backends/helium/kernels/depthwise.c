#include "backends/helium/kernels/depthwise.h"

#include "backends/helium/kernels/runs.h"
#include "backends/helium/kernels/strided_copy.h"
#include "backends/helium/kernels/taps.h"
#include "kernels/elements.h"

#if SNUG_HAVE_HELIUM

_Static_assert(sizeof(snug_helium_tap) == SNUG_HELIUM_TAP_BYTES, "scratch is sized on the host");

static snug_helium_sum_taps *const tap_loops[] = {[SNUG_HELIUM_WHOLE] = snug_helium_sum_whole_blocks,
                                                  [SNUG_HELIUM_PARTIAL] = snug_helium_sum_partial_blocks,
                                                  [SNUG_HELIUM_REPEATED] = snug_helium_sum_partial_blocks,
                                                  [SNUG_HELIUM_SPREAD] = snug_helium_sum_spread_blocks};

typedef struct depthwise_call {
    snug_helium_tap_job job;
    const snug_call *call;
    const snug_helium_depthwise_params *params;
    snug_rows input;
    int8_t *output;
    int8_t *padding;
    snug_helium_tap *row_taps, *edge_taps; /* as if no column were padding, and as they are for one pixel */
    uint32_t aimed_rows;
} depthwise_call;

static void begin_depthwise(const snug_call *call, depthwise_call *work) {
    const snug_helium_depthwise_params *params = work->params = call->params;
    const snug_window *window = &params->window;
    snug_helium_quant_params quant = params->quant;
    uint32_t taps = snug_helium_odd_taps(window), padding_bytes = snug_helium_padding_bytes(params);
    work->call = call;
    snug_operand_rows(call, SNUG_HELIUM_INPUT, (uint32_t)window->in_width * window->in_channels, &work->input);
    work->output = snug_first_row(call, SNUG_HELIUM_OUTPUT, (uint32_t)window->out_width * window->out_channels);
    work->padding = snug_operand(call, SNUG_HELIUM_SCRATCH);
    work->row_taps = (void *)(work->padding + padding_bytes);
    work->edge_taps = work->row_taps + taps;
    snug_helium_fill(work->padding, quant.in_zero, padding_bytes);
    work->row_taps[taps - 1] = (snug_helium_tap){(uintptr_t)work->padding, 0};

    bool clamps = quant.min > INT8_MIN || quant.max < INT8_MAX;
    work->job.negatives = quant.min < quant.out_zero;
    work->job.out_zero = quant.out_zero;
    work->job.clamp = clamps ? 1u << 16 | (uint32_t)(uint8_t)quant.max << 8 | (uint8_t)quant.min : 0;
    work->job.block_skip = params->form == SNUG_HELIUM_REPEATED ? -(int32_t)snug_helium_block_bytes(params) : 0;
    work->job.pairs = taps / 2;
}

/* Aims the taps at column 0 for an output row. Returns how many rows they serve, by moving as a whole: those that meet
 * no padding and whose input rows lie end to end. */
static __attribute__((noinline)) uint32_t aim_row_taps(const depthwise_call *work, uint32_t row) {
    const snug_window *window = &work->params->window;
    snug_window_origin origin = snug_window_at(window, row);
    snug_helium_tap *tap = work->row_taps;
    uint32_t width = window->filter_width, step = (uint32_t)window->dilation_x * window->in_channels;
    const snug_rows input = work->input; /* copies, which stores to the taps cannot be thought to change */
    const uint32_t height = window->in_height, dilation = window->dilation_y;
    const uintptr_t padding = (uintptr_t)work->padding;
    uint32_t y = (uint32_t)origin.top;
    for (const snug_helium_tap *end = tap + width * window->filter_height; tap != end; y += dilation) {
        uint32_t moves = y < height, left = width;
        uintptr_t address = moves ? (uintptr_t)snug_row(&input, origin.image_row + y) : padding;
        do {
            *tap++ = (snug_helium_tap){address, moves};
            address += step * moves;
        } while (--left);
    }
    uint32_t rows_left = work->call->end_row - row;
    if (rows_left == 1 || origin.top < 0) return 1;
    int32_t room = snug_min(window->in_height - origin.top,
                            (int32_t)snug_helium_adjoining_rows(&work->input, origin.image_row + (uint32_t)origin.top));
    room -= (window->filter_height - 1) * window->dilation_y + 1;
    if (room < 0) return 1;
    return snug_helium_least((uint32_t)room / window->stride_y + 1,
                             snug_helium_least(rows_left, window->out_height - row % window->out_height));
}

static __attribute__((noinline)) void aim_edge_taps(const depthwise_call *work, int32_t left) {
    const snug_window *window = &work->params->window;
    uint32_t width = window->filter_width;
    snug_helium_tap *column = work->edge_taps, *end = column + width * window->filter_height;
    snug_helium_copy(column, work->row_taps, (uint32_t)(column - work->row_taps) * sizeof *column);
    for (const snug_helium_tap *last = column + width; column < last; column++, left += window->dilation_x) {
        if ((uint32_t)left < window->in_width) continue;
        for (snug_helium_tap *tap = column; tap < end; tap += width)
            *tap = (snug_helium_tap){(uintptr_t)work->padding, 0};
    }
}

/* Makes a run of pixels, whose taps have moved this far, in each of `rows` rows. */
static inline void sum_run_taps(depthwise_call *work, int8_t *to, uint32_t pixels, uint32_t moved, uint32_t rows) {
    const snug_helium_depthwise_params *params = work->params;
    if (params->form == SNUG_HELIUM_REPEATED) {
        work->job.channels = pixels * params->window.out_channels;
        pixels = 1;
    }
    for (;;) {
        tap_loops[params->form](to, pixels, &work->job, moved);
        if (!--rows) return;
        to += (uint32_t)params->window.out_width * params->window.out_channels;
        moved += work->input.row_bytes * params->window.stride_y;
    }
}

static __attribute__((noinline)) void sum_row_taps(depthwise_call *work, int8_t *to, uint32_t first, uint32_t rows) {
    const snug_window *window = &work->params->window;
    int32_t x = 0;
    do {
        int32_t left = x * window->stride_x - window->pad_left;
        uint32_t pixels = 1;
        if (x == work->params->first_clear) {
            pixels = work->params->clear_pixels;
            work->job.taps = work->row_taps;
        } else {
            aim_edge_taps(work, left);
            work->job.taps = work->edge_taps;
        }
        sum_run_taps(work, to + x * window->out_channels, pixels, (uint32_t)(left * window->in_channels) + first, rows);
        x += (int32_t)pixels;
    } while (x < window->out_width);
}

/* Makes `channels` channels of the call's rows, from `first` on. Taps that served all the rows stay aimed. */
SNUG_SPECIALIZED void sum_depthwise_blocks(depthwise_call *work, uint32_t first, uint32_t channels) {
    const snug_window *window = &work->params->window;
    bool spreads = work->params->form == SNUG_HELIUM_SPREAD;
    int32_t travel = (int32_t)snug_helium_vectors(channels) * SNUG_HELIUM_VECTOR;
    work->job.channels = channels;
    work->job.input_skip = window->stride_x * window->in_channels - (spreads ? 0 : travel);
    work->job.output_skip = window->out_channels - travel;
    for (uint32_t done = 0, rows = snug_row_count(work->call); done < rows; done += work->aimed_rows) {
        if (!first || work->aimed_rows < rows) work->aimed_rows = aim_row_taps(work, work->call->first_row + done);
        sum_row_taps(work, work->output + done * window->out_width * window->out_channels + first, spreads ? 0 : first,
                     work->aimed_rows);
    }
}

snug_status snug_helium_packed_depthwise_s8(const snug_call *call) {
    depthwise_call work;
    begin_depthwise(call, &work);
    work.job.blocks = snug_operand(call, SNUG_HELIUM_FILTERS);
    sum_depthwise_blocks(&work, 0, work.params->window.out_channels);
    return SNUG_OK;
}

static __attribute__((noinline)) void pack_depthwise_blocks(const snug_call *call, int8_t *to, uint32_t first,
                                                            uint32_t end) {
    const snug_helium_depthwise_params *params = call->params;
    const snug_window *window = &params->window;
    const int8_t *filters = snug_operand(call, SNUG_HELIUM_FILTERS);
    snug_helium_channels channels = snug_helium_find_channels(call, &params->scales, -params->quant.in_zero);
    uint32_t taps = (uint32_t)window->filter_height * window->filter_width;
    snug_helium_strided_copy strides = {.from_step = window->out_channels};
    for (; first < end; first += SNUG_HELIUM_VECTOR) {
        strides.bytes = snug_helium_least(end - first, SNUG_HELIUM_VECTOR);
        if (params->form == SNUG_HELIUM_SPREAD) to = snug_helium_spread_lanes(window, first, to);
        snug_helium_requant_lists requant = snug_helium_block_requant(to, taps);
        snug_helium_pack_taps(requant.sums, filters + first, taps, &strides);
        snug_helium_find_requant(&channels, first, strides.bytes, &requant);
        to = requant.shifts + SNUG_HELIUM_VECTOR;
    }
}

snug_status snug_helium_direct_depthwise_s8(const snug_call *call) {
    const snug_helium_depthwise_params *params = call->params;
    depthwise_call work;
    begin_depthwise(call, &work);
    int8_t *blocks = work.padding + snug_helium_tap_scratch(params);
    work.job.blocks = blocks;
    for (uint32_t first = 0; first < params->window.out_channels; first += params->block) {
        uint32_t channels = snug_helium_least(params->block, params->window.out_channels - first);
        pack_depthwise_blocks(call, blocks, first, first + channels);
        sum_depthwise_blocks(&work, first, channels);
    }
    return SNUG_OK;
}

#endif
