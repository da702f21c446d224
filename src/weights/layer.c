#include "weights/layer.h"

snug_multiplier snug_layer_multiplier(const snug_node *node, const snug_layer *layer, uint32_t channel) {
    (void)node;
    const float *filter_scales = layer->filter.tensor.scales.data;
    if (layer->scales.source != SNUG_SCALES_TABLE)
        return snug_channel_multiplier(&layer->scales, filter_scales, channel);
    return snug_ratio_multiplier(layer->input.tensor.scale, filter_scales[channel], layer->output.tensor.scale);
}

snug_ref snug_layer_scales(snug_node *node, const snug_layer *layer, snug_scales *scales) {
    snug_vector filter_scales = layer->filter.tensor.scales;
    *scales = layer->scales;
    if (scales->source == SNUG_SCALES_UNIFORM) return SNUG_ABSENT;
    if (snug_scales_are_derived(scales) && !node->compiled && !node->for_speed)
        return snug_model_bytes(node, filter_scales.data, filter_scales.count * (uint32_t)sizeof(float));

    snug_ref ref = SNUG_ABSENT;
    snug_multiplier *table = snug_new_table(node, (uint64_t)filter_scales.count * sizeof *table, &ref);
    for (uint32_t channel = 0; table && channel < filter_scales.count; channel++)
        table[channel] = snug_layer_multiplier(node, layer, channel);
    *scales = (snug_scales){.source = SNUG_SCALES_TABLE};
    return ref;
}
