/* Twins of the portable convolution and dense kernels, whose geometry they keep. They serve 16-bit layers without zero
 * points, and the int8 convolutions that no other kernel here takes, such as grouped and transposed ones. */
#ifndef SNUG_KERNELS_ARM_DSP_TILES_H
#define SNUG_KERNELS_ARM_DSP_TILES_H

#include "kernels/call.h"

snug_kernel snug_arm_dsp_conv_s8, snug_arm_dsp_conv_s16, snug_arm_dsp_dense_s16;

#endif
