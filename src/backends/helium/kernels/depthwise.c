#include "backends/helium/kernels/depthwise.h"

#include "backends/helium/kernels/runs.h"
#include "backends/helium/kernels/s16_taps.h"
#include "backends/helium/kernels/strided_copy.h"
#include "backends/helium/kernels/taps.h"
#include "kernels/elements.h"

#if SNUG_HAVE_HELIUM

_Static_assert(sizeof(snug_helium_tap) == SNUG_HELIUM_TAP_BYTES, "scratch is sized on the host");

typedef struct depthwise_call {
    const snug_call *call;
    const snug_helium_depthwise_params *params;
    snug_rows input;
    int8_t *output;
    int8_t *padding;
    const int8_t *blocks;
} depthwise_call;

/* What the forms other than 3x3 need besides. */
typedef struct tap_lists {
    depthwise_call work;
    snug_helium_tap *row_taps, *edge_taps; /* as if no column were padding, and as they are for one pixel */
    uint32_t aimed_rows;
    snug_helium_sum_taps *sum;
    snug_helium_tap_job job;
} tap_lists;

SNUG_SPECIALIZED void begin_depthwise(const snug_call *call, depthwise_call *work) {
    const snug_helium_depthwise_params *params = work->params = call->params;
    const snug_window *window = &params->window;
    work->call = call;
    snug_operand_rows(call, SNUG_HELIUM_INPUT, (uint32_t)window->in_width * window->in_channels, &work->input);
    work->output = snug_first_row(call, SNUG_HELIUM_OUTPUT, (uint32_t)window->out_width * window->out_channels);
    work->padding = snug_operand(call, SNUG_HELIUM_SCRATCH);
    snug_helium_fill(work->padding, params->quant.in_zero, snug_helium_padding_bytes(params));
}

/* The loops only saturate, which is all that a converter's ReLU asks for. */
static inline snug_status end_depthwise(const depthwise_call *work) {
    const snug_helium_depthwise_params *params = work->params;
    if (params->quant.min > INT8_MIN || params->quant.max < INT8_MAX)
        snug_helium_clamp_bytes(work->output, params->quant.min, params->quant.max,
                                snug_row_count(work->call) * params->window.out_width * params->window.out_channels);
    return SNUG_OK;
}

/* Makes `channels` channels of the call's rows, from `first` on. */
SNUG_SPECIALIZED void sum_3x3_blocks(const depthwise_call *work, uint32_t first, uint32_t channels) {
    const snug_helium_depthwise_params *params = work->params;
    const snug_window *window = &params->window;
    enum { BLOCK_BYTES = 9 * SNUG_HELIUM_VECTOR + 4 * sizeof(snug_helium_requant) };
    uint32_t pixel_bytes = window->in_channels, overlap = -channels % SNUG_HELIUM_VECTOR;
    snug_helium_3x3_job job;
    job.negatives = params->quant.min < params->quant.out_zero;
    job.out_zero = params->quant.out_zero;
    job.blocks = work->blocks;
    job.padding = work->padding;
    job.input_step = window->stride_x * pixel_bytes;
    job.output_step = pixel_bytes;
    job.input_skip = (int32_t)(job.input_step - channels);
    job.output_skip = (int32_t)(pixel_bytes - channels);
    job.clear_pixels = params->clear_pixels;
    job.tap_step = window->dilation_x * pixel_bytes;
    job.row_bytes = work->input.row_bytes;
    job.last_stop = (uintptr_t)work->blocks + channels / SNUG_HELIUM_VECTOR * BLOCK_BYTES - !overlap;
    job.overlap = overlap;
    int32_t column = -(int32_t)(window->pad_left * pixel_bytes);
    int8_t *output = work->output + first;
    for (uint32_t row = work->call->first_row; row < work->call->end_row; row++) {
        snug_window_origin origin = snug_window_at(window, row);
        job.clear_column = column + (int32_t)(params->first_clear * job.input_step);
        uint32_t y = (uint32_t)origin.top;
        for (snug_helium_tap *tap = job.rows; tap < job.rows + 3; tap++, y += window->dilation_y) {
            if (y < window->in_height) {
                *tap = (snug_helium_tap){(uintptr_t)snug_row(&work->input, origin.image_row + y) + first, 1};
            } else {
                *tap = (snug_helium_tap){(uintptr_t)work->padding, 0};
                job.clear_column = INT32_MIN;
            }
        }
        uintptr_t end = (uintptr_t)output + window->out_width * pixel_bytes;
        snug_helium_sum_3x3_row(output, end, &job, column);
        output = (int8_t *)end;
    }
}

snug_status snug_helium_packed_depthwise_3x3_s8(const snug_call *call) {
    depthwise_call work;
    begin_depthwise(call, &work);
    work.blocks = snug_operand(call, SNUG_HELIUM_FILTERS);
    sum_3x3_blocks(&work, 0, work.params->window.out_channels);
    return end_depthwise(&work);
}

static inline void begin_tap_lists(tap_lists *lists, snug_helium_sum_taps *sum) {
    const snug_helium_depthwise_params *params = lists->work.params;
    uint32_t taps = snug_helium_odd_taps(&params->window);
    lists->row_taps = (void *)(lists->work.padding + snug_helium_padding_bytes(params));
    lists->edge_taps = lists->row_taps + taps;
    lists->row_taps[taps - 1] = (snug_helium_tap){(uintptr_t)lists->work.padding, 0};
    lists->sum = sum;
    lists->job.pairs = taps / 2;
    lists->job.out_zero = params->quant.out_zero;
    lists->job.negatives = params->quant.min < params->quant.out_zero;
    lists->job.blocks = lists->work.blocks;
}

/* Aims the taps at column 0 for an output row. Returns how many rows they serve, by moving as a whole: those that meet
 * no padding and whose input rows lie end to end. */
static __attribute__((noinline)) uint32_t aim_row_taps(const tap_lists *lists, uint32_t row) {
    const depthwise_call *work = &lists->work;
    const snug_window *window = &work->params->window;
    snug_window_origin origin = snug_window_at(window, row);
    snug_helium_tap *tap = lists->row_taps;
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

static __attribute__((noinline)) void aim_edge_taps(const tap_lists *lists, int32_t left) {
    const snug_window *window = &lists->work.params->window;
    uint32_t width = window->filter_width;
    snug_helium_tap *column = lists->edge_taps, *end = column + width * window->filter_height;
    const snug_helium_tap padding = {(uintptr_t)lists->work.padding, 0};
    snug_helium_copy(column, lists->row_taps, (uint32_t)(column - lists->row_taps) * sizeof *column);
    for (const snug_helium_tap *last = column + width; column < last; column++, left += window->dilation_x) {
        if ((uint32_t)left < window->in_width) continue;
        for (snug_helium_tap *tap = column; tap < end; tap += width) *tap = padding;
    }
}

/* Where a block serves several pixels, each vector of a run counts as one pixel, and so does what is left over. */
static __attribute__((noinline)) void sum_repeated_taps(tap_lists *lists, int8_t *to, uint32_t pixels, uint32_t moved) {
    snug_helium_tap_job *job = &lists->job;
    uint32_t channels = job->channels, bytes = pixels * channels;
    uint32_t rest = bytes % SNUG_HELIUM_VECTOR, whole = bytes - rest;
    job->input_skip = job->output_skip = 0;
    job->channels = SNUG_HELIUM_VECTOR;
    if (whole) snug_helium_sum_whole_blocks(to, whole / SNUG_HELIUM_VECTOR, job, moved);
    job->channels = rest;
    if (rest) lists->sum(to + whole, 1, job, moved + whole);
    job->channels = channels;
}

/* Makes a run of pixels, whose taps have moved this far, in each of `rows` rows. If the run is of one pixel, the rows
 * stand in for it. */
static inline void sum_run_taps(tap_lists *lists, int8_t *to, uint32_t pixels, uint32_t moved, uint32_t rows) {
    const snug_helium_depthwise_params *params = lists->work.params;
    const snug_window *window = &params->window;
    uint32_t input_row = lists->work.input.row_bytes * window->stride_y;
    uint32_t output_row = (uint32_t)window->out_width * window->out_channels;
    uint32_t input_step = (uint32_t)window->stride_x * window->in_channels, output_step = window->out_channels;
    uint32_t travel = (uint32_t)snug_max((int32_t)lists->job.channels, SNUG_HELIUM_VECTOR);
    if (pixels == 1) pixels = rows, rows = 1, input_step = input_row, output_step = output_row;
    lists->job.input_skip = (int32_t)(input_step - (params->form == SNUG_HELIUM_SPREAD ? 0 : travel));
    lists->job.output_skip = (int32_t)(output_step - travel);
    bool repeats =
        params->form == SNUG_HELIUM_REPEATED && input_step == window->in_channels && output_step == input_step;
    for (; rows; rows--, to += output_row, moved += input_row) {
        if (repeats)
            sum_repeated_taps(lists, to, pixels, moved);
        else
            lists->sum(to, pixels, &lists->job, moved);
    }
}

static __attribute__((noinline)) void sum_row_taps(tap_lists *lists, int8_t *to, uint32_t first, uint32_t rows) {
    const snug_helium_depthwise_params *params = lists->work.params;
    const snug_window *window = &params->window;
    int32_t x = 0;
    do {
        int32_t left = x * window->stride_x - window->pad_left;
        uint32_t pixels = 1;
        if (x == params->first_clear) {
            pixels = params->clear_pixels;
            lists->job.taps = lists->row_taps;
        } else {
            aim_edge_taps(lists, left);
            lists->job.taps = lists->edge_taps;
        }
        sum_run_taps(lists, to + x * window->out_channels, pixels, (uint32_t)(left * window->in_channels) + first,
                     rows);
        x += (int32_t)pixels;
    } while (x < window->out_width);
}

/* Makes `channels` channels of the call's rows, from `first` on. Taps that served all the rows stay aimed. */
SNUG_SPECIALIZED void sum_depthwise_blocks(tap_lists *lists, uint32_t first, uint32_t channels) {
    const depthwise_call *work = &lists->work;
    const snug_window *window = &work->params->window;
    bool spreads = work->params->form == SNUG_HELIUM_SPREAD;
    lists->job.channels = channels;
    for (uint32_t done = 0, rows = snug_row_count(work->call); done < rows; done += lists->aimed_rows) {
        if (!first || lists->aimed_rows < rows) lists->aimed_rows = aim_row_taps(lists, work->call->first_row + done);
        sum_row_taps(lists, work->output + done * window->out_width * window->out_channels + first, spreads ? 0 : first,
                     lists->aimed_rows);
    }
}

static __attribute__((noinline)) snug_status sum_packed_taps(const snug_call *call, snug_helium_sum_taps *sum) {
    tap_lists lists;
    begin_depthwise(call, &lists.work);
    lists.work.blocks = snug_operand(call, SNUG_HELIUM_FILTERS);
    begin_tap_lists(&lists, sum);
    lists.job.s16_clamp = &lists.work.params->s16_clamp;
    sum_depthwise_blocks(&lists, 0, lists.work.params->window.out_channels);
    return end_depthwise(&lists.work);
}

snug_status snug_helium_packed_depthwise_s8(const snug_call *call) {
    return sum_packed_taps(call, snug_helium_sum_whole_blocks);
}

snug_status snug_helium_narrow_depthwise_s8(const snug_call *call) {
    return sum_packed_taps(call, snug_helium_sum_partial_block);
}

snug_status snug_helium_spread_depthwise_s8(const snug_call *call) {
    return sum_packed_taps(call, snug_helium_sum_spread_blocks);
}

snug_status snug_helium_packed_depthwise_s16(const snug_call *call) {
    return sum_packed_taps(call, snug_helium_sum_s16_blocks);
}

static __attribute__((noinline)) void pack_depthwise_blocks(const snug_call *call, int8_t *to, uint32_t first,
                                                            uint32_t end) {
    const snug_helium_depthwise_params *params = call->params;
    const snug_window *window = &params->window;
    const int8_t *filters = snug_operand(call, SNUG_HELIUM_FILTERS);
    snug_helium_channels channels = snug_helium_find_channels(call, &params->scales, -params->quant.in_zero);
    uint32_t taps = (uint32_t)window->filter_height * window->filter_width;
    snug_helium_strided_copy strides = {.bytes = snug_helium_least(window->out_channels, SNUG_HELIUM_VECTOR),
                                        .from_step = window->out_channels};
    for (; first < end; first += SNUG_HELIUM_VECTOR) {
        first = snug_helium_block_start(window, first);
        if (params->form == SNUG_HELIUM_SPREAD) to = snug_helium_spread_lanes(window, first, to);
        snug_helium_requant_lists requant = snug_helium_block_requant(to, taps);
        snug_helium_pack_taps(requant.sums, filters + first, taps, &strides);
        snug_helium_find_requant(&channels, first, strides.bytes, &requant);
        snug_helium_deal_requant(requant.sums, requant.mantissas);
        to = requant.shifts + SNUG_HELIUM_VECTOR;
    }
}

snug_status snug_helium_direct_depthwise_s8(const snug_call *call) {
    const snug_helium_depthwise_params *params = call->params;
    tap_lists lists;
    begin_depthwise(call, &lists.work);
    int8_t *blocks = lists.work.padding + snug_helium_tap_scratch(params);
    lists.work.blocks = blocks;
    if (params->form != SNUG_HELIUM_3X3)
        begin_tap_lists(&lists, params->form == SNUG_HELIUM_WHOLE    ? snug_helium_sum_whole_blocks
                                : params->form == SNUG_HELIUM_SPREAD ? snug_helium_sum_spread_blocks
                                                                     : snug_helium_sum_partial_block);
    for (uint32_t first = 0; first < params->window.out_channels; first += params->block) {
        first = snug_helium_block_start(&params->window, first);
        uint32_t channels = snug_helium_least(params->block, params->window.out_channels - first);
        pack_depthwise_blocks(call, blocks, first, first + channels);
        if (params->form == SNUG_HELIUM_3X3)
            sum_3x3_blocks(&lists.work, first, channels);
        else
            sum_depthwise_blocks(&lists, first, channels);
    }
    return end_depthwise(&lists.work);
}

#endif
