#include "backends/scalar/emit.h"

#include "backends/scalar/kernels/conv.h"

enum { SCALAR_LOADED_WEIGHTS = 16384, SCALAR_PANEL_BYTES = 192, SCALAR_PANEL_UNIT = 4 };

bool snug_scalar_open_step(const snug_node *node, const snug_layer *layer, snug_scalar_step *step) {
    uint32_t channels = snug_layer_channels(layer), depth = layer->filter.tensor.count / channels;
    int32_t zero = layer->output.tensor.zero_point;
    *step =
        (snug_scalar_step){.shape = {(uint16_t)depth, (uint16_t)channels, (uint16_t)depth, (uint16_t)channels,
                                     (int8_t)layer->input.tensor.zero_point, (int8_t)zero, (int8_t)layer->clamp.min,
                                     (int8_t)layer->clamp.max},
                           .derived = !node->compiled && !node->for_speed && layer->scales.source != SNUG_SCALES_TABLE,
                           .weights = SNUG_ABSENT,
                           .constants = SNUG_ABSENT,
                           .kept = SNUG_ABSENT};
    return channels <= UINT16_MAX && depth <= UINT16_MAX && layer->clamp.min <= zero && zero <= layer->clamp.max &&
           snug_layer_shrinks(node, layer);
}

bool snug_scalar_affords_weights(const snug_node *node, uint64_t bytes) {
    return node->compiled || (node->for_speed && bytes <= SCALAR_LOADED_WEIGHTS);
}

void snug_scalar_choose_panel(snug_scalar_step *step, uint32_t channel_bytes) {
    int32_t fitting = (int32_t)(SCALAR_PANEL_BYTES / channel_bytes) / SCALAR_PANEL_UNIT * SCALAR_PANEL_UNIT;
    step->derivation.panel_channels = (uint16_t)snug_min(snug_max(fitting, SCALAR_PANEL_UNIT), step->shape.channels);
    step->scratch_bytes += (uint64_t)step->derivation.panel_channels * channel_bytes;
}

void snug_scalar_emit_step(snug_node *node, const snug_layer *layer, snug_scalar_step *step, snug_kernel_id kernel,
                           const void *params, uint32_t params_bytes) {
    _Static_assert(sizeof(snug_scalar_pointwise_params) <= sizeof(snug_scalar_window_params), "they must fit too");
    uint8_t joined[sizeof(snug_scalar_window_params) + sizeof step->derivation];
    snug_ref scales = step->derived ? snug_layer_scales(node, layer, &step->derivation.scales) : SNUG_ABSENT;
    memcpy(joined, params, params_bytes);
    memcpy(joined + params_bytes, &step->derivation, sizeof step->derivation);

    snug_begin_step(node, kernel, layer->rows);
    snug_write_rows(node, &layer->output);
    if (step->pointwise)
        snug_read_rows(node, &layer->input);
    else
        snug_read_reach(node, &layer->input, layer->input_rows, layer->reach);
    snug_use_scratch(node, step->scratch_bytes);
    if (step->weights == SNUG_ABSENT)
        snug_read(node, &layer->filter);
    else
        snug_use(node, step->weights);
    if (step->derived) {
        snug_read(node, &layer->bias);
        snug_use(node, scales);
        params_bytes += sizeof step->derivation;
    } else {
        snug_use(node, step->channels);
        if (step->constants != SNUG_ABSENT || step->kept != SNUG_ABSENT) snug_use(node, step->constants);
        if (step->kept != SNUG_ABSENT) snug_use(node, step->kept);
    }
    snug_end_step(node, joined, params_bytes, SNUG_FINDS_EACH_ROW);
}
