/* Adds blocks of updates into an output of zeros. Operands: output, updates and indices. These run in one row. */
#ifndef SNUG_KERNELS_PORTABLE_SCATTER_H
#define SNUG_KERNELS_PORTABLE_SCATTER_H

#include "kernels/portable/gather.h"

typedef struct snug_scatter_params {
    uint32_t output_bytes, blocks, block_elements;
    snug_indexed_axes axes;
} snug_scatter_params;

/* Integers wrap, so each serves both signs. */
snug_kernel snug_scatter_f32, snug_scatter_u8, snug_scatter_u32, snug_scatter_u64, snug_scatter_bool;

#endif
