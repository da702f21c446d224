/* The float layers that this back end has kernels of their own for. */
#ifndef SNUG_BACKENDS_ARM_DSP_F32_H
#define SNUG_BACKENDS_ARM_DSP_F32_H

#include "weights/layer.h"

snug_layer_emitter snug_dsp_f32_conv, snug_dsp_f32_depthwise, snug_dsp_f32_dense;

#endif
