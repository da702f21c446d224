/* The override of snug_sum_s8 for one run of reduced axes. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_SUM_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_SUM_H

#include "kernels/call.h"

snug_kernel snug_arm_dsp_sum_pixels_s8;

#endif
