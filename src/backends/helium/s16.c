#include "backends/helium/s16.h"

#include "backends/helium/backend.h"
#include "backends/helium/kernels/s16_layers.h"
#include "backends/helium/steps.h"
#include "kernels/elements.h"

bool snug_helium_s16_fits(const snug_node *node, const snug_layer *layer) {
    if (layer->window.in_channels > INT16_MAX) return false;
    const snug_words *biases = layer->bias.tensor.data;
    for (uint32_t channel = 0; layer->wide && channel < snug_layer_channels(layer); channel++) {
        snug_filter filter = snug_filter_of(node, layer, channel);
        int64_t bias = biases ? snug_join_words(biases[channel]) : 0;
        if (bias < -INT32_MAX || bias > INT32_MAX) return false;
        uint32_t room = (uint32_t)(INT32_MAX - (bias < 0 ? -bias : bias)) >> 15, weights = 0;
        if (filter.count <= room >> 7) continue;
        for (size_t i = 0; i < filter.count && weights <= room; i++) {
            int8_t weight = filter.weights[i * filter.stride];
            weights += (uint32_t)snug_max(weight, -weight);
        }
        if (weights > room) return false;
    }
    return true;
}

static bool resolve_s16(const snug_node *node, const snug_layer *layer, snug_helium_s16_conv *conv) {
    uint32_t channels = snug_layer_channels(layer);
    *conv = (snug_helium_s16_conv){.layer = {.depth = snug_filter_of(node, layer, 0).count,
                                             .row_items = snug_helium_row_pixels(layer),
                                             .channels = (uint16_t)channels,
                                             .wide = layer->wide,
                                             .min = (int16_t)layer->clamp.min,
                                             .max = (int16_t)layer->clamp.max},
                                   .window = layer->window};
    return snug_helium_s16_fits(node, layer);
}

bool snug_helium_s16_product(snug_node *node, const snug_layer *layer) {
    snug_helium_s16_conv conv;
    if (!resolve_s16(node, layer, &conv)) return false;
    if (layer->batches == 1) {
        conv.layer.row_items = layer->depth / layer->rows;
        snug_helium_begin_direct(node, layer, SNUG_HELIUM_KERNEL(snug_helium_dense_s16), &conv.layer.scales,
                                 SNUG_ABSENT, 0);
        snug_use_carry(node, (uint64_t)snug_helium_groups(layer->units) * SNUG_HELIUM_VECTOR);
    } else if (layer->units || snug_helium_is_pointwise(layer)) {
        snug_helium_begin_direct(node, layer, SNUG_HELIUM_KERNEL(snug_helium_pointwise_s16), &conv.layer.scales,
                                 SNUG_ABSENT, 0);
    } else {
        uint32_t bytes = snug_helium_scratch_budget(node);
        conv.window = snug_helium_window_of_bytes(layer);
        conv.capacity = snug_helium_columns_within(layer, 1, conv.layer.depth * (uint32_t)sizeof(int16_t), &bytes);
        snug_helium_begin_direct(node, layer, SNUG_HELIUM_KERNEL(snug_helium_im2col_s16), &conv.layer.scales,
                                 SNUG_ABSENT, bytes);
    }
    snug_end_step(node, &conv, conv.capacity ? sizeof conv : sizeof conv.layer, SNUG_FINDS_EACH_ROW);
    return true;
}

bool snug_helium_s16_depthwise(snug_node *node, const snug_layer *layer) {
    snug_helium_s16_conv conv;
    if (!resolve_s16(node, layer, &conv)) return false;
    snug_helium_begin_direct(node, layer, SNUG_HELIUM_KERNEL(snug_helium_depthwise_s16), &conv.layer.scales,
                             SNUG_ABSENT, 0);
    snug_end_step(node, &conv, sizeof conv, SNUG_FINDS_EACH_ROW);
    return true;
}
