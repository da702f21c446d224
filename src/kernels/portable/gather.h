/* Movement that is steered by a tensor of indices. Operands: output, input, indices, and any that are named below. */
#ifndef SNUG_KERNELS_PORTABLE_GATHER_H
#define SNUG_KERNELS_PORTABLE_GATHER_H

#include "kernels/portable/move.h"

enum { SNUG_MAX_INDEXED_AXES = 8 };

/* An element of an int16, int32 or int64 tensor, saturated to 32 bits. */
int32_t snug_index_at(const void *indices, uint32_t index_bytes, uint32_t position);

/* The outer axes of a tensor, among which each `rank` indices in turn pick one block. */
typedef struct snug_indexed_axes {
    uint16_t rank, index_bytes;
    uint32_t extents[SNUG_MAX_INDEXED_AXES]; /* `rank` are stored */
} snug_indexed_axes;

/* Stores the block that one list of indices picks. False if it is outside. */
static inline bool snug_find_indexed_block(const snug_indexed_axes *axes, const void *indices, uint32_t list,
                                           uint32_t *block) {
    uint32_t first = list * axes->rank;
    *block = 0;
    for (uint32_t axis = 0; axis < axes->rank; axis++) {
        uint32_t index = (uint32_t)snug_index_at(indices, axes->index_bytes, first + axis);
        if (index >= axes->extents[axis]) return false;
        *block = *block * axes->extents[axis] + index;
    }
    return true;
}

/* The input is [batches, outer, extent, block] and the indices are [batches, picks]. */
typedef struct snug_gather_params {
    snug_move move;
    uint32_t block_bytes, outer, extent, picks, index_bytes;
} snug_gather_params;

snug_kernel snug_gather;

typedef struct snug_gather_nd_params {
    snug_move move;
    uint32_t block_bytes;
    snug_indexed_axes axes;
} snug_gather_nd_params;

snug_kernel snug_gather_nd;

/* Dequantizes the entries that it picks; indices are read row for row. Operand 3 holds the scales. */
typedef struct snug_look_up_params {
    uint32_t picks_per_row, entries, width;
    int32_t zero_point;
    uint16_t index_bytes, scale_per_entry;
} snug_look_up_params;

snug_kernel snug_look_up_s8_f32;

/* The same for an encoded table, which has its own scales. Operands: output, indices, and those of decode.h. */
snug_kernel snug_look_up_encoded;

/* The output is [outer, depth, inner]. The input is the value for a match, and operand 3 the value for the rest. */
typedef struct snug_one_hot_params {
    snug_move move;
    uint32_t depth, inner;
    uint16_t element_bytes, index_bytes;
} snug_one_hot_params;

snug_kernel snug_one_hot;

typedef struct snug_dynamic_slice_axis {
    uint32_t extent, box_extent;
} snug_dynamic_slice_axis;

/* A box inside a tensor, whose corner is at the indices. */
typedef struct snug_dynamic_slice_params {
    snug_move move;
    uint8_t rank, element_bytes, index_bytes;
    uint8_t is_subscript; /* a negative index counts from the end, and an axis that is taken whole has none to read */
    snug_dynamic_slice_axis axes[SNUG_MAX_INDEXED_AXES]; /* `rank` are stored, at least one */
} snug_dynamic_slice_params;

/* Copies the box out of the input. A box that sticks out is an error. */
snug_kernel snug_dynamic_slice;

/* Copies operand 3, row for row or in place, with the input in its box. A box that sticks out is moved inside. */
snug_kernel snug_dynamic_update_slice;

#endif
