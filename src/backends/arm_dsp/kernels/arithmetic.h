/* Overrides of snug_add_s8 and snug_multiply_s8. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_ARITHMETIC_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_ARITHMETIC_H

#include "backends/arm_dsp/kernels/job.h"
#include "kernels/portable/arithmetic.h"

static inline bool snug_dsp_takes_add(const snug_add_params *params) {
    return params->signs[0] > 0 && params->signs[1] > 0 && params->output_shift;
}

static inline bool snug_dsp_takes_multiply(const snug_multiply_params *params) {
    return snug_dsp_has_multiplier(params->multiplier);
}

snug_kernel snug_arm_dsp_add_s8, snug_arm_dsp_multiply_s8;

#endif
