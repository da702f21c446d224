/* Overwrites one item of a list, in place. Operands: the list, the item, and an int32 index. */
#ifndef SNUG_KERNELS_PORTABLE_SET_ITEM_H
#define SNUG_KERNELS_PORTABLE_SET_ITEM_H

#include "kernels/call.h"

typedef struct snug_set_item_params {
    uint32_t length, item_bytes;
} snug_set_item_params;

/* SNUG_ERROR_INDEX for an index outside the list. */
snug_kernel snug_set_item;

#endif
