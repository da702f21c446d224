/* The layers that this back end has tuned kernels for. Each is a snug_layer_emitter. */
#ifndef SNUG_OPS_ARM_DSP_LAYERS_H
#define SNUG_OPS_ARM_DSP_LAYERS_H

#include "ops/layer.h"

static inline bool snug_arm_dsp_conv(snug_node *node, const snug_layer *layer) { return (void)node, (void)layer, false; }
static inline bool snug_arm_dsp_depthwise(snug_node *node, const snug_layer *layer) { return (void)node, (void)layer, false; }
static inline bool snug_arm_dsp_dense(snug_node *node, const snug_layer *layer) { return (void)node, (void)layer, false; }

#endif
