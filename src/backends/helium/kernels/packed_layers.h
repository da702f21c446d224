/* Convolution and dense layers whose filters are packed (packed.h). */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_PACKED_LAYERS_H
#define SNUG_BACKENDS_HELIUM_KERNELS_PACKED_LAYERS_H

#include "backends/helium/kernels/im2col.h"

/* Which of packed.h's products a layer takes. */
enum {
    SNUG_HELIUM_IN_ORDER,
    SNUG_HELIUM_RECTIFIED,
    SNUG_HELIUM_SCATTERED,
    SNUG_HELIUM_SPARSE /* scattered over a pixel of constants, which follows the filters */
};

typedef struct snug_helium_packed {
    uint32_t depth, channels, row_pixels;
    uint32_t filter_bytes;
    uint32_t form;
    snug_helium_quant_params quant;
} snug_helium_packed;

typedef struct snug_helium_packed_conv {
    snug_helium_packed packed;
    snug_window window;
    uint32_t capacity;
    snug_helium_scatter scatter; /* for strips only */
} snug_helium_packed_conv;

/* Each output pixel is made from one input pixel, read row for row. Takes a snug_helium_packed, and no scratch. */
snug_status snug_helium_packed_pointwise_s8(const snug_call *call);

snug_status snug_helium_packed_im2col_s8(const snug_call *call);
snug_status snug_helium_packed_strips_s8(const snug_call *call);

#endif
