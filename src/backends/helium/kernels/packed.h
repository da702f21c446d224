/* Products with filters that were laid out beforehand, as one stream of groups. A group is:
 * - for each vector of the depth, that vector of each of its filters. The last vector, which is filled out with
 *   zeros, comes first;
 * - its snug_helium_requant;
 * - if it is scattered, a uint16_t for each filter: the output channel that it makes. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_PACKED_H
#define SNUG_BACKENDS_HELIUM_KERNELS_PACKED_H

#include "backends/helium/kernels/product.h"

/* The groups make all `output_step` channels in order. */
snug_helium_multiply snug_helium_multiply_packed;

/* The same, for a clamp that lets nothing below the output's zero point through. */
snug_helium_multiply snug_helium_multiply_rectified;

/* The groups are scattered, and leave other channels as they are. */
snug_helium_multiply snug_helium_multiply_scattered;

#endif
