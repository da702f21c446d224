/* The largest elements of each vector, in falling order, with the earlier of equal ones first.
 * Operands: the values, their int32 positions, and the input. These run in one row. */
#ifndef SNUG_KERNELS_PORTABLE_RANKING_H
#define SNUG_KERNELS_PORTABLE_RANKING_H

#include "kernels/call.h"

typedef struct snug_ranking_params {
    uint32_t vectors, depth;
    uint32_t kept; /* 1 to `depth` */
} snug_ranking_params;

snug_kernel snug_top_f32, snug_top_s8, snug_top_u8, snug_top_s16, snug_top_s32, snug_top_s64;

#endif
