/* Reductions whose partial results need more than the output holds. They are laid out as in reduce.h, and never
 * accumulate. */
#ifndef SNUG_KERNELS_PORTABLE_REDUCE_WIDE_H
#define SNUG_KERNELS_PORTABLE_REDUCE_WIDE_H

#include "kernels/portable/reduce.h"

/* Totals wrap, and a mean is truncated. */
snug_kernel snug_sum_s64, snug_mean_s64, snug_product_s64, snug_reduce_max_s64, snug_reduce_min_s64;

/* A quantized product is rescaled once for each factor, so that it stays in range. */
typedef struct snug_quantized_product_params {
    snug_multiplier multiplier;
    int32_t input_zero_point, output_zero_point;
} snug_quantized_product_params;

snug_kernel snug_product_s8, snug_product_s16;

#endif
