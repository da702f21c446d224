/* Float layers by panels. Filters are read as they are, in single or half precision, so a panel has no work. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_REAL_PANELS_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_REAL_PANELS_H

#include "kernels/call.h"

snug_kernel snug_arm_dsp_panel_pointwise_f32, snug_arm_dsp_panel_conv_f32, snug_arm_dsp_panel_vector_f16;
snug_kernel snug_arm_dsp_panel_transposed_f32, snug_arm_dsp_panel_matmul_f32;

#endif
