#include "backends/helium/steps.h"

#include "backends/helium/kernels/im2col.h"
#include "backends/helium/kernels/s16_layers.h"

bool snug_helium_window_is_modest(const snug_window *window) {
    return (uint32_t)window->filter_width * window->dilation_x <= INT16_MAX &&
           (uint32_t)window->filter_height * window->dilation_y <= INT16_MAX && window->pad_left <= INT16_MAX &&
           (uint32_t)window->out_width * window->stride_x <= INT16_MAX &&
           (uint32_t)window->out_height * window->stride_y <= INT32_MAX / 2;
}

bool snug_helium_takes(const snug_node *node, const snug_layer *layer) {
    return layer->input.tensor.type != SNUG_FLOAT32 && snug_layer_channels(layer) <= INT16_MAX &&
           snug_helium_window_is_modest(&layer->window) && layer->scales.source != SNUG_SCALES_TABLE &&
           snug_layer_shrinks(node, layer);
}

snug_helium_quant_params snug_helium_quant_params_of(const snug_layer *layer) {
    return (snug_helium_quant_params){(int8_t)layer->input.tensor.zero_point, (int8_t)layer->output.tensor.zero_point,
                                      (int8_t)layer->clamp.min, (int8_t)layer->clamp.max};
}

uint32_t snug_helium_batch_within(uint32_t pixels, uint32_t together, uint32_t bytes, uint32_t first, uint32_t step) {
    uint32_t most = first < bytes ? (bytes - first) / step + 1 : 1;
    if (pixels <= most || pixels <= together) return pixels;
    uint32_t tiles = (pixels + together - 1) / together, most_tiles = most < together ? 1 : most / together;
    uint32_t batches = (tiles + most_tiles - 1) / most_tiles;
    return (tiles + batches - 1) / batches * together;
}

uint32_t snug_helium_columns_within(const snug_layer *layer, uint32_t together, uint32_t depth, uint32_t *bytes) {
    const snug_window *window = &layer->window;
    uint32_t step = layer->groups == 1 ? snug_helium_column_step(window, depth) : depth;
    uint32_t columns = snug_helium_batch_within(layer->rows * window->out_width, together, *bytes, depth, step);
    *bytes = depth + (columns - 1) * step;
    return columns;
}

void snug_helium_begin_rows(snug_node *node, const snug_layer *layer, snug_kernel_id kernel, uint32_t rows) {
    snug_begin_step(node, kernel, rows);
    if (layer->batches == 1 && rows > 1)
        snug_write(node, &layer->output);
    else
        snug_write_rows(node, &layer->output);
    if (layer->units || snug_helium_is_pointwise(layer))
        snug_read_rows(node, &layer->input);
    else
        snug_read_reach(node, &layer->input, layer->input_rows, layer->reach);
}

void snug_helium_begin(snug_node *node, const snug_layer *layer, snug_kernel_id kernel, snug_ref packed_filters,
                       uint32_t scratch_bytes) {
    snug_helium_begin_rows(node, layer, kernel, layer->batches == 1 ? 1 : layer->rows);
    snug_use(node, packed_filters);
    snug_use_scratch(node, scratch_bytes);
}

/* The threshold is found by bisection, since it must agree with the rounding of snug_derive_multiplier. */
snug_helium_scales snug_helium_scales_for_lanes(snug_scales ratio) {
    enum { FRACTIONS = 1 << 23 };
    if (!snug_scales_are_derived(&ratio)) return (snug_helium_scales){.high = ratio.high, .exponent = ratio.exponent};
    snug_helium_scales scales = {ratio.low << 1, ratio.high << 1 | ratio.low >> 31, UINT32_MAX,
                                 (int16_t)(ratio.exponent - 1), ratio.nudge};
    ratio.exponent = 0;
    uint32_t least = 0; /* a float's bits, with an exponent of zero */
    for (uint32_t span = FRACTIONS; span; span /= 2) {
        uint32_t bits = least + span - 1;
        float scale;
        memcpy(&scale, &bits, sizeof scale);
        if (bits < FRACTIONS && snug_derive_multiplier(&ratio, &scale).shift < 0) least += span;
    }
    if (least < FRACTIONS) scales.threshold = least << 8 | 0x80000000u;
    return scales;
}

void snug_helium_begin_direct(snug_node *node, const snug_layer *layer, snug_kernel_id kernel,
                              snug_helium_scales *scales, snug_ref other_bias, uint32_t scratch_bytes) {
    snug_vector filter_scales = layer->filter.tensor.scales;
    snug_ref multipliers = SNUG_ABSENT;
    if (snug_scales_are_derived(&layer->scales))
        multipliers = snug_model_bytes(node, filter_scales.data, filter_scales.count * (uint32_t)sizeof(float));
    *scales = snug_helium_scales_for_lanes(layer->scales);
    snug_helium_begin_rows(node, layer, kernel, layer->rows);
    snug_read(node, &layer->filter);
    snug_use_scratch(node, scratch_bytes);
    if (other_bias == SNUG_ABSENT)
        snug_read(node, &layer->bias);
    else
        snug_use(node, other_bias);
    snug_use(node, multipliers);
}

void snug_helium_pack_requant(const snug_node *node, const snug_layer *layer, uint32_t channel, int32_t *bias,
                              int32_t *mantissa, int8_t *shift) {
    snug_multiplier multiplier = snug_layer_multiplier(node, layer, channel);
    *shift = (int8_t)multiplier.shift;
    if (SNUG_PACKS(node) && layer->wide) {
        *bias = layer->bias.present ? ((const int32_t *)layer->bias.tensor.data)[(size_t)2 * channel]
                                    : 0; /* the low word */
        *mantissa = snug_helium_wide_mantissa(multiplier.mantissa);
    } else {
        *bias = snug_folded_bias(node, layer, channel);
        *mantissa = multiplier.mantissa;
    }
}

bool snug_helium_is_pointwise(const snug_layer *layer) {
    const snug_window *window = &layer->window;
    return layer->groups == 1 && window->filter_height == 1 && window->filter_width == 1 && window->stride_y == 1 &&
           window->stride_x == 1 && window->out_height == window->in_height && window->out_width == window->in_width &&
           !window->pad_top && !window->pad_left;
}
