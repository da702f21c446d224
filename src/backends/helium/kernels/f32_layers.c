#include "backends/helium/kernels/f32_layers.h"

#include "backends/helium/kernels/f32_scalar_loops.h"
#include "backends/helium/kernels/im2col.h"
#include "backends/helium/kernels/runs.h"
#include "backends/helium/kernels/strided_copy.h"

#if SNUG_HAVE_HELIUM

static snug_helium_f32_job describe_f32_product(const snug_call *call) {
    const snug_helium_f32_params *layer = call->params;
    return (snug_helium_f32_job){.filters = snug_operand(call, SNUG_HELIUM_FILTERS),
                                 .filter_step = layer->depth * sizeof(float),
                                 .depth = layer->depth,
                                 .channels = layer->channels,
                                 .input_step = layer->depth * sizeof(float),
                                 .output_step = layer->channels * sizeof(float),
                                 .min = layer->limits[0],
                                 .max = layer->limits[1],
                                 .biases = snug_operand(call, SNUG_HELIUM_F32_BIAS)};
}

static void start_f32_sums(float *sums, const float *biases, uint32_t count) {
    if (biases)
        snug_helium_copy(sums, biases, count * sizeof *sums);
    else
        snug_helium_fill(sums, 0, count * sizeof *sums);
}

snug_status snug_helium_pointwise_f32(const snug_call *call) {
    const snug_helium_f32_params *layer = call->params;
    snug_helium_f32_job job = describe_f32_product(call);
    snug_helium_multiply_f32(snug_first_row(call, SNUG_HELIUM_INPUT, layer->row_items * job.input_step),
                             snug_first_row(call, SNUG_HELIUM_OUTPUT, layer->row_items * job.output_step),
                             snug_row_count(call) * layer->row_items, &job);
    return SNUG_OK;
}

/* Rows are added one at a time, so that the sums do not depend on where calls are cut. */
snug_status snug_helium_dense_f32(const snug_call *call) {
    const snug_helium_f32_params *layer = call->params;
    snug_helium_f32_job job = describe_f32_product(call);
    const float *input = snug_first_row(call, SNUG_HELIUM_INPUT, layer->row_items * sizeof *input);
    float *output = snug_operand(call, SNUG_HELIUM_OUTPUT), *carry = snug_operand(call, SNUG_HELIUM_F32_CARRY);
    float *sums = carry ? carry : output;
    if (call->first_row == 0) start_f32_sums(sums, job.biases, job.channels);
    job.depth = layer->row_items;
    job.filters += call->first_row * job.depth;
    for (uint32_t rows = snug_row_count(call); rows; rows--, input += job.depth, job.filters += job.depth)
        snug_helium_accumulate_f32(sums, &job, input);
    if (call->end_row * job.depth == layer->depth) snug_helium_clamp_f32(output, sums, job.channels, layer->limits);
    return SNUG_OK;
}

/* The product's filters are the job. */
static void multiply_f32_columns(const int8_t *input, int8_t *output, uint32_t pixels,
                                 const snug_helium_product *product) {
    snug_helium_f32_job job = *(const snug_helium_f32_job *)product->filters;
    job.input_step = product->input_step;
    snug_helium_multiply_f32(input, output, pixels, &job);
}

snug_status snug_helium_im2col_f32(const snug_call *call) {
    const snug_helium_f32_conv *conv = call->params;
    snug_helium_f32_job group = describe_f32_product(call);
    snug_helium_convolution job;
    snug_helium_begin_convolution(&job, call, &conv->window, multiply_f32_columns, conv->capacity);
    job.output = snug_first_row(call, SNUG_HELIUM_OUTPUT, conv->layer.row_items * group.output_step);
    job.scratch = snug_operand(call, SNUG_HELIUM_SCRATCH);
    job.product.filters = &group;
    job.product.depth = group.filter_step;
    job.product.output_step = group.output_step;
    job.product.quant.in_zero = 0;
    job.channels /= conv->groups;
    group.channels /= conv->groups;
    for (; job.first_channel < conv->window.in_channels; job.first_channel += job.channels) {
        snug_helium_convolve_im2col(&job);
        job.output += group.channels * sizeof(float);
        group.filters += group.channels * group.depth;
        if (group.biases) group.biases += group.channels;
    }
    return SNUG_OK;
}

static inline void add_f32_tap(float *sums, const float *values, const float *weights, uint32_t inputs,
                               uint32_t multiplier) {
    if (multiplier == 1) {
        snug_helium_multiply_add_f32(sums, values, weights, inputs);
        return;
    }
    for (; inputs; inputs--, sums += multiplier, weights += multiplier)
        snug_helium_scale_add_f32(sums, values++, weights, multiplier);
}

snug_status snug_helium_depthwise_f32(const snug_call *call) {
    const snug_helium_f32_conv *conv = call->params;
    const snug_window *window = &conv->window;
    const float *filters = snug_operand(call, SNUG_HELIUM_FILTERS), *biases = snug_operand(call, SNUG_HELIUM_F32_BIAS);
    uint32_t channels = window->out_channels, row_values = window->out_width * channels;
    uint32_t inputs = window->in_channels / sizeof(float), multiplier = channels / inputs;
    float *output = snug_first_row(call, SNUG_HELIUM_OUTPUT, row_values * sizeof *output), *sums = output;
    snug_rows input;
    snug_operand_rows(call, SNUG_HELIUM_INPUT, (uint32_t)window->in_width * window->in_channels, &input);
    for (uint32_t row = call->first_row; row < call->end_row; row++) {
        snug_taps rows = snug_helium_rows_inside(window, row);
        for (int32_t x = 0; x < window->out_width; x++, sums += channels) {
            snug_taps columns = snug_helium_columns_inside(window, x);
            start_f32_sums(sums, biases, channels);
            for (uint32_t k = 0; k < rows.count; k++) {
                const float *from =
                    (float *)snug_row(&input, rows.first + k * window->dilation_y) + columns.first * inputs;
                const float *tap = filters + ((rows.tap + k) * window->filter_width + columns.tap) * channels;
                for (uint32_t left = columns.count; left; left--, from += window->dilation_x * inputs, tap += channels)
                    add_f32_tap(sums, from, tap, inputs, multiplier);
            }
        }
    }
    snug_helium_clamp_f32(output, output, snug_row_count(call) * row_values, conv->layer.limits);
    return SNUG_OK;
}

#endif
