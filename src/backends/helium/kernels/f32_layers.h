/* Float layers, which read a model's own filters. The common operands are followed by the bias, which may be absent,
 * and for a lone vector by a carry. Vectors fuse each multiplication with its addition and take numbers below 2^-126
 * as zero, so results can differ from the portable kernels' in their last bits. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_F32_LAYERS_H
#define SNUG_BACKENDS_HELIUM_KERNELS_F32_LAYERS_H

#include "backends/helium/kernels/f32_loops.h"
#include "kernels/window.h"

enum { SNUG_HELIUM_F32_BIAS = SNUG_HELIUM_COMMON_OPERANDS, SNUG_HELIUM_F32_CARRY };

typedef struct snug_helium_f32_params {
    uint32_t depth;
    uint32_t row_items; /* a row's output pixels, or for one dense vector its input values */
    uint32_t channels;
    float limits[2]; /* the least and the greatest output */
} snug_helium_f32_params;

typedef struct snug_helium_f32_conv {
    snug_helium_f32_params layer;
    snug_window window; /* its input channels count bytes */
    uint16_t capacity;  /* the im2col columns that scratch holds */
    uint16_t groups;
} snug_helium_f32_conv;

/* As their int8 namesakes in direct_layers.h. These two take a snug_helium_f32_params, and no scratch. */
snug_kernel snug_helium_pointwise_f32, snug_helium_dense_f32;

snug_kernel snug_helium_im2col_f32, snug_helium_depthwise_f32;

#endif
