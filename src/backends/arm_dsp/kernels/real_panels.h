/* Float layers by panels. Filters are read as they are, in single or half precision, so a panel has no work. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_REAL_PANELS_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_REAL_PANELS_H

#include "kernels/portable/panel.h"

void snug_dsp_multiply_real_panel(const snug_panel *panel, const void *input, void *output, uint32_t count);

snug_kernel snug_arm_dsp_panel_pointwise_f32, snug_arm_dsp_panel_conv_f32;
snug_kernel snug_arm_dsp_panel_transposed_f32, snug_arm_dsp_panel_matmul_f32;

#endif
