#include "backends/arm_dsp/s16.h"

#include "backends/arm_dsp/backend.h"
#include "backends/arm_dsp/emit.h"
#include "backends/arm_dsp/kernels/conv.h"
#include "backends/arm_dsp/kernels/depthwise.h"
#include "backends/arm_dsp/kernels/pointwise.h"
#include "backends/arm_dsp/kernels/s16.h"
#include "weights/filters.h"

/* Bytes of gathered vectors: what a batch may take, and what even one vector must fit in. */
enum { S16_BATCH = 256, S16_BATCH_FOR_SPEED = 4096, S16_VECTOR_LIMIT = 1280 };

/* The most scratch that pairs may take, unless that is no more than a few rows of the input. */
enum { S16_PAIR_SCRATCH = 1024, S16_PAIR_SCRATCH_FOR_SPEED = 32768, S16_PAIR_ROWS = 2 };

static bool s16_fit_shape(const snug_layer *layer, uint32_t depth) {
    uint32_t channels = snug_layer_channels(layer);
    return channels >= SNUG_DSP_LANES && channels <= UINT16_MAX / 2 && depth <= UINT16_MAX / 2;
}

static snug_dsp_shape s16_shape(const snug_layer *layer, uint32_t depth) {
    return (snug_dsp_shape){
        (uint16_t)(2 * depth), (uint16_t)(2 * snug_layer_channels(layer)), 0, 0, INT8_MIN, INT8_MAX};
}

static snug_window window_of_bytes(snug_window window) {
    window.in_channels = (uint16_t)(2 * window.in_channels);
    window.out_channels = (uint16_t)(2 * window.out_channels);
    return window;
}

static snug_ref make_lane_table(snug_node *node, const snug_layer *layer, const snug_dsp_s16_params *params) {
    uint32_t channels = snug_layer_channels(layer);
    snug_ref ref = SNUG_ABSENT;
    snug_dsp_lane *lanes = snug_new_table(node, channels * sizeof *lanes, &ref);
    for (uint32_t channel = 0; lanes && channel < channels; channel++)
        lanes[channel] =
            snug_dsp_make_lane(params, layer->bias.tensor.data, channel, snug_layer_multiplier(node, layer, channel));
    return ref;
}

static bool emit_s16_step(snug_node *node, const snug_layer *layer, snug_kernel_id kernel, bool pointwise,
                          uint32_t scratch_bytes, const void *params, uint32_t params_bytes) {
    snug_dsp_s16_params tail = {.min = (int16_t)layer->clamp.min,
                                .max = (int16_t)layer->clamp.max,
                                .wide = layer->wide,
                                .tabled = node->compiled || node->for_speed};
    if (layer->bias.present) tail.bias_bytes = (uint16_t)snug_type_bytes(layer->bias.tensor.type);
    snug_dsp_constants constants = {.zero_bias = SNUG_ABSENT,
                                    .multipliers = tail.tabled ? make_lane_table(node, layer, &tail)
                                                               : snug_layer_scales(node, layer, &tail.scales)};
    snug_dsp_begin_layer(node, layer, kernel, pointwise, &constants, scratch_bytes);
    snug_dsp_end_layer_with(node, params, params_bytes, &tail, sizeof tail);
    return true;
}

/* Their loop needs each sum to fit in 32 bits, and each lane's result to lie in a high word. */
static bool takes_s16_pairs(const snug_node *node, const snug_layer *layer, uint32_t scratch_bytes) {
    uint32_t channels = snug_layer_channels(layer), row_bytes = 2 * (layer->input.tensor.count / layer->input_rows);
    uint32_t limit = node->for_speed ? S16_PAIR_SCRATCH_FOR_SPEED : S16_PAIR_SCRATCH;
    if (!layer->wide || layer->output.tensor.count == channels || snug_dsp_filter_depth(layer) < SNUG_DSP_LANES ||
        (scratch_bytes > limit && scratch_bytes / S16_PAIR_ROWS > row_bytes) || !snug_layer_shrinks(node, layer))
        return false;
    for (uint32_t channel = 0; channel < channels; channel++) {
        snug_filter filter = snug_filter_of(node, layer, channel);
        int32_t magnitude = 0;
        for (uint32_t i = 0; i < filter.count; i++)
            magnitude += filter.weights[i] < 0 ? -filter.weights[i] : filter.weights[i];
        if (magnitude > INT32_MAX / -INT16_MIN) return false;
    }
    return true;
}

static bool emit_s16_vectors(snug_node *node, const snug_layer *layer, uint32_t depth) {
    uint32_t row_pixels = snug_dsp_row_pixels(layer), wide = snug_dsp_wide_bytes(depth);
    snug_dsp_pointwise_params params = {s16_shape(layer, depth), (uint16_t)row_pixels,
                                        SNUG_PACKS(node) && takes_s16_pairs(node, layer, wide)};
    snug_kernel_id kernel =
        params.widens ? SNUG_ARM_DSP_KERNEL(snug_arm_dsp_pointwise_s16) : SNUG_ARM_DSP_KERNEL(snug_arm_dsp_vectors_s16);
    return row_pixels <= UINT16_MAX &&
           emit_s16_step(node, layer, kernel, true, params.widens ? wide : 0, &params, sizeof params);
}

bool snug_dsp_s16_conv(snug_node *node, const snug_layer *layer) {
    uint32_t depth = snug_dsp_filter_depth(layer), bytes = 2 * depth;
    if (layer->groups != 1 || !s16_fit_shape(layer, depth)) return false;
    if (snug_dsp_is_pointwise(&layer->window)) return emit_s16_vectors(node, layer, depth);
    if (!node->for_speed && bytes > S16_VECTOR_LIMIT) return false;
    /* Beside a small input, one vector would take a loaded model's arena past the one that TFLM needs. */
    if (!node->for_speed && !node->compiled && bytes > S16_BATCH && bytes > layer->input.tensor.bytes / 16)
        return false;
    uint32_t batch = (node->for_speed ? S16_BATCH_FOR_SPEED : S16_BATCH) / bytes;
    snug_dsp_conv_params params = {.shape = s16_shape(layer, depth),
                                   .window = window_of_bytes(layer->window),
                                   .batch = (uint16_t)(batch ? batch : 1)};
    snug_dsp_inner_columns(&layer->window, &params.inner_first, &params.inner_end);
    snug_kernel_id kernel = SNUG_ARM_DSP_KERNEL(snug_arm_dsp_gathered_s16);
    uint32_t offset = snug_dsp_wide_bytes(depth) / 2 + SNUG_DSP_LANES; /* widening then stays behind its reading */
    if (SNUG_PACKS(node) && takes_s16_pairs(node, layer, offset + 2 * bytes)) {
        kernel = SNUG_ARM_DSP_KERNEL(snug_arm_dsp_conv_pairs_s16);
        params.batch = (uint16_t)(batch > 2 ? batch & ~1u : 2);
        params.direct = snug_dsp_has_whole_lines(&layer->window, SNUG_DSP_LANES);
        params.vectors_at = offset;
    }
    return emit_s16_step(node, layer, kernel, false, snug_dsp_conv_scratch_bytes(&params), &params, sizeof params);
}

bool snug_dsp_s16_depthwise(snug_node *node, const snug_layer *layer) {
    uint32_t channels = layer->window.in_channels, taps = snug_dsp_filter_depth(layer);
    if (layer->window.out_channels != channels || taps > SNUG_DSP_NARROW_PRODUCTS || !s16_fit_shape(layer, channels))
        return false;
    snug_dsp_depthwise_params params = {.shape = s16_shape(layer, channels), .window = window_of_bytes(layer->window)};
    snug_dsp_inner_columns(&layer->window, &params.inner_first, &params.inner_end);
    snug_kernel_id kernel = SNUG_PACKS(node) && layer->wide && snug_layer_shrinks(node, layer)
                                ? SNUG_ARM_DSP_KERNEL(snug_arm_dsp_depthwise_tabled_s16)
                                : SNUG_ARM_DSP_KERNEL(snug_arm_dsp_depthwise_s16);
    return emit_s16_step(node, layer, kernel, false, snug_dsp_tap_list_bytes(false, taps), &params, sizeof params);
}

bool snug_dsp_s16_dense(snug_node *node, const snug_layer *layer) {
    return layer->batches >= snug_dsp_step_rows(layer) && s16_fit_shape(layer, layer->depth) &&
           emit_s16_vectors(node, layer, layer->depth);
}
