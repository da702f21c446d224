/* Helium overrides of kernels of portable/arithmetic.h and portable/pairwise.h, with the same parameters. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_ARITHMETIC_H
#define SNUG_BACKENDS_HELIUM_KERNELS_ARITHMETIC_H

#include "kernels/portable/pairwise.h"

static inline bool snug_helium_takes_difference(const snug_difference_params *params) {
    const snug_multiplier *inputs = params->inputs.multipliers;
    return snug_is_half(inputs[0]) && (snug_is_half(inputs[1]) || inputs[1].shift < 0 || !inputs[1].mantissa) &&
           params->to_output.shift <= 0;
}

snug_kernel snug_helium_multiply_s16, snug_helium_squared_difference_s8;
snug_kernel snug_helium_add_floats, snug_helium_subtract_floats, snug_helium_multiply_floats;
snug_kernel snug_helium_maximum_s8, snug_helium_minimum_s8;

#endif
