/* Multiplies filters by the vectors of two pixels at once, which halves the multiplications.
 *
 * Each word of `values` is first + 65536 * second. Two products of int8s fit in 16 bits, so the sum of two words times
 * two weights still parts exactly into the two pixels' shares. The one exception is a filter whose weights 2k and
 * 2k + 1 are both -128, which must not come here. */
#ifndef SNUG_BACKENDS_SCALAR_KERNELS_PRODUCTS_H
#define SNUG_BACKENDS_SCALAR_KERNELS_PRODUCTS_H

#include "backends/scalar/kernels/channels.h"

#ifndef __ASSEMBLER__
/* Filters are padded with zeros to whole words. */
static inline uint32_t snug_scalar_padded(uint32_t depth) { return (depth + 3) & ~3u; }

typedef struct snug_scalar_products {
    snug_scalar_limits limits;
    uint32_t *values;
    const int8_t *weights;               /* filter after filter; 4-aligned */
    const snug_scalar_channel *channels; /* with the input's zero point folded into their biases */
    uint32_t count, depth;               /* at least one filter, and their padded length */
} snug_scalar_products;

void snug_scalar_multiply_pair(const snug_scalar_products *job, int8_t *first, int8_t *second);

/* For values that hold only a first pixel. */
void snug_scalar_multiply_single(const snug_scalar_products *job, int8_t *output);
#endif

SNUG_FIELD(snug_scalar_products, limits, 0, 12);
SNUG_FIELD(snug_scalar_products, values, 12, 4);
SNUG_FIELD(snug_scalar_products, weights, 16, 4);
SNUG_FIELD(snug_scalar_products, channels, 20, 4);
SNUG_FIELD(snug_scalar_products, count, 24, 4);
SNUG_FIELD(snug_scalar_products, depth, 28, 4);
SNUG_SIZE(snug_scalar_products, 32);

#endif
