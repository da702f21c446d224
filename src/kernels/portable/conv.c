#include "kernels/portable/conv.h"

#include "kernels/portable/decode.h"

typedef struct conv_method {
    const snug_arithmetic *arithmetic;
    snug_tile_multiplier *multiply_lanes; /* with a plain filter */
    snug_decoder *decode;                 /* with an encoded one */
} conv_method;

static uint32_t conv_in_width(const snug_conv_params *params) {
    return snug_full_width(params->window.in_width, params->extra.in);
}
static uint32_t conv_out_width(const snug_conv_params *params) {
    return snug_full_width(params->window.out_width, params->extra.out);
}

/* Elements from one tap's weights to the next's, in the filter or in its expanded channel. */
static uint32_t conv_tap_step(const snug_conv_params *params, const conv_method *method) {
    return params->form == SNUG_CONV_DEPTHWISE && !method->decode ? params->window.out_channels : params->group_inputs;
}

static void set_conv_steps(snug_tile *tile, const snug_conv_params *params, uint32_t tap_step) {
    const snug_window *window = &params->window;
    tile->run_step = (uint32_t)window->dilation_x * window->in_channels;
    tile->row_step = (uint32_t)window->dilation_y * conv_in_width(params) * window->in_channels;
    tile->filter_run_step = tap_step;
    tile->filter_row_step = tap_step * window->filter_width;
    tile->filter_lane_step = params->form == SNUG_CONV_DEPTHWISE ? 1 : tile->filter_row_step * window->filter_height;
    if (params->form == SNUG_CONV_TRANSPOSED) {
        tile->filter_run_step *= 0u - window->stride_x;
        tile->filter_row_step *= 0u - window->stride_y;
    }
}

/* The input rows that an output row reads. */
typedef struct conv_rows {
    snug_rows input;
    uint32_t first, count;
} conv_rows;

/* Sets them, and returns the filter row of the first. */
static uint32_t set_conv_rows(snug_tile *tile, conv_rows *rows, const snug_call *call, uint32_t row,
                              uint32_t value_bytes) {
    const snug_conv_params *params = call->params;
    const snug_window *window = &params->window;
    uint32_t image = row < window->out_height ? 0 : row / window->out_height, y = row - image * window->out_height;
    snug_taps taps =
        params->form == SNUG_CONV_TRANSPOSED
            ? snug_gather_taps(y + window->pad_top, window->in_height, window->filter_height, window->stride_y)
            : snug_clip_taps((int32_t)(y * window->stride_y) - window->pad_top, window->in_height,
                             window->filter_height, window->dilation_y);
    uint32_t row_elements = conv_in_width(params) * window->in_channels;
    uint32_t first = image * window->in_height + taps.first;
    snug_operand_rows(call, SNUG_LAYER_INPUT, row_elements * value_bytes, &rows->input);
    rows->first = first;
    rows->count = tile->rows = row_elements ? taps.count : 0;
    if (rows->input.ring_rows) {
        first %= rows->input.ring_rows;
        tile->ring = rows->input.ring_rows * row_elements;
    }
    tile->input = rows->input.data;
    tile->row_at = first * row_elements;
    return taps.tap;
}

/* Pooled rows are no fixed distance apart, so each is multiplied on its own. */
static void multiply_pooled_rows(snug_tile *tile, const conv_rows *rows, uint32_t dilation,
                                 snug_tile_multiplier *multiply) {
    tile->rows = 1;
    for (uint32_t k = 0; k < rows->count; k++, tile->filter_at += tile->filter_row_step) {
        tile->input = snug_row(&rows->input, rows->first + k * dilation);
        multiply(tile);
    }
}

/* Makes the tile's channels along one output row. `filter_at` is their first weight in the first filter row read. */
static void convolve_tile_row(snug_tile *tile, const conv_rows *rows, const snug_conv_params *params,
                              const conv_method *method, uint32_t input_channel, uint32_t filter_at, uint8_t *out) {
    const snug_window *window = &params->window;
    const snug_arithmetic *arithmetic = method->arithmetic;
    uint32_t tap_step = conv_tap_step(params, method);
    bool own_inputs = tile->lanes > params->group_outputs;
    bool one_run = !own_inputs && tile->run_step == params->group_inputs && tile->filter_run_step == tile->run_step;
    snug_tile_multiplier *multiply = own_inputs ? method->multiply_lanes : arithmetic->multiply;
    size_t pixel_bytes = (size_t)window->out_channels * arithmetic->value_bytes;
    if (arithmetic->find_multipliers) arithmetic->find_multipliers(tile);
    for (uint32_t x = 0, in_width = conv_in_width(params), end = conv_out_width(params); x < end; x++) {
        snug_taps taps = params->form == SNUG_CONV_TRANSPOSED
                             ? snug_gather_taps(x + window->pad_left, in_width, window->filter_width, window->stride_x)
                             : snug_clip_taps((int32_t)(x * window->stride_x) - window->pad_left, (int32_t)in_width,
                                              window->filter_width, window->dilation_x);
        tile->run_at = taps.first * window->in_channels + input_channel;
        tile->filter_at = filter_at + taps.tap * tap_step;
        tile->runs = one_run ? 1 : taps.count;
        tile->length = one_run ? taps.count * tap_step : params->group_inputs;
        if (rows->input.positions)
            multiply_pooled_rows(tile, rows, window->dilation_y, multiply);
        else
            multiply(tile);
        arithmetic->finish(tile, out + x * pixel_bytes);
    }
}

static snug_status convolve_rows(const snug_call *call, const conv_method *method) {
    const snug_conv_params *params = call->params;
    const snug_window *window = &params->window;
    bool depthwise = params->form == SNUG_CONV_DEPTHWISE;
    uint32_t value_bytes = method->arithmetic->value_bytes, channels = window->out_channels;
    uint32_t row_bytes = conv_out_width(params) * channels * value_bytes;
    uint8_t *out = snug_first_row(call, SNUG_LAYER_OUTPUT, row_bytes);
    snug_tile tile;
    snug_start_tile(&tile, call, &params->product);
    set_conv_steps(&tile, params, conv_tap_step(params, method));

    for (uint32_t row = call->first_row; row < call->end_row; row++, out += row_bytes) {
        conv_rows rows;
        uint32_t first_tap = set_conv_rows(&tile, &rows, call, row, value_bytes) * window->filter_width;
        uint32_t input_channel = 0, group_end = params->group_outputs;
        for (uint32_t channel = 0; channel < channels; channel += tile.lanes) {
            for (; channel >= group_end; group_end += params->group_outputs) input_channel += params->group_inputs;
            uint32_t end = depthwise && params->group_outputs == 1 ? channels : group_end;
            uint32_t filter_at = channel * tile.filter_lane_step;
            if (method->decode) {
                method->decode(call, SNUG_LAYER_ENCODED, filter_at, depthwise ? channels : 1,
                               (uint32_t)window->filter_height * window->filter_width * params->group_inputs,
                               snug_operand(call, SNUG_LAYER_FILTER));
                filter_at = 0;
                end = channel + 1;
            }
            snug_place_tile(&tile, channel, end - channel);
            convolve_tile_row(&tile, &rows, params, method, input_channel,
                              filter_at + first_tap * conv_tap_step(params, method),
                              out + (size_t)channel * value_bytes);
        }
    }
    return SNUG_OK;
}

snug_status snug_convolve_with(const snug_call *call, const snug_arithmetic *arithmetic,
                               snug_tile_multiplier *multiply_lanes) {
    return convolve_rows(call, &(conv_method){arithmetic, multiply_lanes, NULL});
}

#define DEFINE_CONV_KERNEL(name, ...)                    \
    snug_status name(const snug_call *call) {            \
        static const conv_method method = {__VA_ARGS__}; \
        return convolve_rows(call, &method);             \
    }

DEFINE_CONV_KERNEL(snug_conv_s8, &snug_arithmetic_s8, snug_multiply_lanes_s8, NULL)
DEFINE_CONV_KERNEL(snug_conv_u8, &snug_arithmetic_u8, snug_multiply_lanes_u8, NULL)
DEFINE_CONV_KERNEL(snug_conv_s16, &snug_arithmetic_s16, snug_multiply_lanes_s16, NULL)
DEFINE_CONV_KERNEL(snug_conv_f32, &snug_arithmetic_f32, snug_multiply_lanes_f32, NULL)
DEFINE_CONV_KERNEL(snug_conv_s8_encoded, &snug_arithmetic_s8, NULL, snug_decode)
DEFINE_CONV_KERNEL(snug_conv_s16_encoded, &snug_arithmetic_s16, NULL, snug_decode)
DEFINE_CONV_KERNEL(snug_conv_f32_encoded, &snug_arithmetic_f32, NULL, snug_decode)
