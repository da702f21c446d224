/* Softmax and its logarithm along the last axis. Operands: the output and the input, row for row; they may be the same.
 */
#ifndef SNUG_KERNELS_PORTABLE_SOFTMAX_H
#define SNUG_KERNELS_PORTABLE_SOFTMAX_H

#include "kernels/vectors.h"

typedef struct snug_softmax_float_params {
    snug_vectors vectors;
    float beta;
} snug_softmax_float_params;

snug_kernel snug_softmax_f32;
snug_kernel snug_log_softmax_f32; /* its parameters are only the snug_vectors */

typedef struct snug_softmax_params {
    snug_vectors vectors;
    snug_multiplier to_exponent; /* takes an 8-bit input to Q26, and an int16 one to units of 10 / 65535 */
} snug_softmax_params;

snug_kernel snug_softmax_s8, snug_softmax_u8, snug_softmax_s8_to_s16, snug_softmax_s16;
snug_kernel snug_log_softmax_s8, snug_log_softmax_u8;

/* An 8-bit input's weight, in Q31, depends only on how far it lies below the largest of its vector. A table of them
 * ends with the largest's own. The sum of this many weights, in Q19, cannot overflow. */
enum { SNUG_SOFTMAX_WEIGHTS = 256, SNUG_SOFTMAX_TABLE_DEPTH = 8191 };

void snug_tabulate_softmax(const snug_softmax_params *softmax, int32_t weights[SNUG_SOFTMAX_WEIGHTS]);

/* Gives the results of snug_softmax_s8. Its parameters are only the snug_vectors, and a third operand is the table. */
snug_kernel snug_softmax_by_table_s8;

#endif
