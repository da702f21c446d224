/* Multiplies vectors of `depth` values, laid end to end, by a layer's filters.
 *
 * Values are taken in groups of four. When the depth is no multiple of four, the first group overlaps the second and
 * its extra lanes count for nothing; likewise the last block of channels overlaps the one before it. So nothing is
 * read or written beyond a vector or a filter, and no shape needs a loop for its remainder. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_PRODUCTS_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_PRODUCTS_H

#include "backends/arm_dsp/kernels/job.h"
#include "kernels/layout.h"

#ifndef __ASSEMBLER__
/* Packed filters are a block for each four channels: a head, a group for each four values, and a tail.
 *
 * A halfword holds two channels' weights as 256 * odd + even. Multiplying it as it is, and again after one sign
 * extension has left only `even`, gives both channels' sums for half the usual unpacking. This needs each odd
 * channel's sum to fit in 24 bits. An odd weight of -128 can overflow the halfword, so a table with such weights holds
 * `even + 128` instead: it is raised, and its loop takes off 128 times the vector's total.
 *
 * The shared loops find only the groups at the job's weights, and the heads and tails in its own table. */
typedef struct snug_dsp_block_head {
    int32_t even_bias[2];
} snug_dsp_block_head;

typedef struct snug_dsp_block_group {
    int16_t weights[2][2][2]; /* [value % 2][channel / 2][value / 2] */
} snug_dsp_block_group;

typedef struct snug_dsp_block_tail {
    int32_t odd_bias[2];
    snug_dsp_multiplier multipliers[SNUG_DSP_LANES];
} snug_dsp_block_tail;

static inline uint32_t snug_dsp_groups(uint32_t values) { return (values + SNUG_DSP_LANES - 1) / SNUG_DSP_LANES; }

/* `count` is at least 1, and the depth at least 4. Packed loops need four channels, and plain pairs two. */
typedef void snug_dsp_product(const snug_dsp_job *job, const int8_t *input, int8_t *output, uint32_t count);
snug_dsp_product snug_dsp_packed_singles, snug_dsp_raised_singles;
snug_dsp_product snug_dsp_shared_packed_singles, snug_dsp_shared_raised_singles;
#endif

SNUG_FIELD(snug_dsp_block_head, even_bias, 0, 8);
SNUG_SIZE(snug_dsp_block_head, 8);

SNUG_FIELD(snug_dsp_block_group, weights, 0, 16);
SNUG_SIZE(snug_dsp_block_group, 16);

SNUG_FIELD(snug_dsp_block_tail, odd_bias, 0, 8);
SNUG_FIELD(snug_dsp_block_tail, multipliers, 8, 32);
SNUG_SIZE(snug_dsp_block_tail, 40);

#endif
