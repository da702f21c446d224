#include "backends/helium/packing.h"

#include "backends/helium/backend.h"
#include "backends/helium/steps.h"
#include "weights/shared_table.h"

#define PACKED_KERNELS(form, type)                                       \
    {                                                                    \
        SNUG_HELIUM_KERNEL_INIT(snug_helium_##form##_pointwise_##type),  \
            SNUG_HELIUM_KERNEL_INIT(snug_helium_##form##_im2col_##type), \
            SNUG_HELIUM_KERNEL_INIT(snug_helium_##form##_strips_##type)  \
    }

typedef snug_kernel_id packed_kernels[SNUG_HELIUM_LAYOUTS];
static const packed_kernels in_order_kernels = PACKED_KERNELS(packed, s8);
static const packed_kernels rectified_kernels = PACKED_KERNELS(rectified, s8);
static const packed_kernels scattered_kernels = PACKED_KERNELS(scattered, s8);
static const packed_kernels in_order_s16_kernels = PACKED_KERNELS(packed, s16);
static const packed_kernels scattered_s16_kernels = PACKED_KERNELS(scattered, s16);

static inline snug_kernel_id choose_shared_kernel(bool wide, bool scattered, bool rectified,
                                                  snug_helium_layout layout) {
    static const packed_kernels s8[] = {PACKED_KERNELS(shared_packed, s8), PACKED_KERNELS(shared_rectified, s8),
                                        PACKED_KERNELS(shared_scattered, s8)};
    static const packed_kernels s16[] = {PACKED_KERNELS(shared_packed, s16), PACKED_KERNELS(shared_scattered, s16)};
    return wide ? s16[scattered][layout] : s8[scattered ? 2 : rectified][layout];
}

/* The values of a pixel that fill a vector. */
static uint32_t packed_lanes(const snug_node *node, const snug_layer *layer) {
    return SNUG_PACKS(node) && layer->wide ? SNUG_HELIUM_VECTOR / 2 : SNUG_HELIUM_VECTOR;
}

static uint32_t group_weight_bytes(const snug_node *node, const snug_layer *layer) {
    uint32_t lanes = packed_lanes(node, layer);
    return (snug_filter_of(node, layer, 0).count + lanes - 1) / lanes * lanes * SNUG_HELIUM_GROUP;
}

uint64_t snug_helium_packed_bytes(const snug_node *node, const snug_layer *layer) {
    return (uint64_t)snug_helium_groups(snug_layer_channels(layer)) *
           (group_weight_bytes(node, layer) + sizeof(snug_helium_requant));
}

static void pack_group_lane(const snug_node *node, const snug_layer *layer, bool by_column, uint32_t channel,
                            int8_t *group, uint32_t lane) {
    snug_filter filter = snug_filter_of(node, layer, channel);
    uint32_t rows = by_column ? layer->window.filter_height : 1,
             cell = by_column ? layer->window.in_channels : filter.count;
    uint32_t lanes = packed_lanes(node, layer), last_vector = (filter.count - 1) / lanes * lanes;
    int8_t *to = group + (size_t)lane * lanes;
    for (size_t from = 0, place = 0, left = cell; from < (size_t)filter.count * filter.stride; from += filter.stride) {
        size_t vector = place / lanes * lanes;
        to[place - vector + (vector == last_vector ? 0 : (vector + lanes) * SNUG_HELIUM_GROUP)] = filter.weights[from];
        place++;
        if (--left) continue;
        left = cell; /* on to the next column, or to the start of the next row */
        place += (size_t)(rows - 1) * cell;
        if (place >= filter.count) place -= filter.count - cell;
    }
    snug_helium_requant *requant = (void *)(group + group_weight_bytes(node, layer));
    snug_helium_pack_requant(node, layer, channel, &requant->bias[lane], &requant->mantissa[lane],
                             &requant->shift[lane]);
}

/* Scattered stores are slower, so constant channels are left out only when that saves an eighth of the groups.
 * Returns the number of filters to keep. */
static uint32_t count_kept_filters(const snug_node *node, const snug_layer *layer) {
    uint32_t channels = snug_layer_channels(layer), varying = 0;
    if (!SNUG_PACKS(node) || SNUG_SHARES(node) || layer->wide) return channels;
    for (uint32_t channel = 0; channel < channels; channel++) {
        int8_t value;
        varying += !snug_constant_channel(node, layer, channel, &value);
    }
    return varying && snug_helium_groups(varying) * 8 <= snug_helium_groups(channels) * 7 ? varying : channels;
}

/* True if the clamp is all of int8, and no input can take an output past 16 bits before it. */
static bool saturating_suffices(const snug_node *node, const snug_layer *layer) {
    if (layer->clamp.min > INT8_MIN || layer->clamp.max < INT8_MAX) return false;
    const int32_t *biases = layer->bias.tensor.data;
    for (uint32_t channel = 0; channel < snug_layer_channels(layer); channel++) {
        snug_filter filter = snug_filter_of(node, layer, channel);
        int64_t most = !biases ? 0 : biases[channel] < 0 ? -(int64_t)biases[channel] : biases[channel];
        for (size_t i = 0; i < filter.count; i++) {
            int8_t weight = filter.weights[i * filter.stride];
            most += (int64_t)snug_max(weight, -weight) * UINT8_MAX;
        }
        if (most > INT32_MAX ||
            snug_rescale((int32_t)most, snug_layer_multiplier(node, layer, channel)) > INT16_MAX + INT8_MIN - 1)
            return false;
    }
    return true;
}

snug_ref snug_helium_pack(snug_node *node, const snug_layer *layer, snug_helium_layout layout,
                          snug_helium_packed *packed, snug_kernel_id *kernel) {
    uint32_t channels = snug_layer_channels(layer), kept = count_kept_filters(node, layer);
    uint32_t groups = snug_helium_groups(kept), value_bytes = SNUG_HELIUM_VECTOR / packed_lanes(node, layer);
    bool sparse = kept < channels, rectified = layer->clamp.min >= layer->output.tensor.zero_point;
    /* The scattered product can make any layer. A loaded program packs only its first, which does not repay the flash
     * of a third product. */
    bool scattered = sparse || channels % SNUG_HELIUM_GROUP || (!SNUG_PACKS(node) && !rectified) ||
                     !(layer->wide || saturating_suffices(node, layer));
    uint32_t channels_at = group_weight_bytes(node, layer) + (uint32_t)sizeof(snug_helium_requant);
    uint32_t group_bytes = channels_at + (scattered ? SNUG_HELIUM_GROUP * (uint32_t)sizeof(uint16_t) : 0);
    *packed = (snug_helium_packed){.depth = snug_filter_of(node, layer, 0).count * value_bytes,
                                   .output_step = channels * value_bytes,
                                   .row_pixels = snug_helium_row_pixels(layer),
                                   .filter_bytes = groups * group_bytes,
                                   .sparse = sparse,
                                   .quant = snug_helium_quant_params_of(layer)};
    if (SNUG_PACKS(node) && layer->wide) packed->s16_clamp = snug_helium_s16_clamp_of(layer);
    if (SNUG_SHARES(node)) {
        *kernel = choose_shared_kernel(layer->wide, scattered, rectified, layout);
    } else if (SNUG_PACKS(node) && layer->wide) {
        *kernel = (scattered ? scattered_s16_kernels : in_order_s16_kernels)[layout];
    } else if (scattered) {
        *kernel = scattered_kernels[layout];
    } else {
        *kernel = (SNUG_PACKS(node) && !rectified ? in_order_kernels : rectified_kernels)[layout];
    }

    snug_ref ref = SNUG_ABSENT;
    int8_t *table = snug_new_table(node, (uint64_t)groups * group_bytes + (sparse ? channels : 0), &ref);
    for (uint32_t channel = 0, slot = 0; table && channel < channels; channel++) {
        if (sparse && snug_constant_channel(node, layer, channel, &table[packed->filter_bytes + channel])) continue;
        do { /* The last filter also fills its group's spare lanes. */
            int8_t *group = table + slot / SNUG_HELIUM_GROUP * group_bytes;
            uint32_t lane = slot++ % SNUG_HELIUM_GROUP;
            pack_group_lane(node, layer, layout == SNUG_HELIUM_STRIPS, channel, group, lane);
            if (scattered) ((uint16_t *)(void *)(group + channels_at))[lane] = (uint16_t)(channel * value_bytes);
        } while (slot >= kept && slot % SNUG_HELIUM_GROUP);
    }
    return ref;
}

snug_ref snug_helium_share_filters(snug_node *node, const snug_layer *layer, snug_helium_packed *packed,
                                   snug_ref *filters) {
    uint32_t groups = snug_helium_groups(snug_layer_channels(layer)), weight_bytes = group_weight_bytes(node, layer);
    uint32_t tail_bytes = packed->filter_bytes / groups - weight_bytes;
    packed->filter_bytes = groups * weight_bytes;
    return snug_share_packed_weights(node, filters, (snug_packed_blocks){groups, 0, weight_bytes, tail_bytes});
}
