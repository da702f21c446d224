/* Float layers by panels (kernels/portable/panel.h). Filters are read as they are, so a panel has no work. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_REAL_PANELS_H
#define SNUG_BACKENDS_HELIUM_KERNELS_REAL_PANELS_H

#include "kernels/call.h"

snug_kernel snug_helium_panel_pointwise_f32, snug_helium_panel_conv_f32;
snug_kernel snug_helium_panel_transposed_f32, snug_helium_panel_matmul_f32;
snug_kernel snug_helium_panel_vector_f16;

#endif
