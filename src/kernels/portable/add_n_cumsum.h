/* Sums of many inputs, and running sums along an axis. Every operand is read row for row. Integers wrap. */
#ifndef SNUG_KERNELS_PORTABLE_ADD_N_CUMSUM_H
#define SNUG_KERNELS_PORTABLE_ADD_N_CUMSUM_H

#include "kernels/vectors.h"

/* Takes a total of int8 values, widened by SNUG_TOTAL_HEADROOM bits, to the output. The shift is not positive. */
enum { SNUG_TOTAL_HEADROOM = 19 };
typedef struct snug_total_scale {
    snug_multiplier multiplier;
    int16_t input_zero_point, output_zero_point;
} snug_total_scale;

/* Operands: the output, then the inputs. */
typedef struct snug_add_many_params {
    uint32_t row_elements, input_count;
    snug_total_scale scale; /* int8 only */
} snug_add_many_params;

snug_kernel snug_add_many_f32, snug_add_many_s32, snug_add_many_s8;

/* A vector here is the axis with all that lies inside it. */
typedef struct snug_running_params {
    snug_vectors vectors;
    uint32_t stride; /* of the axis */
    uint16_t exclusive, reverse;
    snug_total_scale scale; /* int8 only */
} snug_running_params;

snug_kernel snug_running_sum_f32, snug_running_sum_s32, snug_running_sum_s64, snug_running_sum_s8;

#endif
