/* Overrides of snug_add_s8 and snug_multiply_s8 that need no 64-bit product. */
#ifndef SNUG_BACKENDS_SCALAR_KERNELS_ARITHMETIC_H
#define SNUG_BACKENDS_SCALAR_KERNELS_ARITHMETIC_H

#include "kernels/portable/arithmetic.h"

static inline bool snug_scalar_takes_add(const snug_add_params *params) {
    return params->minor_mantissa >= 0 && params->output_mantissa >= 0;
}

static inline bool snug_scalar_takes_multiply(const snug_multiply_params *params) {
    return params->multiplier.mantissa >= 0;
}

snug_kernel snug_scalar_add_s8, snug_scalar_multiply_s8;

#endif
