/* The layers with 16-bit values that this back end has kernels of their own for. */
#ifndef SNUG_BACKENDS_ARM_DSP_S16_H
#define SNUG_BACKENDS_ARM_DSP_S16_H

#include "weights/layer.h"

snug_layer_emitter snug_dsp_s16_conv, snug_dsp_s16_depthwise, snug_dsp_s16_dense;

#endif
