/* Overrides of the kernels of portable/arithmetic.h, linear_sum.h and pairwise.h that have the same names. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_ARITHMETIC_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_ARITHMETIC_H

#include "backends/arm_dsp/kernels/job.h"
#include "kernels/portable/arithmetic.h"
#include "kernels/portable/pairwise.h"

static inline bool snug_dsp_takes_add(const snug_add_params *params) {
    return params->output_shift && (params->minor_shift || params->minor_mantissa == 1 << 30);
}

static inline bool snug_dsp_takes_multiply(const snug_multiply_params *params) {
    return params->multiplier.shift >= -16 && params->multiplier.shift <= -2;
}

static inline bool snug_dsp_takes_difference(const snug_difference_params *params) {
    const snug_multiplier *inputs = params->inputs.multipliers;
    return snug_is_half(inputs[0]) && (snug_is_half(inputs[1]) || snug_dsp_has_multiplier(inputs[1])) &&
           snug_dsp_has_multiplier(params->to_output);
}

snug_kernel snug_arm_dsp_add_s8, snug_arm_dsp_add_s16, snug_arm_dsp_linear_sum_s8, snug_arm_dsp_multiply_s8;
snug_kernel snug_arm_dsp_squared_difference_s8;

#endif
