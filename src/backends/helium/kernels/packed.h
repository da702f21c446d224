/* Products with filters that were laid out beforehand, as one stream of groups. A group is:
 * - for each vector of the depth, the weights for it of each of its filters: 16, or 8 for int16 pixels. The last
 * vector, which is filled out with zeros, comes first;
 * - its snug_helium_requant;
 * - if it is scattered, a uint16_t for each filter: the offset in bytes of the output channel that it makes. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_PACKED_H
#define SNUG_BACKENDS_HELIUM_KERNELS_PACKED_H

#include "backends/helium/kernels/product.h"

/* The groups make all `output_step` channels in order. Outputs are not clamped but saturated, from 16 bits, which they
 * must fit in. */
snug_helium_multiply snug_helium_multiply_packed;

/* The same, for an output whose zero point is -128. */
snug_helium_multiply snug_helium_multiply_rectified;

/* The groups are scattered, and leave other channels as they are. Outputs are clamped. */
snug_helium_multiply snug_helium_multiply_scattered;

/* For int16 pixels, whose sums fit in 32 bits and are rescaled as by snug_rescale_wide. Both clamp. */
snug_helium_multiply snug_helium_multiply_packed_s16, snug_helium_multiply_scattered_s16;

/* The same five for weights that layers share. The stream holds only those, and the product's `own` table the rest. */
snug_helium_multiply snug_helium_multiply_packed_shared, snug_helium_multiply_rectified_shared,
    snug_helium_multiply_scattered_shared;
snug_helium_multiply snug_helium_multiply_packed_s16_shared, snug_helium_multiply_scattered_s16_shared;

#endif
