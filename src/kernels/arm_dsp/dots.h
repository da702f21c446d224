/* One vector times plain filters, four at a time, with no scratch. */
#ifndef SNUG_KERNELS_ARM_DSP_DOTS_H
#define SNUG_KERNELS_ARM_DSP_DOTS_H

#include "kernels/arm_dsp/job.h"

/* Part of a plain layer's filters: rows at `weights`, then `step`, `leap` and `leap + step` bytes further on. */
typedef struct snug_dsp_dots {
    int32_t sums[SNUG_DSP_LANES];
    uint32_t step, leap;
    int32_t input_zero;
} snug_dsp_dots;

/* Adds the four rows' products with `groups` groups of input, at least one, to the sums. */
void snug_dsp_add_group_dots(snug_dsp_dots *dots, const int8_t *input, const int8_t *weights, uint32_t groups);

/* The same for 16-bit input, which has no zero point. */
void snug_dsp_add_group_dots_s16(snug_dsp_dots *dots, const int16_t *input, const int8_t *weights, uint32_t groups);

static inline bool snug_dsp_has_blocks(const snug_dsp_shape *shape) {
    return shape->depth % SNUG_DSP_LANES == 0 && shape->channels >= SNUG_DSP_LANES;
}

/* Makes the channels that fill whole blocks of four, for a shape that has them. Factors are `factor_step` bytes apart.
 */
void snug_dsp_plain_blocks(const snug_dsp_job *job, const int8_t *input, int8_t *output, uint32_t factor_step);

#endif
