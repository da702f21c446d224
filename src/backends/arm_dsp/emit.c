#include "backends/arm_dsp/emit.h"

#include "backends/arm_dsp/kernels/conv.h"
#include "backends/arm_dsp/kernels/s16.h"
#include "weights/filters.h"

enum { LOADED_TABLE_LIMIT = 1024, LOADED_TABLE_LIMIT_FOR_SPEED = 16384 };

uint32_t snug_dsp_filter_depth(const snug_layer *layer) {
    return layer->filter.tensor.count / snug_layer_channels(layer);
}

bool snug_dsp_fits_shape(const snug_layer *layer) {
    uint32_t channels = snug_layer_channels(layer);
    return layer->input.tensor.type == SNUG_INT8 && channels <= UINT16_MAX &&
           snug_dsp_filter_depth(layer) <= UINT16_MAX;
}

bool snug_dsp_takes_layer(const snug_node *node, const snug_layer *layer) {
    return snug_dsp_fits_shape(layer) && snug_layer_shrinks(node, layer);
}

bool snug_dsp_affords_table(const snug_node *node, uint64_t bytes) {
    return node->compiled || bytes <= (node->for_speed ? LOADED_TABLE_LIMIT_FOR_SPEED : LOADED_TABLE_LIMIT);
}

snug_dsp_shape snug_dsp_shape_of(const snug_layer *layer, uint32_t depth) {
    return (snug_dsp_shape){(uint16_t)depth,
                            (uint16_t)snug_layer_channels(layer),
                            (int8_t)layer->input.tensor.zero_point,
                            (int8_t)layer->output.tensor.zero_point,
                            (int8_t)layer->clamp.min,
                            (int8_t)layer->clamp.max};
}

uint32_t snug_dsp_step_rows(const snug_layer *layer) {
    bool whole = layer->batches == 1 && layer->depth / 2 <= layer->units * sizeof(int32_t);
    return whole ? 1 : layer->rows;
}

uint32_t snug_dsp_row_pixels(const snug_layer *layer) {
    return layer->output.tensor.count / snug_layer_channels(layer) / snug_dsp_step_rows(layer);
}

bool snug_dsp_is_pointwise(const snug_window *w) {
    return w->filter_height == 1 && w->filter_width == 1 && w->stride_y == 1 && w->stride_x == 1 &&
           w->in_height == w->out_height && w->in_width == w->out_width;
}

void snug_dsp_inner_columns(const snug_window *window, uint16_t *first, uint16_t *end) {
    int32_t stride = window->stride_x, span = (window->filter_width - 1) * window->dilation_x + 1;
    int32_t slack = window->in_width + window->pad_left - span;
    *first = (uint16_t)((window->pad_left + stride - 1) / stride);
    *end = (uint16_t)(slack < 0 ? 0 : snug_min(slack / stride + 1, window->out_width));
}

snug_dsp_constants snug_dsp_plain_constants(snug_node *node, const snug_layer *layer) {
    uint32_t channels = snug_layer_channels(layer);
    snug_dsp_constants constants = {.zero_bias = SNUG_ABSENT, .multipliers = SNUG_ABSENT};
    if (!layer->bias.present) snug_new_table(node, channels * sizeof(int32_t), &constants.zero_bias);
    if (!node->compiled && !node->for_speed && layer->scales.source != SNUG_SCALES_TABLE) {
        constants.multipliers = snug_layer_scales(node, layer, &constants.scales);
        constants.multiplier_bytes = snug_dsp_multiplier_bytes(&constants.scales, channels);
        return constants;
    }
    constants.scales.source = SNUG_SCALES_TABLE;
    snug_dsp_multiplier *multipliers = snug_new_table(node, channels * sizeof *multipliers, &constants.multipliers);
    for (uint32_t channel = 0; multipliers && channel < channels; channel++)
        multipliers[channel] = snug_dsp_make_multiplier(snug_layer_multiplier(node, layer, channel));
    return constants;
}

void snug_dsp_begin_layer(snug_node *node, const snug_layer *layer, snug_kernel_id kernel, bool pointwise,
                          const snug_dsp_constants *constants, uint64_t scratch_bytes) {
    snug_begin_step(node, kernel, snug_dsp_step_rows(layer));
    snug_write_rows(node, &layer->output);
    if (pointwise)
        snug_read_rows(node, &layer->input);
    else
        snug_read_reach(node, &layer->input, layer->input_rows, layer->reach);
    snug_use_scratch(node, constants->multiplier_bytes + scratch_bytes);
    if (constants->packed) {
        snug_use(node, constants->table);
        return;
    }
    snug_read(node, &layer->filter);
    if (layer->bias.present)
        snug_read(node, &layer->bias);
    else
        snug_use(node, constants->zero_bias);
    snug_use(node, constants->multipliers);
}

SNUG_SPECIALIZED void end_joined_step(snug_node *node, const void *params, uint32_t bytes, const void *tail,
                                      uint32_t tail_bytes) {
    uint8_t joined[sizeof(snug_dsp_grouped_params) + sizeof(snug_dsp_s16_params)]; /* the longest of each */
    memcpy(joined, params, bytes);
    memcpy(joined + bytes, tail, tail_bytes);
    snug_end_step(node, joined, bytes + tail_bytes, SNUG_FINDS_EACH_ROW);
}

void snug_dsp_end_layer_with(snug_node *node, const void *params, uint32_t bytes, const void *tail,
                             uint32_t tail_bytes) {
    end_joined_step(node, params, bytes, tail, tail_bytes);
}

void snug_dsp_end_layer(snug_node *node, const snug_dsp_constants *constants, const void *params, uint32_t bytes) {
    end_joined_step(node, params, bytes, &constants->scales, constants->packed ? 0 : sizeof(snug_scales));
}
