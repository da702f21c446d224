/* Layers of int16 values and int8 filters, with the operands of requant_params.h. Their sums have 32 bits, so a layer
 * that TFLM sums in 64 is taken only if its sums cannot pass that. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_S16_LAYERS_H
#define SNUG_BACKENDS_HELIUM_KERNELS_S16_LAYERS_H

#include "backends/helium/kernels/requant_params.h"
#include "kernels/fixed.h"
#include "kernels/window.h"

typedef struct snug_helium_s16_params {
    uint32_t depth;
    uint32_t row_items; /* a row's output pixels, or for one dense vector its input values */
    uint16_t channels;
    uint16_t wide; /* the bias is int64, and sums go through snug_rescale_wide */
    int16_t min, max;
    snug_helium_scales scales;
} snug_helium_s16_params;

typedef struct snug_helium_s16_conv {
    snug_helium_s16_params layer;
    snug_window window; /* for im2col, its input channels count bytes */
    uint32_t capacity;  /* the im2col columns that scratch holds */
} snug_helium_s16_conv;

/* The 16 bits of a mantissa that snug_rescale_wide keeps. */
static inline int32_t snug_helium_wide_mantissa(int32_t mantissa) {
    return snug_min(((mantissa >> 15) + 1) >> 1, INT16_MAX) << 16;
}

/* As their int8 namesakes in direct_layers.h. These two take a snug_helium_s16_params, and no scratch. */
snug_status snug_helium_pointwise_s16(const snug_call *call);
snug_status snug_helium_dense_s16(const snug_call *call);

snug_status snug_helium_im2col_s16(const snug_call *call);
snug_status snug_helium_depthwise_s16(const snug_call *call);

#endif
