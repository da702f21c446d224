/* What tuned back ends learn from the weights of a plain int8 layer. */
#ifndef SNUG_WEIGHTS_FILTERS_H
#define SNUG_WEIGHTS_FILTERS_H

#include "weights/layer.h"

/* One output channel's weights: `count` of them, `stride` bytes apart, by filter row, column and input channel. */
typedef struct snug_filter {
    const int8_t *weights;
    uint32_t count, stride;
} snug_filter;

uint32_t snug_layer_channels(const snug_layer *layer);
snug_filter snug_filter_of(const snug_node *node, const snug_layer *layer, uint32_t channel);

/* The channel's bias less the input's zero point times its weights, so that a kernel can multiply stored inputs. */
int32_t snug_folded_bias(const snug_node *node, const snug_layer *layer, uint32_t channel);

/* True, with its value, if the channel's output is the same for every input, as when all its weights are zero. */
bool snug_constant_channel(const snug_node *node, const snug_layer *layer, uint32_t channel, int8_t *value);

/* True if every multiplier is below a half, so that rescaling only ever shifts right. */
bool snug_layer_shrinks(const snug_node *node, const snug_layer *layer);

#endif
