/* Sums of many inputs, and running sums along an axis. Every operand is read row for row. Integers wrap. */
#ifndef SNUG_KERNELS_PORTABLE_ADD_N_CUMSUM_H
#define SNUG_KERNELS_PORTABLE_ADD_N_CUMSUM_H

#include "kernels/vectors.h"

/* Takes a total of int8 values, widened by SNUG_SUM_HEADROOM bits, to the output. The shift is not positive. */
enum { SNUG_SUM_HEADROOM = 19 };
typedef struct snug_sum_scale {
    snug_multiplier multiplier;
    int16_t input_zero_point, output_zero_point;
} snug_sum_scale;

/* Operands: the output, then the inputs. */
typedef struct snug_add_n_params {
    uint32_t row_elements, input_count;
    snug_sum_scale scale; /* int8 only */
} snug_add_n_params;

snug_kernel snug_add_n_f32, snug_add_n_s32, snug_add_n_s8;

/* A vector here is the axis with all that lies inside it. */
typedef struct snug_cumsum_params {
    snug_vectors vectors;
    uint32_t stride; /* of the axis */
    uint16_t exclusive, reverse;
    snug_sum_scale scale; /* int8 only */
} snug_cumsum_params;

snug_kernel snug_cumsum_f32, snug_cumsum_s32, snug_cumsum_s64, snug_cumsum_s8;

#endif
