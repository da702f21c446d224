/* Float layers by panels (kernels/portable/panel.h). A panel's work is any float16 filters in single precision. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_REAL_PANELS_H
#define SNUG_BACKENDS_HELIUM_KERNELS_REAL_PANELS_H

#include "kernels/call.h"

snug_kernel snug_helium_panel_pointwise_f32, snug_helium_panel_conv_f32;
snug_kernel snug_helium_panel_transposed_f32, snug_helium_panel_matmul_f32;

/* A pointwise kernel for one vector and float16 filters, which it reads as they are. It has no work. */
snug_kernel snug_helium_panel_vector_f16;

#endif
