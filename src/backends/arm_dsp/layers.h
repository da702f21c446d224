/* The layers that this back end has tuned kernels for. */
#ifndef SNUG_BACKENDS_ARM_DSP_LAYERS_H
#define SNUG_BACKENDS_ARM_DSP_LAYERS_H

#include "weights/layer.h"

snug_layer_emitter snug_arm_dsp_conv, snug_arm_dsp_depthwise, snug_arm_dsp_dense;

#endif
