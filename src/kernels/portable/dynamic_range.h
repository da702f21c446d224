/* The first half of a dynamic-range layer: rounds each vector of floats to 8 bits across its own range. The results
 * stay floats, so that the layer itself is a float one. Operands: the output and the input. */
#ifndef SNUG_KERNELS_PORTABLE_DYNAMIC_RANGE_H
#define SNUG_KERNELS_PORTABLE_DYNAMIC_RANGE_H

#include "kernels/call.h"

typedef struct snug_dynamic_range_params {
    uint32_t row_values, vector_values;
    uint32_t asymmetric; /* 256 levels span the values and zero; otherwise 255 are centred on zero */
    uint32_t columns;    /* only stored for the second kernel */
} snug_dynamic_range_params;

snug_kernel snug_round_to_dynamic_range;

/* For matrices of `vector_values`, whose columns are the vectors. */
snug_kernel snug_round_columns_to_dynamic_range;

/* Rounds one vector as the first kernel does. `out` may be `in`. */
void snug_round_vector(const float *in, float *out, uint32_t count, bool asymmetric);

#endif
