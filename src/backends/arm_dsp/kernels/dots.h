/* One vector times plain filters, four at a time, with no scratch. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_DOTS_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_DOTS_H

#include "backends/arm_dsp/kernels/job.h"
#include "kernels/layout.h"

#ifndef __ASSEMBLER__
/* Part of a plain layer's filters: rows at `weights`, then `step`, `leap` and `leap + step` bytes further on. */
typedef struct snug_dsp_dots {
    int32_t sums[SNUG_DSP_LANES];
    uint32_t step, leap;
    int32_t input_zero;
} snug_dsp_dots;

/* Adds the four rows' products with `groups` groups of input, at least one, to the sums. */
void snug_dsp_add_group_dots(snug_dsp_dots *dots, const int8_t *input, const int8_t *weights, uint32_t groups);

/* This many products of a 16-bit value and a weight always fit in 32 bits. */
enum { SNUG_DSP_NARROW_PRODUCTS = 508 };

/* The same for 16-bit input, which has no zero point. */
void snug_dsp_add_group_dots_s16(snug_dsp_dots *dots, const int16_t *input, const int8_t *weights, uint32_t groups);

static inline void snug_dsp_add_one_dot(snug_dsp_dots *dots, int32_t value, const int8_t *weights) {
    dots->sums[0] = snug_wrapping_add(dots->sums[0], value * weights[0]);
    dots->sums[1] = snug_wrapping_add(dots->sums[1], value * weights[dots->step]);
    dots->sums[2] = snug_wrapping_add(dots->sums[2], value * weights[dots->leap]);
    dots->sums[3] = snug_wrapping_add(dots->sums[3], value * weights[dots->leap + dots->step]);
}

/* These take any number of values. */
SNUG_DSP_INLINE void snug_dsp_add_dots(snug_dsp_dots *dots, const int8_t *input, const int8_t *weights,
                                       uint32_t count) {
    for (; count % SNUG_DSP_LANES; count--) snug_dsp_add_one_dot(dots, *input++ - dots->input_zero, weights++);
    if (count) snug_dsp_add_group_dots(dots, input, weights, count / SNUG_DSP_LANES);
}

SNUG_DSP_INLINE void snug_dsp_add_dots_s16(snug_dsp_dots *dots, const int16_t *input, const int8_t *weights,
                                           uint32_t count) {
    for (; count % SNUG_DSP_LANES; count--) snug_dsp_add_one_dot(dots, *input++, weights++);
    if (count) snug_dsp_add_group_dots_s16(dots, input, weights, count / SNUG_DSP_LANES);
}

static inline bool snug_dsp_has_blocks(const snug_dsp_shape *shape) {
    return shape->depth % SNUG_DSP_LANES == 0 && shape->channels >= SNUG_DSP_LANES;
}

/* Makes the channels that fill whole blocks of four, for a shape that has them. Multipliers are `multiplier_step` bytes
 * apart.
 */
void snug_dsp_plain_blocks(const snug_dsp_job *job, const int8_t *input, int8_t *output, uint32_t multiplier_step);
#endif

SNUG_FIELD(snug_dsp_dots, sums, 0, 16);
SNUG_FIELD(snug_dsp_dots, step, 16, 4);
SNUG_FIELD(snug_dsp_dots, leap, 20, 4);
SNUG_FIELD(snug_dsp_dots, input_zero, 24, 4);

#endif
