/* Convolutions, and dense layers of several vectors, two pixels at a time: see products.h.
 *
 * Scratch holds a word for each value of a padded filter. A windowed kernel's then holds the lines of two output rows.
 * If some channels are not live, the constants are a whole output pixel. If some inputs are not, the kept operand lists
 * the live ones as uint16_ts; only a pointwise kernel takes that. */
#ifndef SNUG_BACKENDS_SCALAR_KERNELS_CONV_H
#define SNUG_BACKENDS_SCALAR_KERNELS_CONV_H

#include "backends/scalar/kernels/lines.h"

typedef struct snug_scalar_pointwise_params {
    snug_scalar_shape shape;
    uint32_t row_pixels;
} snug_scalar_pointwise_params;

snug_kernel snug_scalar_pointwise_s8, snug_scalar_pointwise_derived_s8;
snug_kernel snug_scalar_conv_s8, snug_scalar_conv_derived_s8; /* snug_scalar_window_params */

#endif
