/* Regroups a planar image in place, so that the rows of all its planes at one height lie together. */
#ifndef SNUG_KERNELS_PORTABLE_PLANES_H
#define SNUG_KERNELS_PORTABLE_PLANES_H

#include "kernels/call.h"

typedef struct snug_planes_params {
    uint32_t planes, height, row_bytes; /* of one plane's row */
} snug_planes_params;

/* Swapping rows pays only if they are wide, and finding them takes long if they are very many. */
static inline bool snug_planes_are_worth_regrouping(const snug_planes_params *params) {
    enum { LEAST_ROW_BYTES = 16, MOST_ROWS = 4096 };
    return params->row_bytes >= LEAST_ROW_BYTES && params->planes * params->height <= MOST_ROWS;
}

/* Turns [planes][height][row_bytes] into [height][planes][row_bytes], in one call. Operands: output, input. */
snug_kernel snug_interleave_planes;

#endif
