#include "weights/filters.h"

uint32_t snug_layer_channels(const snug_layer *layer) {
    return layer->units ? layer->units : layer->window.out_channels;
}

snug_filter snug_filter_of(const snug_node *node, const snug_layer *layer, uint32_t channel) {
    const int8_t *weights = layer->filter.tensor.data;
    uint32_t channels = snug_layer_channels(layer), count = layer->filter.tensor.count / channels;
    if (node->op->code == SNUG_CODE_DEPTHWISE_CONV_2D) return (snug_filter){weights + channel, count, channels};
    return (snug_filter){weights + (size_t)channel * count, count, 1};
}

static int32_t channel_bias(const snug_layer *layer, uint32_t channel) {
    return layer->bias.present ? ((const int32_t *)layer->bias.tensor.data)[channel] : 0;
}

int32_t snug_folded_bias(const snug_node *node, const snug_layer *layer, uint32_t channel) {
    snug_filter filter = snug_filter_of(node, layer, channel);
    int32_t sum = 0;
    for (uint32_t i = 0; i < filter.count; i++) sum = snug_wrapping_add(sum, filter.weights[i * filter.stride]);
    return (int32_t)((uint32_t)channel_bias(layer, channel) - (uint32_t)sum * (uint32_t)layer->input.tensor.zero_point);
}

static int32_t channel_output(const snug_layer *layer, int64_t sum, snug_multiplier multiplier) {
    int32_t zero = layer->output.tensor.zero_point;
    return snug_clamp(snug_rescale((int32_t)sum, multiplier), layer->clamp.min - zero, layer->clamp.max - zero) + zero;
}

/* While nothing overflows, an output rises with its sum, so the least and greatest sums bound it. */
bool snug_constant_channel(const snug_node *node, const snug_layer *layer, uint32_t channel, int8_t *value) {
    snug_filter filter = snug_filter_of(node, layer, channel);
    int32_t below = INT8_MIN - layer->input.tensor.zero_point, above = INT8_MAX - layer->input.tensor.zero_point;
    int64_t least = channel_bias(layer, channel), greatest = least;
    for (uint32_t i = 0; i < filter.count; i++) {
        int8_t weight = filter.weights[i * filter.stride];
        least += (int64_t)weight * (weight < 0 ? above : below);
        greatest += (int64_t)weight * (weight < 0 ? below : above);
    }
    snug_multiplier multiplier = snug_layer_multiplier(node, layer, channel);
    if (least < INT32_MIN || greatest > INT32_MAX || multiplier.shift > 0) return false;
    *value = (int8_t)channel_output(layer, least, multiplier);
    return *value == channel_output(layer, greatest, multiplier);
}

bool snug_layer_shrinks(const snug_node *node, const snug_layer *layer) {
    const float *scales = layer->filter.tensor.scales.data;
    uint32_t largest = 0;
    for (uint32_t channel = 1; channel < layer->filter.tensor.scales.count; channel++)
        if (scales[channel] > scales[largest]) largest = channel;
    snug_multiplier multiplier = snug_layer_multiplier(node, layer, largest);
    return multiplier.shift < 0 || multiplier.mantissa == 0;
}
