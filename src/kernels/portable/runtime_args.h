/* Kernels whose axes, borders or blocks only arrive as the model runs. Every shape is resolved at load, so they fail
 * with SNUG_ERROR_INDEX on values that disagree with the shapes. Operands: output, input, and those values. */
#ifndef SNUG_KERNELS_PORTABLE_RUNTIME_ARGS_H
#define SNUG_KERNELS_PORTABLE_RUNTIME_ARGS_H

#include "kernels/portable/add_n_cumsum.h"
#include "kernels/portable/gather.h"
#include "kernels/portable/pad.h"

/* An input that is not empty, and the list that names some of its axes. */
typedef struct snug_listed_axes {
    uint32_t listed;
    uint8_t rank, element_bytes;
    uint16_t index_bytes;
    uint32_t extents[SNUG_MAX_INDEXED_AXES];
} snug_listed_axes;

typedef struct snug_runtime_move_params {
    snug_move move;
    snug_listed_axes input;
    /* For snug_group_runtime_axes: the extents other than 1 that the unlisted axes must have, and then 0. */
    uint32_t kept[SNUG_MAX_INDEXED_AXES + 1];
} snug_runtime_move_params;

snug_kernel snug_reverse_runtime_axes;

/* Moves the listed axes inside the others, so that a reduction over them becomes one along the last axis. */
snug_kernel snug_group_runtime_axes;

/* These run in one row, and resolve the vectors and the stride themselves. */
typedef struct snug_runtime_cumsum_params {
    snug_listed_axes input;
    snug_cumsum_params running;
} snug_runtime_cumsum_params;

snug_kernel snug_cumsum_runtime_axis_f32, snug_cumsum_runtime_axis_s32, snug_cumsum_runtime_axis_s64,
    snug_cumsum_runtime_axis_s8;

/* Every axis is described, but for its `before`. */
typedef struct snug_runtime_mirror_params {
    uint32_t index_bytes;
    snug_pad_params pad;
} snug_runtime_mirror_params;

snug_kernel snug_mirror_pad_runtime_args;

/* The axes lack their `block` and `before`. Operand 2 holds the blocks, and operand 3 the borders. */
typedef struct snug_runtime_batch_space_params {
    snug_batch_space_params resolved;
    uint32_t phases; /* the pixels in a block */
    uint16_t axes;
    uint8_t block_index_bytes, border_index_bytes;
} snug_runtime_batch_space_params;

snug_kernel snug_space_to_batch_runtime_args, snug_batch_to_space_runtime_args;

#endif
