/* Convolution and dense layers whose filters are packed (packed.h). */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_PACKED_LAYERS_H
#define SNUG_BACKENDS_HELIUM_KERNELS_PACKED_LAYERS_H

#include "backends/helium/kernels/im2col.h"

/* Sizes are in bytes. */
typedef struct snug_helium_packed {
    uint32_t depth, output_step, row_pixels;
    uint32_t filter_bytes;
    uint32_t sparse; /* the groups are scattered over a pixel of constants, which follows the filters */
    union {
        snug_helium_quant_params quant;
        snug_helium_s16_clamp s16_clamp;
    };
} snug_helium_packed;

typedef struct snug_helium_packed_conv {
    snug_helium_packed packed;
    snug_window window; /* its input channels count bytes */
    uint32_t capacity;
    snug_helium_scatter scatter; /* for strips only */
} snug_helium_packed_conv;

/* There is a kernel for each layout of the input and each of packed.h's products, so that a program links only those
 * that it uses. A pointwise one makes each output pixel from one input pixel, read row for row. It takes a
 * snug_helium_packed, and no scratch. */
snug_kernel snug_helium_packed_pointwise_s8, snug_helium_packed_im2col_s8, snug_helium_packed_strips_s8;
snug_kernel snug_helium_rectified_pointwise_s8, snug_helium_rectified_im2col_s8, snug_helium_rectified_strips_s8;
snug_kernel snug_helium_scattered_pointwise_s8, snug_helium_scattered_im2col_s8, snug_helium_scattered_strips_s8;
snug_kernel snug_helium_packed_pointwise_s16, snug_helium_packed_im2col_s16, snug_helium_packed_strips_s16;
snug_kernel snug_helium_scattered_pointwise_s16, snug_helium_scattered_im2col_s16, snug_helium_scattered_strips_s16;

/* The same for shared weights, with one more operand: the layer's own table. */
enum { SNUG_HELIUM_OWN = SNUG_HELIUM_COMMON_OPERANDS };
snug_kernel snug_helium_shared_packed_pointwise_s8, snug_helium_shared_packed_im2col_s8,
    snug_helium_shared_packed_strips_s8;
snug_kernel snug_helium_shared_rectified_pointwise_s8, snug_helium_shared_rectified_im2col_s8,
    snug_helium_shared_rectified_strips_s8;
snug_kernel snug_helium_shared_scattered_pointwise_s8, snug_helium_shared_scattered_im2col_s8,
    snug_helium_shared_scattered_strips_s8;
snug_kernel snug_helium_shared_packed_pointwise_s16, snug_helium_shared_packed_im2col_s16,
    snug_helium_shared_packed_strips_s16;
snug_kernel snug_helium_shared_scattered_pointwise_s16, snug_helium_shared_scattered_im2col_s16,
    snug_helium_shared_scattered_strips_s16;

#endif
