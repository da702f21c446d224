/* The inner loop of data movement: equal blocks of bytes that are evenly spaced in their source and in their copy. */
#ifndef SNUG_KERNELS_PORTABLE_BLOCKS_H
#define SNUG_KERNELS_PORTABLE_BLOCKS_H

#include <stdint.h>

typedef struct snug_blocks {
    uint32_t bytes, count; /* neither is 0 */
    int32_t to_stride, from_stride;
} snug_blocks;

/* The copies do not overlap their sources, so they may be made in any order. */
typedef void snug_block_copier(uint8_t *to, const uint8_t *from, const snug_blocks *blocks);

snug_block_copier snug_copy_blocks;

#endif
