/* Products with filters that are read where they lie in a model, `filter_step` apart. Lanes of a last group that have
 * no filter are computed from the group's first. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_DIRECT_H
#define SNUG_BACKENDS_HELIUM_KERNELS_DIRECT_H

#include "backends/helium/kernels/product.h"

snug_helium_multiply snug_helium_multiply_direct;

/* Stores the sum of each filter's weights, for whole groups. */
void snug_helium_sum_filters(int32_t *sums, const snug_helium_product *product);

/* Adds each filter's product with one pixel, less its zero point, to whole groups of `sums`. A zero point of -128
 * has no int8 negative, so then the products are subtracted, and only then may `replaces` be set: the sums count as
 * zero. */
void snug_helium_accumulate(int32_t *sums, const snug_helium_product *product, const int8_t *input, bool replaces);

/* Adds four filters' products with an int16 pixel to their sums. `depth` is at least 1. */
void snug_helium_accumulate_s16(int32_t *sums, const int8_t *const *filters, const int16_t *input, uint32_t depth);

#endif
