/* The layers with 16-bit values that this back end has kernels of their own for. */
#ifndef SNUG_OPS_ARM_DSP_HALFWORDS_H
#define SNUG_OPS_ARM_DSP_HALFWORDS_H

#include "ops/layer.h"

snug_layer_emitter snug_dsp_halfword_conv, snug_dsp_halfword_depthwise, snug_dsp_halfword_dense;

#endif
