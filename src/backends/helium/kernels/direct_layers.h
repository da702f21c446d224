/* Convolution and dense layers that read a model's own filters (direct.h), and the operands of requant_params.h. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_DIRECT_LAYERS_H
#define SNUG_BACKENDS_HELIUM_KERNELS_DIRECT_LAYERS_H

#include "backends/helium/kernels/requant_params.h"
#include "kernels/window.h"

typedef struct snug_helium_direct {
    uint32_t depth;
    uint32_t row_items; /* a row's output pixels, or for a dense layer its input values */
    uint16_t channels;
    uint16_t block; /* the channels, in whole groups, whose requantization parameters or sums scratch holds */
    snug_helium_quant_params quant;
    snug_helium_scales scales;
} snug_helium_direct;

static inline uint32_t snug_helium_requant_bytes(const snug_helium_direct *direct) {
    return direct->block / SNUG_HELIUM_GROUP * (uint32_t)sizeof(snug_helium_requant);
}

typedef struct snug_helium_direct_conv {
    snug_helium_direct direct;
    snug_window window;
    uint16_t capacity; /* the im2col columns that follow the requantization parameters in scratch */
    uint16_t groups;
} snug_helium_direct_conv;

/* Each output pixel is made from one input pixel, read row for row. Takes a snug_helium_direct. */
snug_status snug_helium_direct_pointwise_s8(const snug_call *call);

snug_status snug_helium_direct_im2col_s8(const snug_call *call);

/* One input vector, in any number of rows. Takes a snug_helium_direct, and a carry of whole groups of sums. */
snug_status snug_helium_direct_dense_s8(const snug_call *call);

#endif
