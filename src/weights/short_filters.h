/* Encoded filters with few weights to a channel. They are little of a model's size but can be much of its time, so they
 * are expanded whole, and their layers are then offered as plain ones. */
#ifndef SNUG_WEIGHTS_SHORT_FILTERS_H
#define SNUG_WEIGHTS_SHORT_FILTERS_H

#include "weights/layer.h"

/* Passes an encoded layer to the emitter of plain ones, whatever the size of its filter. */
bool snug_emit_expanded(snug_node *node, const snug_layer *layer, snug_layer_emitter *emit);

/* The same, but only if that adds little to the flash of a compiled model or the arena of a loaded one. */
bool snug_emit_if_short(snug_node *node, const snug_layer *layer, snug_layer_emitter *emit);

/* The same for a depthwise layer, whose filter may also be expanded at run time. */
bool snug_emit_expanded_depthwise(snug_node *node, const snug_layer *layer, snug_layer_emitter *emit);

#endif
