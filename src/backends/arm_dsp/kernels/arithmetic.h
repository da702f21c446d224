/* Overrides of snug_add_s8 and snug_multiply_s8. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_ARITHMETIC_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_ARITHMETIC_H

#include "kernels/call.h"

snug_kernel snug_arm_dsp_add_s8;      /* for sums only, with an output shift of at least 1 */
snug_kernel snug_arm_dsp_multiply_s8; /* for a multiplier that has a snug_dsp_multiplier */

#endif
