/* Chooses the kernel of an int8 depthwise convolution. */
#include "backends/scalar/kernels/depthwise.h"

#include "backends/scalar/backend.h"
#include "backends/scalar/emit.h"
#include "backends/scalar/kernels/taps.h"

/* Channels, and weights if there are several passes, in the order of use. */
static void pack_depthwise_passes(snug_node *node, const snug_layer *layer, uint32_t passes, snug_scalar_step *step) {
    const uint32_t inputs = layer->window.in_channels, outputs = layer->window.out_channels;
    const int32_t *bias = layer->bias.present ? layer->bias.tensor.data : NULL;
    const int8_t *filter = layer->filter.tensor.data;
    snug_scalar_channel *channels = snug_new_table(node, outputs * sizeof *channels, &step->channels);
    int8_t *weights = passes > 1 ? snug_new_table(node, layer->filter.tensor.count, &step->weights) : NULL;
    for (uint32_t i = 0; channels && i < outputs; i++) {
        uint32_t channel = i % inputs * passes + i / inputs;
        channels[i] =
            snug_scalar_make_channel(bias ? bias[channel] : 0, snug_layer_multiplier(node, layer, channel), channel);
        for (uint32_t tap = 0; weights && tap < layer->filter.tensor.count; tap += outputs)
            weights[tap + i] = filter[tap + channel];
    }
}

bool snug_scalar_depthwise(snug_node *node, const snug_layer *layer) {
    const snug_window *window = &layer->window;
    if (window->in_channels == 1) return snug_scalar_conv(node, layer);
    uint32_t passes = window->out_channels / window->in_channels;
    snug_scalar_step step;
    if (!snug_scalar_open_step(node, layer, &step) ||
        (passes > 1 && !snug_scalar_affords_weights(node, layer->filter.tensor.count)))
        return false;

    step.scratch_bytes = window->filter_height * sizeof(int32_t) + step.shape.depth * sizeof(snug_scalar_tap);
    if (step.derived)
        snug_scalar_choose_panel(&step, sizeof(snug_scalar_channel));
    else
        pack_depthwise_passes(node, layer, passes, &step);
    snug_scalar_window_params params = {step.shape, *window};
    snug_scalar_emit_step(node, layer, &step,
                          step.derived ? SNUG_KERNEL(snug_scalar_depthwise_derived_s8)
                                       : SNUG_KERNEL(snug_scalar_depthwise_s8),
                          &params, sizeof params);
    return true;
}
