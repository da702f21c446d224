/* Overrides of the int8 SVDF. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_RECURRENT_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_RECURRENT_H

#include "kernels/call.h"

snug_kernel snug_arm_dsp_svdf_state_s8, snug_arm_dsp_svdf_state_s16;

#endif
