/* Scales each vector to a length of 1; see kernels/vectors.h. */
#ifndef SNUG_KERNELS_PORTABLE_NORMALIZE_H
#define SNUG_KERNELS_PORTABLE_NORMALIZE_H

#include "kernels/vectors.h"

/* An 8-bit output counts 128ths from the middle of its range. */
typedef struct snug_normalize_params {
    snug_vectors vectors;
    int32_t zero_point;
} snug_normalize_params;

snug_kernel snug_normalize_f32, snug_normalize_s8, snug_normalize_u8;

#endif
