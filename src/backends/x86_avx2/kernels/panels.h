/* int8 layers by panels (kernels/portable/panel.h). A panel's work is a block for each eight filters: their biases,
 * mantissas and shifts, and then a vector of halfwords for each two weights of every filter. */
#ifndef SNUG_BACKENDS_X86_AVX2_KERNELS_PANELS_H
#define SNUG_BACKENDS_X86_AVX2_KERNELS_PANELS_H

#include "kernels/call.h"

enum { SNUG_AVX2_PANEL_LANES = 8, SNUG_AVX2_PANEL_CHANNEL_BYTES = 3 * sizeof(int32_t) };

snug_kernel snug_avx2_panel_pointwise_s8, snug_avx2_panel_conv_s8;
snug_kernel snug_avx2_panel_transposed_s8, snug_avx2_panel_matmul_s8;

#endif
