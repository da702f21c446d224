/* An int8 sum or difference as one linear formula, in place of the four roundings of snug_add_s8. */
#ifndef SNUG_KERNELS_PORTABLE_LINEAR_SUM_H
#define SNUG_KERNELS_PORTABLE_LINEAR_SUM_H

#include "kernels/broadcast.h"

/* The output is (a * weights[0] + b * weights[1] + offset) >> shift, within its limits. No term can overflow. */
typedef struct snug_linear_sum_params {
    int32_t weights[2], offset;
    int8_t shift; /* at least 1 */
    int8_t min, max;
    int8_t unused;
} snug_linear_sum_params;

snug_kernel snug_linear_sum_s8;

#endif
