/* Helium overrides of quantized kernels of portable/arithmetic.h and portable/pairwise.h, with the same parameters. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_ARITHMETIC_H
#define SNUG_BACKENDS_HELIUM_KERNELS_ARITHMETIC_H

#include "kernels/call.h"

snug_kernel snug_helium_add_s8, snug_helium_add_s16, snug_helium_multiply_s8, snug_helium_multiply_s16;
snug_kernel snug_helium_maximum_s8, snug_helium_minimum_s8;

#endif
