/* Helium's inner loop for data movement. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_BLOCKS_H
#define SNUG_BACKENDS_HELIUM_KERNELS_BLOCKS_H

#include "kernels/layout.h"

#ifndef __ASSEMBLER__
#include "kernels/portable/blocks.h"

snug_block_copier snug_helium_copy_blocks;
#endif

SNUG_FIELD(snug_blocks, bytes, 0, 4);
SNUG_FIELD(snug_blocks, count, 4, 4);
SNUG_FIELD(snug_blocks, to_stride, 8, 4);
SNUG_FIELD(snug_blocks, from_stride, 12, 4);

#endif
