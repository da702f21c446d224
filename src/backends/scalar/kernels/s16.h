/* The portable int16 layers with inner loops that sum in 32 bits, for as long as that cannot overflow. */
#ifndef SNUG_BACKENDS_SCALAR_KERNELS_S16_H
#define SNUG_BACKENDS_SCALAR_KERNELS_S16_H

#include "kernels/call.h"

snug_kernel snug_scalar_conv_s16, snug_scalar_dense_s16;

#endif
