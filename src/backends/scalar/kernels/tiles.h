/* The portable convolution with the inner loop of dots.h, for the int8 layers that no other kernel here takes. */
#ifndef SNUG_BACKENDS_SCALAR_KERNELS_TILES_H
#define SNUG_BACKENDS_SCALAR_KERNELS_TILES_H

#include "kernels/call.h"

snug_kernel snug_scalar_tiled_conv_s8;

#endif
