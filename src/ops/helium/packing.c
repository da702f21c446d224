#include "ops/helium/packing.h"

#include "ops/helium/steps.h"

static uint32_t group_weight_bytes(uint32_t depth) {
    return snug_helium_vectors(depth) * SNUG_HELIUM_VECTOR * SNUG_HELIUM_GROUP;
}

uint64_t snug_helium_packed_bytes(const snug_node *node, const snug_layer *layer) {
    return (uint64_t)snug_helium_groups(snug_layer_channels(layer)) *
           (group_weight_bytes(snug_filter_of(node, layer, 0).count) + sizeof(snug_helium_terms));
}

/* Where in a model's filter the weight is that comes at this place in a strip. */
static uint32_t strip_weight_index(const snug_window *window, uint32_t place) {
    uint32_t tap = place / window->in_channels, row = tap % window->filter_height, column = tap / window->filter_height;
    return (row * window->filter_width + column) * window->in_channels + place % window->in_channels;
}

static void pack_group_lane(const snug_node *node, const snug_layer *layer, bool by_column, uint32_t channel,
                            int8_t *group, uint32_t lane) {
    snug_filter filter = snug_filter_of(node, layer, channel);
    uint32_t vectors = snug_helium_vectors(filter.count);
    for (uint32_t place = 0; place < filter.count; place++) {
        uint32_t vector = (place / SNUG_HELIUM_VECTOR + 1) % vectors;
        group[(vector * SNUG_HELIUM_GROUP + lane) * SNUG_HELIUM_VECTOR + place % SNUG_HELIUM_VECTOR] =
            filter.weights[(size_t)(by_column ? strip_weight_index(&layer->window, place) : place) * filter.stride];
    }
    snug_helium_terms *terms = (void *)(group + group_weight_bytes(filter.count));
    snug_helium_pack_terms(node, layer, channel, &terms->bias[lane], &terms->mantissa[lane], &terms->shift[lane]);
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
    uint32_t channels_at = group_weight_bytes(depth) + (uint32_t)sizeof(snug_helium_terms);
    uint32_t group_bytes = channels_at + (scattered ? SNUG_HELIUM_GROUP * (uint32_t)sizeof(uint16_t) : 0);
    *packed = (snug_helium_packed){.depth = depth,
                                   .channels = channels,
                                   .row_pixels = layer->output.tensor.count / channels / snug_helium_packed_rows(layer),
                                   .filter_bytes = groups * group_bytes,
                                   .levels = snug_helium_levels_of(layer)};
    if (scattered)
        packed->form = sparse ? SNUG_HELIUM_SPARSE : SNUG_HELIUM_SCATTERED;
    else
        packed->form = packed->levels.min < packed->levels.out_zero ? SNUG_HELIUM_IN_ORDER : SNUG_HELIUM_RECTIFIED;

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
