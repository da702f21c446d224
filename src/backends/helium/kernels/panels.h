/* int8 layers by panels (kernels/portable/panel.h). A panel's work is its requantization parameters, and then any int4
 * filters as bytes. Its own parameters are a snug_helium_scales. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_PANELS_H
#define SNUG_BACKENDS_HELIUM_KERNELS_PANELS_H

#include "backends/helium/kernels/product.h"
#include "kernels/portable/panel.h"

enum { SNUG_HELIUM_PANEL_CHANNEL_BYTES = sizeof(snug_helium_requant) / SNUG_HELIUM_GROUP };

snug_strided_copier snug_helium_copy_pieces;

snug_kernel snug_helium_panel_pointwise_s8, snug_helium_panel_conv_s8, snug_helium_panel_vector_s8;
snug_kernel snug_helium_panel_transposed_s8, snug_helium_panel_matmul_s8;

/* For multipliers of a half or more. */
snug_kernel snug_helium_panel_growing_vector_s8;

#endif
