/* Layers by panels (kernels/portable/panel.h). A panel's work is each two of its filters in the form of wide.h. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_PANELS_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_PANELS_H

#include "backends/arm_dsp/kernels/job.h"
#include "kernels/portable/panel.h"

enum { SNUG_DSP_PANEL_LANES = 2, SNUG_DSP_PANEL_CHANNEL_BYTES = sizeof(int32_t) + sizeof(snug_dsp_multiplier) };

snug_strided_copier snug_dsp_copy_pieces;

snug_kernel snug_arm_dsp_panel_pointwise_s8, snug_arm_dsp_panel_conv_s8, snug_arm_dsp_panel_vector_s8;
snug_kernel snug_arm_dsp_panel_transposed_s8, snug_arm_dsp_panel_matmul_s8;

#endif
