/* int8 layers by panels (kernels/portable/panel.h). A panel's work is a snug_scalar_channel for each of its channels,
 * then its filters as bytes if they are stored as int4. The output's zero point lies within its limits. */
#ifndef SNUG_BACKENDS_SCALAR_KERNELS_PANELS_H
#define SNUG_BACKENDS_SCALAR_KERNELS_PANELS_H

#include "backends/scalar/kernels/channels.h"

snug_kernel snug_scalar_panel_pointwise_s8, snug_scalar_panel_conv_s8, snug_scalar_panel_vector_s8;
snug_kernel snug_scalar_panel_transposed_s8, snug_scalar_panel_matmul_s8;

#endif
