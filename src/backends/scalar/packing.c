#include "backends/scalar/packing.h"

#include "backends/scalar/kernels/dots.h"
#include "backends/scalar/kernels/products.h"
#include "weights/shared_table.h"

/* Filters with any weight of -128 are rare, so look for one first, a word at a time. */
static bool has_least_weight(const snug_layer *layer) {
    const int8_t *weights = layer->filter.tensor.data;
    uint32_t count = layer->filter.tensor.count, word, found = 0;
    for (; count >= sizeof word; count -= (uint32_t)sizeof word, weights += sizeof word) {
        memcpy(&word, __builtin_assume_aligned(weights, sizeof word), sizeof word);
        found |= word & ~((word & 0x7f7f7f7f) + 0x7f7f7f7f);
    }
    while (count--) found |= weights[count] == INT8_MIN ? 0x80 : 0;
    return (found & 0x80808080u) != 0;
}

bool snug_scalar_can_pair(const snug_node *node, const snug_layer *layer) {
    if (!has_least_weight(layer)) return true;
    for (uint32_t channel = 0; channel < snug_layer_channels(layer); channel++) {
        snug_filter filter = snug_filter_of(node, layer, channel);
        for (size_t i = 1; i < filter.count; i += 2)
            if (filter.weights[(i - 1) * filter.stride] == INT8_MIN && filter.weights[i * filter.stride] == INT8_MIN)
                return false;
    }
    return true;
}

/* Keeps at least one channel. */
static void count_live_channels(snug_node *node, const snug_layer *layer, snug_scalar_step *step) {
    uint32_t live = 0;
    int8_t value, *pixel = NULL;
    for (uint32_t channel = 0; channel < step->shape.channels; channel++) {
        if (!snug_constant_channel(node, layer, channel, &value)) {
            live++;
            continue;
        }
        if (!pixel) pixel = snug_new_table(node, step->shape.channels, &step->constants);
        if (pixel) pixel[channel] = value;
    }
    step->shape.live_channels = (uint16_t)(live ? live : 1);
}

static const snug_scalar_channel *pack_live_channels(snug_node *node, const snug_layer *layer, snug_scalar_step *step) {
    const snug_scalar_shape *shape = &step->shape;
    snug_scalar_channel *channels = snug_new_table(node, shape->live_channels * sizeof *channels, &step->channels);
    int8_t value;
    for (uint32_t channel = 0, made = 0; channels && made < shape->live_channels; channel++)
        if (shape->channels - channel == shape->live_channels - made ||
            !snug_constant_channel(node, layer, channel, &value))
            channels[made++] = snug_scalar_make_channel(snug_folded_bias(node, layer, channel),
                                                        snug_layer_multiplier(node, layer, channel), channel);
    return channels;
}

static bool input_is_weighed(const snug_node *node, const snug_layer *layer, const snug_scalar_channel *channels,
                             uint32_t count, size_t input) {
    for (uint32_t i = 0; i < count; i++) {
        snug_filter filter = snug_filter_of(node, layer, channels[i].position);
        if (filter.weights[input * filter.stride]) return true;
    }
    return false;
}

/* Returns NULL to keep them all. Dropping an input could bring two weights of -128 together. */
static const uint16_t *list_live_inputs(snug_node *node, const snug_layer *layer, const snug_scalar_channel *channels,
                                        snug_scalar_step *step) {
    snug_scalar_shape *shape = &step->shape;
    uint32_t live = 0;
    for (uint32_t input = 0; input < shape->depth; input++)
        live += input_is_weighed(node, layer, channels, shape->live_channels, input);
    if (!live || snug_scalar_padded(live) >= shape->depth || has_least_weight(layer)) return NULL;
    uint16_t *kept = snug_new_table(node, live * sizeof *kept, &step->kept);
    for (uint32_t input = 0, made = 0; kept && made < live; input++)
        if (input_is_weighed(node, layer, channels, shape->live_channels, input)) kept[made++] = (uint16_t)input;
    shape->live_depth = (uint16_t)live;
    return kept;
}

void snug_scalar_pack_products(snug_node *node, const snug_layer *layer, bool copies_weights, snug_scalar_step *step) {
    const snug_scalar_shape *shape = &step->shape;
    bool prunes = SNUG_PACKS(node) && snug_repacks_for_free(node);
    if (prunes) count_live_channels(node, layer, step);
    const snug_scalar_channel *channels = pack_live_channels(node, layer, step);
    if (!channels || !copies_weights) return;
    const uint16_t *kept = prunes && step->pointwise ? list_live_inputs(node, layer, channels, step) : NULL;
    uint32_t padded = snug_scalar_padded(shape->live_depth);
    int8_t *weights = snug_new_table(node, (uint64_t)shape->live_channels * padded, &step->weights);
    for (uint32_t i = 0; weights && i < shape->live_channels; i++, weights += padded) {
        snug_filter filter = snug_filter_of(node, layer, channels[i].position);
        for (size_t k = 0; k < shape->live_depth; k++)
            weights[k] = filter.weights[(kept ? kept[k] : k) * filter.stride];
    }
    if (SNUG_SHARES(node)) snug_share_weight_table(node, &step->weights, shape->live_channels * padded);
}

void snug_scalar_pack_columns(snug_node *node, const snug_layer *layer, snug_ref *columns, snug_ref *biases) {
    uint32_t channels = snug_layer_channels(layer), depth = layer->filter.tensor.count / channels;
    int32_t *folded = snug_new_table(node, (uint64_t)channels * sizeof *folded, biases);
    int8_t *bytes = snug_new_table(node, (uint64_t)snug_scalar_padded(channels) * depth, columns);
    for (uint32_t channel = 0; folded && bytes && channel < channels; channel++) {
        snug_filter filter = snug_filter_of(node, layer, channel);
        size_t lane = channel % SNUG_SCALAR_DOTS;
        int8_t *to = bytes + (channel - lane) * depth + lane;
        for (size_t i = 0; i < depth; i++)
            to[i * SNUG_SCALAR_DOTS] =
                (int8_t)(filter.weights[i * filter.stride] + (lane + 1 < SNUG_SCALAR_DOTS ? 128 : 0));
        folded[channel] = snug_folded_bias(node, layer, channel);
    }
    if (SNUG_SHARES(node)) snug_share_weight_table(node, columns, snug_scalar_padded(channels) * depth);
}
