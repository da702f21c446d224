/* Replaces entries of a list's first axis, given the slices that are kept before and after them.
 * Operands: output, list, item, and as int32 vectors the sizes of the first slice and the begins of the second. */
#ifndef SNUG_KERNELS_PORTABLE_SPLICE_H
#define SNUG_KERNELS_PORTABLE_SPLICE_H

#include "kernels/call.h"
#include <snug/snug.h>

typedef struct snug_splice_params {
    uint32_t entry_bytes;
    int32_t item_entries;
    int32_t rank;
    int32_t extents[SNUG_MAX_RANK]; /* the list's; only `rank` are stored */
} snug_splice_params;

/* SNUG_ERROR_INDEX unless the slices and the item make up the list's shape. */
snug_kernel snug_splice;

#endif
