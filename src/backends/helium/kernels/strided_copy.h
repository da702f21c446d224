/* Copies that lay input out for a product. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_STRIDED_COPY_H
#define SNUG_BACKENDS_HELIUM_KERNELS_STRIDED_COPY_H

#include "kernels/layout.h"

#ifndef __ASSEMBLER__
#include <stdint.h>

/* Pieces of `bytes`, which is at least 1, that start a step apart in the source and in the copy. */
typedef struct snug_helium_strided_copy {
    uint32_t bytes, from_step, to_step;
} snug_helium_strided_copy;

/* `count` is at least 1. */
void snug_helium_copy_strided(int8_t *to, const int8_t *from, uint32_t count, const snug_helium_strided_copy *strides);

/* For pieces too small to copy one at a time: each `from_step` bytes of the source, at most 16, go to these offsets,
 * which move on by `to_step`. `bytes` is the length of the whole source. */
void snug_helium_scatter_strided(int8_t *to, const int8_t *from, const uint8_t *offsets,
                                 const snug_helium_strided_copy *strides);

void snug_helium_copy(void *to, const void *from, uint32_t bytes);
void snug_helium_fill(void *to, int32_t byte, uint32_t bytes);
void snug_helium_clamp_bytes(int8_t *values, int32_t min, int32_t max, uint32_t count);
#endif

SNUG_FIELD(snug_helium_strided_copy, bytes, 0, 4);
SNUG_FIELD(snug_helium_strided_copy, from_step, 4, 4);
SNUG_FIELD(snug_helium_strided_copy, to_step, 8, 4);

#endif
