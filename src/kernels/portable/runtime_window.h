/* Slices and ranges whose size is resolved at load, but whose bounds arrive as the model runs. Bounds that give any
 * other size are SNUG_ERROR_INDEX. */
#ifndef SNUG_KERNELS_PORTABLE_RUNTIME_WINDOW_H
#define SNUG_KERNELS_PORTABLE_RUNTIME_WINDOW_H

#include "kernels/portable/gather.h"

/* How an axis's bounds are read. Without these they are those of x[begin:end:step]. */
enum {
    SNUG_WINDOW_OMITS_BEGIN = 1,
    SNUG_WINDOW_OMITS_END = 2,
    SNUG_WINDOW_PICKS = 4,         /* x[begin] */
    SNUG_WINDOW_END_IS_OFFSET = 8, /* from the first index */
    SNUG_WINDOW_END_IS_SIZE = 16   /* as in SLICE, where nothing is clamped and -1 is all the rest */
};

typedef struct snug_window_bounds {
    int32_t extent, kept, step;
    uint32_t stride_bytes;
    uint16_t entry; /* among the begins and the ends */
    uint16_t form;
} snug_window_bounds;

typedef struct snug_window_table {
    uint16_t count;
    uint8_t begin_bytes, end_bytes;
    snug_window_bounds axes[];
} snug_window_table;

/* How many steps lead from `begin` to just short of `end`. It saturates. */
int32_t snug_count_steps(int32_t begin, int32_t end, int32_t step);

/* Stores the first index that the bounds select, and returns how many they do, or -1 if they are invalid. */
int32_t snug_resolve_bounds(const snug_window_bounds *axis, int32_t begin, int32_t end, int32_t *first);

/* Takes the snug_strided_params of the window at index 0. Operands: output, input, begins, ends, snug_window_table. */
snug_kernel snug_copy_window;

typedef struct snug_window_range_params {
    int32_t count, step;
} snug_window_range_params;

/* Operands: output, start, limit. */
snug_kernel snug_window_range_s32;

#endif
