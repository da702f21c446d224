#include "backends/helium/packing.h"

#include "backends/helium/steps.h"

static uint32_t group_weight_bytes(uint32_t depth) {
    return snug_helium_vectors(depth) * SNUG_HELIUM_VECTOR * SNUG_HELIUM_GROUP;
}

uint64_t snug_helium_packed_bytes(const snug_node *node, const snug_layer *layer) {
    return (uint64_t)snug_helium_groups(snug_layer_channels(layer)) *
           (group_weight_bytes(snug_filter_of(node, layer, 0).count) + sizeof(snug_helium_requant));
}

static void pack_group_lane(const snug_node *node, const snug_layer *layer, bool by_column, uint32_t channel,
                            int8_t *group, uint32_t lane) {
    snug_filter filter = snug_filter_of(node, layer, channel);
    uint32_t rows = by_column ? layer->window.filter_height : 1,
             cell = by_column ? layer->window.in_channels : filter.count;
    uint32_t last_vector = (filter.count - 1) / SNUG_HELIUM_VECTOR * SNUG_HELIUM_VECTOR;
    int8_t *to = group + (size_t)lane * SNUG_HELIUM_VECTOR;
    for (size_t from = 0, place = 0, left = cell; from < (size_t)filter.count * filter.stride; from += filter.stride) {
        size_t vector = place / SNUG_HELIUM_VECTOR * SNUG_HELIUM_VECTOR;
        to[place - vector + (vector == last_vector ? 0 : (vector + SNUG_HELIUM_VECTOR) * SNUG_HELIUM_GROUP)] =
            filter.weights[from];
        place++;
        if (--left) continue;
        left = cell; /* on to the next column, or to the start of the next row */
        place += (size_t)(rows - 1) * cell;
        if (place >= filter.count) place -= filter.count - cell;
    }
    snug_helium_requant *requant = (void *)(group + group_weight_bytes(filter.count));
    snug_helium_pack_requant(node, layer, channel, &requant->bias[lane], &requant->mantissa[lane],
                             &requant->shift[lane]);
}

/* Scattered stores are slower, so constant channels are left out only when that saves an eighth of the groups.
 * Returns the number of filters to keep. */
static uint32_t count_kept_filters(const snug_node *node, const snug_layer *layer) {
    uint32_t channels = snug_layer_channels(layer), varying = 0;
    if (!node->compiled) return channels;
    for (uint32_t channel = 0; channel < channels; channel++) {
        int8_t value;
        varying += !snug_constant_channel(node, layer, channel, &value);
    }
    return varying && snug_helium_groups(varying) * 8 <= snug_helium_groups(channels) * 7 ? varying : channels;
}

snug_ref snug_helium_pack(snug_node *node, const snug_layer *layer, bool by_column, snug_helium_packed *packed) {
    uint32_t channels = snug_layer_channels(layer), kept = count_kept_filters(node, layer);
    uint32_t depth = snug_filter_of(node, layer, 0).count, groups = snug_helium_groups(kept);
    bool sparse = kept < channels, scattered = sparse || channels % SNUG_HELIUM_GROUP;
    uint32_t channels_at = group_weight_bytes(depth) + (uint32_t)sizeof(snug_helium_requant);
    uint32_t group_bytes = channels_at + (scattered ? SNUG_HELIUM_GROUP * (uint32_t)sizeof(uint16_t) : 0);
    *packed = (snug_helium_packed){.depth = depth,
                                   .channels = channels,
                                   .row_pixels = snug_helium_row_pixels(layer),
                                   .filter_bytes = groups * group_bytes,
                                   .quant = snug_helium_quant_params_of(layer)};
    if (scattered)
        packed->form = sparse ? SNUG_HELIUM_SPARSE : SNUG_HELIUM_SCATTERED;
    else
        packed->form = packed->quant.min < packed->quant.out_zero ? SNUG_HELIUM_IN_ORDER : SNUG_HELIUM_RECTIFIED;

    snug_ref ref = SNUG_ABSENT;
    int8_t *table = snug_new_table(node, (uint64_t)groups * group_bytes + (sparse ? channels : 0), &ref);
    for (uint32_t channel = 0, slot = 0; table && channel < channels; channel++) {
        if (sparse && snug_constant_channel(node, layer, channel, &table[packed->filter_bytes + channel])) continue;
        do { /* The last filter also fills its group's spare lanes. */
            int8_t *group = table + slot / SNUG_HELIUM_GROUP * group_bytes;
            uint32_t lane = slot++ % SNUG_HELIUM_GROUP;
            pack_group_lane(node, layer, by_column, channel, group, lane);
            if (scattered) ((uint16_t *)(void *)(group + channels_at))[lane] = (uint16_t)channel;
        } while (slot >= kept && slot % SNUG_HELIUM_GROUP);
    }
    return ref;
}
