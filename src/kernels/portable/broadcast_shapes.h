/* The shape that two shapes broadcast to, for shapes that are only known as the model runs.
 * Operands: the output, the longer shape and the shorter, all int32 or all int64. */
#ifndef SNUG_KERNELS_PORTABLE_BROADCAST_SHAPES_H
#define SNUG_KERNELS_PORTABLE_BROADCAST_SHAPES_H

#include "kernels/call.h"

typedef struct snug_broadcast_shapes_params {
    uint32_t longer_rank, shorter_rank, extent_bytes;
} snug_broadcast_shapes_params;

/* Extents that do not broadcast are SNUG_ERROR_DOMAIN. */
snug_kernel snug_broadcast_shapes;

#endif
