/* The layers that this back end has tuned kernels for. Each is a snug_layer_emitter. */
#ifndef SNUG_OPS_HELIUM_LAYERS_H
#define SNUG_OPS_HELIUM_LAYERS_H

#include "ops/layer.h"

static inline bool snug_helium_conv(snug_node *node, const snug_layer *layer) { return (void)node, (void)layer, false; }
static inline bool snug_helium_depthwise(snug_node *node, const snug_layer *layer) { return (void)node, (void)layer, false; }
static inline bool snug_helium_dense(snug_node *node, const snug_layer *layer) { return (void)node, (void)layer, false; }

#endif
