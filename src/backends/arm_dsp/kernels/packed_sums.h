/* One vector's products with packed filters, as sums.
 *
 * Each four filters are a group for each four values. A halfword holds two filters' weights as 256 * odd + even, so
 * each odd filter's sum must fit in 24 bits. When the depth is no multiple of four, the first group overlaps the
 * second, and its extra weights are zero. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_PACKED_SUMS_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_PACKED_SUMS_H

#include "kernels/layout.h"

#ifndef __ASSEMBLER__
#include <stdint.h>

typedef struct snug_dsp_sum_group {
    int16_t weights[2][2][2]; /* [value % 2][filter / 2][value / 2] */
} snug_dsp_sum_group;

typedef struct snug_dsp_packed_shape {
    uint32_t depth; /* at least 4 */
    uint32_t count; /* of filters, at least 1; sums are made up to a multiple of four */
} snug_dsp_packed_shape;

/* Adds the products of the stored values to the sums. */
void snug_dsp_sum_packed(int32_t *sums, const snug_dsp_sum_group *groups, const int8_t *values,
                         const snug_dsp_packed_shape *shape);
#endif

SNUG_FIELD(snug_dsp_sum_group, weights, 0, 16);
SNUG_SIZE(snug_dsp_sum_group, 16);

SNUG_FIELD(snug_dsp_packed_shape, depth, 0, 4);
SNUG_FIELD(snug_dsp_packed_shape, count, 4, 4);

#endif
