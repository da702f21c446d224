/* An override of snug_requantize_u8_to_s8 for tensors of one scale, which needs no multiplication. */
#ifndef SNUG_BACKENDS_TINY_KERNELS_REQUANTIZE_H
#define SNUG_BACKENDS_TINY_KERNELS_REQUANTIZE_H

#include "kernels/portable/convert.h"

/* True if the multiplier is 1, and only the zero points differ by the gap between the two types. */
static inline bool snug_tiny_keeps_scale(const snug_requantize_params *params) {
    return params->multiplier.mantissa == 1 << 30 && params->multiplier.shift == 1 &&
           params->output_zero_point == params->input_zero_point + INT8_MIN;
}

snug_kernel snug_tiny_shift_bytes;

#endif
