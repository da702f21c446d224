/* Helium overrides of snug_sum_s8 and snug_sum_s16 (portable/reduce.h) for one run of reduced axes. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_MEAN_H
#define SNUG_BACKENDS_HELIUM_KERNELS_MEAN_H

#include "kernels/call.h"

snug_kernel snug_helium_sum_pixels_s8, snug_helium_sum_pixels_s16;

#endif
