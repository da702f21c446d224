/* Operations on broadcast pairs, other than the four of arithmetic.h; see kernels/broadcast.h. */
#ifndef SNUG_KERNELS_PORTABLE_PAIRWISE_H
#define SNUG_KERNELS_PORTABLE_PAIRWISE_H

#include "kernels/broadcast.h"
#include "kernels/fixed.h"

/* These have no parameters. Integers wrap, and an integer divisor of 0 is SNUG_ERROR_DOMAIN. */
snug_kernel snug_maximum_f32, snug_maximum_s8, snug_maximum_u8, snug_maximum_s16, snug_maximum_s32, snug_maximum_s64;
snug_kernel snug_minimum_f32, snug_minimum_s8, snug_minimum_u8, snug_minimum_s16, snug_minimum_s32, snug_minimum_s64;
snug_kernel snug_floor_divide_f32, snug_floor_divide_s32, snug_floor_modulo_f32, snug_floor_modulo_s32;
snug_kernel snug_floor_modulo_s64;
snug_kernel snug_squared_difference_f32, snug_squared_difference_s32, snug_prelu_f32, snug_power_f32;
snug_kernel snug_power_s32; /* a negative exponent is SNUG_ERROR_DOMAIN */
snug_kernel snug_logical_and, snug_logical_or;
snug_kernel snug_select_8, snug_select_16, snug_select_32, snug_select_64; /* the condition is the third input */

/* Brings two quantized inputs to one scale. */
typedef struct snug_common_scale {
    snug_multiplier multipliers[2];
    int16_t zero_points[2];
} snug_common_scale;

enum { SNUG_DIFFERENCE_HEADROOM_8 = 7, SNUG_COMPARISON_HEADROOM = 8 };
enum { SNUG_LARGEST_ROOT = 46340 }; /* whose square is an int32 */

typedef struct snug_difference_params {
    snug_common_scale inputs; /* after widening int8 by SNUG_DIFFERENCE_HEADROOM_8 bits */
    snug_multiplier to_output;
    int32_t output_zero_point;
} snug_difference_params;

snug_kernel snug_squared_difference_s8, snug_squared_difference_s16;

/* Input 1 is the slope for negative values of input 0. */
typedef struct snug_prelu_params {
    snug_multiplier positive, negative;
    int16_t zero_points[2];
    int32_t output_zero_point;
} snug_prelu_params;

snug_kernel snug_prelu_s8, snug_prelu_u8, snug_prelu_s16; /* whose slopes are int8 */

/* A comparison is the set of outcomes for which it is true. */
enum { SNUG_IF_LESS = 1, SNUG_IF_EQUAL = 2, SNUG_IF_GREATER = 4, SNUG_IF_UNORDERED = 8 };

typedef struct snug_comparison_params {
    uint32_t outcomes;
    snug_common_scale inputs; /* for 8 and 16 bits only, after widening by SNUG_COMPARISON_HEADROOM bits */
} snug_comparison_params;

snug_kernel snug_compare_f32, snug_compare_s32, snug_compare_s64, snug_compare_bool;
snug_kernel snug_compare_s8, snug_compare_u8, snug_compare_s16;

#endif
