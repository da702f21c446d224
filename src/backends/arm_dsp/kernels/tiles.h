/* Overrides of the portable convolution and dense kernels, whose geometry they keep. They serve the layers that no
 * other kernel here takes, such as grouped and transposed convolutions. 16-bit ones have no zero points. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_TILES_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_TILES_H

#include "kernels/call.h"

snug_kernel snug_arm_dsp_conv_s8, snug_arm_dsp_conv_s16, snug_arm_dsp_dense_s16;

#endif
