#include "backends/helium/f32.h"

#include "backends/helium/backend.h"
#include "backends/helium/kernels/f32_layers.h"
#include "backends/helium/steps.h"

static bool resolve_helium_f32(const snug_node *node, const snug_layer *layer, snug_helium_f32_conv *conv) {
    *conv = (snug_helium_f32_conv){.layer = {.depth = snug_filter_of(node, layer, 0).count,
                                             .row_items = snug_helium_row_pixels(layer),
                                             .channels = snug_layer_channels(layer),
                                             .limits = {layer->real_clamp.min, layer->real_clamp.max}},
                                   .window = snug_helium_window_of_bytes(layer),
                                   .groups = (uint16_t)layer->groups};
    return layer->window.in_channels <= UINT16_MAX / sizeof(float) && snug_helium_window_is_modest(&layer->window);
}

static void begin_helium_f32(snug_node *node, const snug_layer *layer, snug_kernel_id kernel, uint32_t rows,
                             uint32_t scratch_bytes) {
    snug_helium_begin_rows(node, layer, kernel, rows);
    snug_read(node, &layer->filter);
    snug_use_scratch(node, scratch_bytes);
    snug_read(node, &layer->bias);
}

bool snug_helium_f32_product(snug_node *node, const snug_layer *layer) {
    snug_helium_f32_conv conv;
    if (!resolve_helium_f32(node, layer, &conv)) return false;
    if (layer->batches == 1) {
        uint32_t rows = snug_helium_accumulates(node, layer) ? layer->rows : 1;
        conv.layer.row_items = layer->depth / rows;
        begin_helium_f32(node, layer, SNUG_HELIUM_KERNEL(snug_helium_dense_f32), rows, 0);
        snug_use_carry(node, rows > 1 ? (uint64_t)layer->units * sizeof(float) : 0);
    } else if (layer->units || snug_helium_is_pointwise(layer)) {
        begin_helium_f32(node, layer, SNUG_HELIUM_KERNEL(snug_helium_pointwise_f32), layer->rows, 0);
    } else {
        uint32_t bytes = snug_helium_scratch_budget(node), depth = conv.layer.depth * (uint32_t)sizeof(float);
        /* A tile of long columns would cost more RAM than its speed is worth. */
        uint32_t together = depth <= bytes ? SNUG_HELIUM_F32_TILE : 1;
        conv.capacity = (uint16_t)snug_helium_columns_within(layer, together, depth, &bytes);
        begin_helium_f32(node, layer, SNUG_HELIUM_KERNEL(snug_helium_im2col_f32), layer->rows, bytes);
    }
    snug_end_step(node, &conv, conv.capacity ? sizeof conv : sizeof conv.layer, SNUG_FINDS_EACH_ROW);
    return true;
}

bool snug_helium_f32_depthwise(snug_node *node, const snug_layer *layer) {
    snug_helium_f32_conv conv;
    uint32_t multiplier = layer->window.out_channels / layer->window.in_channels;
    bool fills_vectors = multiplier == 1 ? layer->window.in_channels > 1 : multiplier >= SNUG_HELIUM_GROUP;
    if (!fills_vectors || !resolve_helium_f32(node, layer, &conv)) return false;
    begin_helium_f32(node, layer, SNUG_HELIUM_KERNEL(snug_helium_depthwise_f32), layer->rows, 0);
    snug_end_step(node, &conv, sizeof conv, SNUG_FINDS_EACH_ROW);
    return true;
}
