/* Helium overrides of snug_linear_sum_s8 and snug_multiply_s8. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_BYTE_ARITHMETIC_H
#define SNUG_BACKENDS_HELIUM_KERNELS_BYTE_ARITHMETIC_H

#include "kernels/portable/arithmetic.h"

/* A product of two bytes has 16 bits, so a layer of any use has a shift in this range. */
static inline bool snug_helium_takes_multiply(const snug_multiply_params *params) {
    return params->multiplier.shift >= -15 && params->multiplier.shift <= 0;
}

snug_kernel snug_helium_linear_sum_s8, snug_helium_multiply_s8;

#endif
