/* Dense layers and pointwise convolutions, a vector at a time, with no scratch.
 *
 * The operands are those of a derived kernel in channels.h. If a row is only part of a vector, the output is whole and
 * a carry with a sum for each channel takes the place of the scratch. */
#ifndef SNUG_BACKENDS_SCALAR_KERNELS_DENSE_H
#define SNUG_BACKENDS_SCALAR_KERNELS_DENSE_H

#include "backends/scalar/kernels/channels.h"

typedef struct snug_scalar_dense_params {
    snug_scales scales;
    uint32_t depth, channels;
    uint32_t row_values, row_vectors; /* no vectors, if a row is part of one */
    int8_t input_zero, output_zero, min, max;
} snug_scalar_dense_params;

snug_kernel snug_scalar_dense_s8;

/* Its weights are the columns of dots.h, for each four channels in turn. Its biases have the zero point folded in. */
snug_kernel snug_scalar_dense_columns_s8;

#endif
