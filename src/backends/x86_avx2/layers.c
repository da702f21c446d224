/* Chooses between packed kernels, which are for speed, and direct ones, which cost no RAM. */
#include "backends/x86_avx2/backend.h"

#include "backends/x86_avx2/kernels/direct.h"
#include "backends/x86_avx2/packing.h"
#include "weights/filters.h"

/* Fewer vectors than this are bound by the bytes of their weights, which packing would double. */
enum { AVX2_PACKED_BATCHES = 3 };

#define AVX2_TYPED_KERNEL(layer, s8, f32) \
    ((layer)->input.tensor.type == SNUG_INT8 ? SNUG_X86_AVX2_KERNEL(s8) : SNUG_X86_AVX2_KERNEL(f32))

static bool avx2_takes(const snug_node *node, const snug_layer *layer) {
    if (layer->input.tensor.type != SNUG_INT8) return layer->input.tensor.type == SNUG_FLOAT32;
    for (uint32_t channel = 0; channel < layer->filter.tensor.scales.count; channel++)
        if (!snug_avx2_can_rescale(snug_layer_multiplier(node, layer, channel))) return false;
    return true;
}

static snug_avx2_coding avx2_coding(const snug_layer *layer) {
    if (layer->input.tensor.type == SNUG_FLOAT32)
        return (snug_avx2_coding){.real_min = layer->real_clamp.min, .real_max = layer->real_clamp.max};
    return (snug_avx2_coding){.input_zero_point = (int16_t)layer->input.tensor.zero_point,
                              .output_zero_point = (int16_t)layer->output.tensor.zero_point,
                              .min = (int16_t)layer->clamp.min,
                              .max = (int16_t)layer->clamp.max};
}

/* Returns the operand for the scales. */
static snug_ref resolve_avx2_direct(snug_node *node, const snug_layer *layer, snug_avx2_direct_params *params) {
    params->coding = avx2_coding(layer);
    return layer->input.tensor.type == SNUG_INT8 ? snug_layer_scales(node, layer, &params->scales) : SNUG_ABSENT;
}

/* `folded` is a table to use for the bias, or SNUG_ABSENT. */
static void use_avx2_weights(snug_node *node, const snug_layer *layer, snug_ref folded, snug_ref scales) {
    snug_read(node, &layer->filter);
    if (folded == SNUG_ABSENT)
        snug_read(node, &layer->bias);
    else
        snug_use(node, folded);
    snug_use(node, scales);
}

static void emit_avx2_windows(snug_node *node, const snug_layer *layer, snug_kernel_id kernel) {
    snug_avx2_window_params params = {.window = layer->window, .groups = layer->groups};
    snug_ref scales = resolve_avx2_direct(node, layer, &params.direct);
    snug_begin_step(node, kernel, layer->rows);
    snug_write_rows(node, &layer->output);
    snug_read_reach(node, &layer->input, layer->input_rows, layer->reach);
    use_avx2_weights(node, layer, SNUG_ABSENT, scales);
    snug_end_step(node, &params, sizeof params, SNUG_FINDS_EACH_ROW);
}

bool snug_x86_avx2_conv(snug_node *node, const snug_layer *layer) {
    if (!avx2_takes(node, layer)) return false;
    if (!node->for_speed || layer->groups > 1 || !snug_avx2_emit_packed(node, layer, avx2_coding(layer), false))
        emit_avx2_windows(node, layer, AVX2_TYPED_KERNEL(layer, snug_avx2_conv_s8, snug_avx2_conv_f32));
    return true;
}

/* With one input channel it is an ordinary convolution. */
bool snug_x86_avx2_depthwise(snug_node *node, const snug_layer *layer) {
    if (!avx2_takes(node, layer)) return false;
    if (!node->for_speed || !snug_avx2_emit_packed(node, layer, avx2_coding(layer), layer->groups > 1))
        emit_avx2_windows(node, layer, AVX2_TYPED_KERNEL(layer, snug_avx2_depthwise_s8, snug_avx2_depthwise_f32));
    return true;
}

/* Several vectors are the pixels of a 1x1 convolution. */
static bool emit_avx2_dense_as_conv(snug_node *node, const snug_layer *layer) {
    uint32_t width = layer->batches / layer->rows;
    if (layer->batches < AVX2_PACKED_BATCHES || (layer->rows | width | layer->depth | layer->units) > UINT16_MAX)
        return false;
    snug_layer conv = *layer;
    conv.window = (snug_window){.in_channels = (uint16_t)layer->depth, .out_channels = (uint16_t)layer->units};
    snug_window *window = &conv.window;
    window->in_height = window->out_height = (uint16_t)layer->rows;
    window->in_width = window->out_width = (uint16_t)width;
    window->filter_height = window->stride_y = window->dilation_y = 1;
    window->filter_width = window->stride_x = window->dilation_x = 1;
    return snug_avx2_emit_packed(node, &conv, avx2_coding(layer), false);
}

/* Lets a dense layer multiply bytes where it may spend a table, and returns that; otherwise SNUG_ABSENT. */
static snug_ref narrow_avx2_dense(snug_node *node, const snug_layer *layer, bool per_channel,
                                  snug_avx2_dense_params *params) {
    snug_ref ref = SNUG_ABSENT;
    if (layer->input.tensor.type != SNUG_INT8 || layer->batches > 1 || !(node->for_speed || node->compiled)) return ref;
    const int8_t *weights = layer->filter.tensor.data;
    bool symmetric = true, avx512 = snug_avx512_suits(node);
    for (uint32_t i = 0; i < layer->filter.tensor.count; i++) symmetric &= weights[i] != INT8_MIN;
    int32_t *biases =
        symmetric ? snug_new_table(node, (uint64_t)layer->units * (per_channel ? 3 : 1) * sizeof *biases, &ref) : NULL;
    if (!biases) return SNUG_ABSENT;
    params->products = avx512 ? SNUG_AVX512_NARROW : SNUG_AVX2_NARROW;
    params->direct.coding.input_zero_point = avx512 ? INT8_MIN : 0;
    for (uint32_t unit = 0; unit < layer->units; unit++)
        biases[unit] = snug_avx2_folded_bias(node, layer, unit, params->direct.coding.input_zero_point);
    for (uint32_t unit = 0; unit < layer->units && per_channel; unit++) {
        snug_multiplier multiplier = snug_layer_multiplier(node, layer, unit);
        biases[layer->units + unit] = multiplier.mantissa;
        biases[2 * layer->units + unit] = multiplier.shift;
    }
    return ref;
}

bool snug_x86_avx2_dense(snug_node *node, const snug_layer *layer) {
    if (!avx2_takes(node, layer)) return false;
    if (node->for_speed && emit_avx2_dense_as_conv(node, layer)) return true;
    snug_avx2_dense_params params = {
        .depth = layer->depth, .units = layer->units, .row_values = layer->input.tensor.count / layer->rows};
    bool accumulates = params.row_values < layer->depth;
    snug_ref scales = resolve_avx2_direct(node, layer, &params.direct);
    snug_ref folded = narrow_avx2_dense(node, layer, scales != SNUG_ABSENT, &params);
    snug_begin_step(node, AVX2_TYPED_KERNEL(layer, snug_avx2_dense_s8, snug_avx2_dense_f32), layer->rows);
    (accumulates ? snug_write : snug_write_rows)(node, &layer->output);
    snug_read_rows(node, &layer->input);
    use_avx2_weights(node, layer, folded, scales);
    snug_use_carry(node, accumulates ? (uint64_t)layer->units * sizeof(uint32_t) : 0);
    snug_end_step(node, &params, sizeof params, 0);
    return true;
}
