/* A dense layer of one float vector and float16 filters, which it takes by rows. Each row's products are summed apart,
 * so the result does not depend on the calls. The operands and parameters are those of panel_vector.h. */
#ifndef SNUG_KERNELS_PORTABLE_HALF_VECTOR_H
#define SNUG_KERNELS_PORTABLE_HALF_VECTOR_H

#include "kernels/call.h"

/* Stores the products of `depth` values, at least one, with each of four float16 filters. */
typedef void snug_half_dots(float *sums, const void *const *filters, const float *values, uint32_t depth);

snug_status snug_half_vector_with(const snug_call *call, snug_half_dots *dots);

#endif
