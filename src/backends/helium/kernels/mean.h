/* The Helium override of snug_sum_s8 (portable/reduce.h) for one run of reduced axes. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_MEAN_H
#define SNUG_BACKENDS_HELIUM_KERNELS_MEAN_H

#include "kernels/call.h"

snug_kernel snug_helium_sum_pixels_s8;

#endif
