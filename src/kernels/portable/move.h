/* Type-blind data movement. An operator only says which run of input bytes belongs at a position in its output; one
 * loop then copies runs for any range of rows, from an input that may be a ring. */
#ifndef SNUG_KERNELS_PORTABLE_MOVE_H
#define SNUG_KERNELS_PORTABLE_MOVE_H

#include "kernels/call.h"
#include "kernels/portable/blocks.h"

/* A byte of an input, and how many of its neighbours lie in memory as they do in the tensor. */
typedef struct snug_stretch {
    const uint8_t *at;
    uint32_t before, from_here;
} snug_stretch;

/* `offset` counts bytes of the whole tensor, wherever its rows are kept. */
static inline snug_stretch snug_stretch_at(const snug_rows *rows, uint32_t offset) {
    if (!rows->ring_rows) return (snug_stretch){rows->data + offset, offset, UINT32_MAX};
    uint32_t within = offset % rows->row_bytes;
    const uint8_t *row = snug_row(rows, offset / rows->row_bytes);
    return (snug_stretch){row + within, within, rows->row_bytes - within};
}

/* The first member of the parameters of every kernel that moves runs. Operand 0 is the output and 1 the input. */
typedef struct snug_move {
    uint32_t output_row_bytes, input_row_bytes;
} snug_move;

enum { SNUG_RUN_FILL = -1, SNUG_RUN_KEEP = -2, SNUG_RUN_BAD_INDEX = -3 };

/* `count` blocks, which follow each other in the output and are `stride` bytes apart in the input. Never empty. */
typedef struct snug_block_run {
    int32_t from; /* the first block's offset in the input, or a SNUG_RUN_ */
    uint32_t bytes, count;
    int32_t stride;
} snug_block_run;

/* The run that starts at a byte of the output, which is the first of an element. */
typedef snug_block_run snug_run_finder(const void *params, const void *indices, uint32_t position);

/* What is left of one block, from its byte `within` on. */
static inline snug_block_run snug_rest_of_block(uint32_t block, uint32_t block_bytes, uint32_t within) {
    return (snug_block_run){(int32_t)(block * block_bytes + within), block_bytes - within, 1, 0};
}

static inline snug_block_run snug_fill_run(uint32_t bytes, uint32_t element_bytes) {
    return (snug_block_run){SNUG_RUN_FILL, element_bytes, bytes / element_bytes, 0};
}

/* Shortens a run to at most `bytes`, which is above 0. */
static inline void snug_clip_run(snug_block_run *run, uint32_t bytes) {
    if (run->bytes > bytes) run->bytes = bytes;
    if (run->bytes * run->count > bytes) run->count = bytes / run->bytes;
}

/* Makes the call's rows. `fill` is the element that SNUG_RUN_FILL repeats. */
snug_status snug_move_runs(const snug_call *call, snug_run_finder *find, const void *indices, const void *fill);

/* The strided copy: slices, transpositions, reversals, tiling and broadcasting. */

enum { SNUG_MAX_STRIDED_AXES = 16 };

typedef struct snug_strided_axis {
    uint32_t extent;
    int32_t stride;
} snug_strided_axis;

typedef struct snug_strided_params {
    snug_move move;
    int32_t start;
    uint32_t block_bytes;
    snug_strided_axis axes[SNUG_MAX_STRIDED_AXES]; /* innermost first; only those in use are stored, at least one */
} snug_strided_params;

snug_run_finder snug_find_strided_run;
snug_kernel snug_copy_strided;

/* The same kernel with a back end's own inner loop. */
snug_status snug_copy_strided_with(const snug_call *call, snug_block_copier *copy);

/* Operands: output, and the element to repeat, or absent for zeros. */
typedef struct snug_fill_params {
    uint32_t row_bytes, element_bytes;
} snug_fill_params;

snug_kernel snug_fill;

#endif
