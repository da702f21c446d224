/* Convolution and dense layers. Compiled ones have their filters packed; loaded ones read the model's. */
#include "backends/helium/backend.h"
#include "backends/helium/kernels/direct.h"
#include "backends/helium/kernels/direct_layers.h"
#include "backends/helium/packing.h"
#include "backends/helium/s16.h"
#include "backends/helium/steps.h"
#include "weights/shared_table.h"
#include <stddef.h>

enum {
    NARROW_CHANNELS = 8, /* columns with fewer channels than this are not worth a copy each */
    PRODUCT_BLOCK = 64,  /* channels whose requantization parameters are worked out at a time */
    DENSE_BLOCK = 128,   /* and whose sums are made at a time */
    LONG_VECTOR = 512
};

SNUG_SPECIALIZED void begin_packed_layer(snug_node *node, const snug_layer *layer, snug_kernel_id kernel,
                                         snug_ref filters, snug_helium_packed *packed, uint32_t scratch_bytes) {
    snug_ref own = SNUG_SHARES(node) ? snug_helium_share_filters(node, layer, packed, &filters) : SNUG_ABSENT;
    snug_helium_begin(node, layer, kernel, filters, scratch_bytes);
    if (SNUG_SHARES(node)) snug_use(node, own);
}

/* Packed filters keep each channel's multiplier, which the direct kernels derive from the model's scales. */
static inline bool packs_for_flash(const snug_node *node, const snug_layer *layer) {
    enum { MULTIPLIER_BYTES = sizeof(int32_t) + sizeof(int8_t) };
    return SNUG_PACKS(node) && (!node->shares_filter || snug_affords_own_table(node, layer, MULTIPLIER_BYTES));
}

static bool emit_packed_pointwise(snug_node *node, const snug_layer *layer) {
    snug_helium_packed packed;
    snug_kernel_id kernel;
    snug_ref filters = snug_helium_pack(node, layer, SNUG_HELIUM_POINTWISE, &packed, &kernel);
    begin_packed_layer(node, layer, kernel, filters, &packed, 0);
    snug_end_step(node, &packed, sizeof packed, 0);
    return true;
}

/* Returns false if the window is better served by im2col columns. */
static bool choose_strips(const snug_window *window, snug_helium_scatter *scatter) {
    uint32_t channels = window->in_channels, column_bytes = channels * window->filter_height;
    if (window->dilation_x > 1 || window->stride_x >= window->filter_width || window->out_width == 1) return false;
    if (channels >= NARROW_CHANNELS || window->filter_height == 1) return true;
    uint32_t columns = snug_helium_least(SNUG_HELIUM_VECTOR / channels, (UINT8_MAX + 1 - channels) / column_bytes + 1);
    for (uint32_t lane = 0; lane < columns * channels; lane++)
        scatter->offsets[lane] = (uint8_t)(lane / channels * column_bytes + lane % channels);
    scatter->columns = columns;
    return true;
}

bool snug_helium_packed_window(snug_node *node, const snug_layer *layer) {
    const snug_window *window = &layer->window;
    uint32_t budget = snug_helium_scratch_budget(node);
    if (layer->input.tensor.type == SNUG_INT16 && !snug_helium_packs_s16(node, layer)) return false;
    /* A loaded first layer is small, and gains most from packing. */
    if (!packs_for_flash(node, layer) &&
        (window->in_channels >= NARROW_CHANNELS ||
         snug_helium_packed_bytes(node, layer) > (node->for_speed ? budget : budget * 3 / 4)))
        return false;
    if (snug_helium_is_pointwise(layer)) return emit_packed_pointwise(node, layer);

    snug_helium_packed_conv conv = {.window = snug_helium_window_of_bytes(layer)};
    bool strips = choose_strips(&conv.window, &conv.scatter);
    snug_kernel_id kernel;
    snug_ref filters =
        snug_helium_pack(node, layer, strips ? SNUG_HELIUM_STRIPS : SNUG_HELIUM_IM2COL, &conv.packed, &kernel);
    uint32_t depth = conv.packed.depth, step = depth / window->filter_width * window->stride_x, bytes = budget;
    if (strips) {
        conv.capacity = snug_helium_batch_within(window->out_width, 2, budget, depth, step);
        bytes = depth + (conv.capacity - 1) * step;
    } else {
        conv.capacity = snug_helium_columns_within(layer, 2, depth, &bytes);
    }
    begin_packed_layer(node, layer, kernel, filters, &conv.packed, bytes);
    snug_end_step(node, &conv, strips ? sizeof conv : offsetof(snug_helium_packed_conv, scatter), SNUG_FINDS_EACH_ROW);
    return true;
}

static snug_helium_direct direct_params(const snug_node *node, const snug_layer *layer, uint32_t block) {
    uint32_t channels = snug_layer_channels(layer);
    if (node->for_speed) block *= 4;
    return (snug_helium_direct){
        .depth = snug_filter_of(node, layer, 0).count,
        .row_items = snug_helium_row_pixels(layer),
        .channels = (uint16_t)channels,
        .block = (uint16_t)snug_helium_least(snug_helium_groups(channels) * SNUG_HELIUM_GROUP, block),
        .quant = snug_helium_quant_params_of(layer)};
}

static bool emit_direct_pointwise(snug_node *node, const snug_layer *layer) {
    snug_helium_direct direct = direct_params(node, layer, PRODUCT_BLOCK / 2);
    snug_helium_begin_direct(node, layer, SNUG_HELIUM_KERNEL(snug_helium_direct_pointwise_s8), &direct.scales,
                             SNUG_ABSENT, snug_helium_requant_bytes(&direct));
    snug_end_step(node, &direct, sizeof direct, 0);
    return true;
}

static bool emit_direct_im2col(snug_node *node, const snug_layer *layer) {
    snug_helium_direct_conv conv = {direct_params(node, layer, PRODUCT_BLOCK), layer->window, 1,
                                    (uint16_t)layer->groups};
    uint32_t requant_bytes = snug_helium_requant_bytes(&conv.direct),
             bytes = snug_helium_scratch_budget(node) - requant_bytes;
    conv.capacity = (uint16_t)snug_helium_columns_within(layer, 1, conv.direct.depth, &bytes);
    snug_helium_begin_direct(node, layer, SNUG_HELIUM_KERNEL(snug_helium_direct_im2col_s8), &conv.direct.scales,
                             SNUG_ABSENT, requant_bytes + bytes);
    snug_end_step(node, &conv, sizeof conv, SNUG_FINDS_EACH_ROW);
    return true;
}

/* Where the tuned loop is at hand it sums the weights, since a loaded model pays for that at every load. */
static snug_ref fold_dense_biases(snug_node *node, const snug_layer *layer) {
    snug_ref ref = SNUG_ABSENT;
    int32_t *table = snug_new_table(node, (uint64_t)snug_helium_groups(layer->units) * SNUG_HELIUM_VECTOR, &ref);
    if (!table) return ref;
#if SNUG_HAVE_HELIUM
    snug_helium_sum_filters(table, &(snug_helium_product){.filters = layer->filter.tensor.data,
                                                          .depth = layer->depth,
                                                          .filter_step = layer->depth,
                                                          .channels = layer->units});
    const uint32_t *bias = layer->bias.tensor.data, zero = (uint32_t)layer->input.tensor.zero_point;
    for (uint32_t unit = 0, units = layer->units; unit < units; unit++)
        table[unit] = (int32_t)((bias ? bias[unit] : 0) - zero * (uint32_t)table[unit]);
#else
    for (uint32_t unit = 0; unit < layer->units; unit++) table[unit] = snug_folded_bias(node, layer, unit);
#endif
    return ref;
}

static bool emit_direct_dense(snug_node *node, const snug_layer *layer) {
    snug_helium_direct direct = direct_params(node, layer, DENSE_BLOCK);
    direct.row_items = layer->depth / layer->rows;
    snug_ref folded_biases = SNUG_ABSENT;
    /* A zero point other than -128 doubles the products, which for long vectors is worth a word of RAM to each unit. */
    bool costly = direct.quant.in_zero != INT8_MIN && layer->depth >= LONG_VECTOR;
    if (direct.quant.in_zero && (node->compiled || node->for_speed || costly)) {
        folded_biases = fold_dense_biases(node, layer);
        direct.quant.in_zero = 0;
    }
    snug_helium_begin_direct(node, layer, SNUG_HELIUM_KERNEL(snug_helium_direct_dense_s8), &direct.scales,
                             folded_biases, direct.block * (uint32_t)sizeof(int32_t));
    snug_use_carry(node, (uint64_t)snug_helium_groups(layer->units) * SNUG_HELIUM_VECTOR);
    snug_end_step(node, &direct, sizeof direct, 0);
    return true;
}

/* A grouped layer reads its pixels one group at a time, so even a pointwise one needs im2col columns. */
bool snug_helium_conv(snug_node *node, const snug_layer *layer) {
    if (!snug_helium_takes(node, layer)) return false;
    if (layer->groups > 1) return emit_direct_im2col(node, layer);
    if (snug_helium_packed_window(node, layer)) return true;
    return snug_helium_is_pointwise(layer) ? emit_direct_pointwise(node, layer) : emit_direct_im2col(node, layer);
}

bool snug_helium_conv_int16(snug_node *node, const snug_layer *layer) {
    return snug_helium_takes(node, layer) && layer->groups == 1 &&
           (snug_helium_packed_window(node, layer) || snug_helium_s16_product(node, layer));
}

static bool packs_dense(const snug_node *node, const snug_layer *layer) {
    return packs_for_flash(node, layer) && !snug_helium_accumulates(node, layer);
}

bool snug_helium_dense(snug_node *node, const snug_layer *layer) {
    if (!snug_helium_takes(node, layer)) return false;
    if (packs_dense(node, layer)) return emit_packed_pointwise(node, layer);
    return layer->batches > 1 ? emit_direct_pointwise(node, layer) : emit_direct_dense(node, layer);
}

bool snug_helium_dense_int16(snug_node *node, const snug_layer *layer) {
    if (!snug_helium_takes(node, layer)) return false;
    return packs_dense(node, layer) && snug_helium_packs_s16(node, layer) ? emit_packed_pointwise(node, layer)
                                                                          : snug_helium_s16_product(node, layer);
}
