/* Pooling. Operands: the output, the input and, if it accumulates, a carry of 4 bytes for each output value. */
#ifndef SNUG_KERNELS_PORTABLE_POOL_H
#define SNUG_KERNELS_PORTABLE_POOL_H

#include "kernels/call.h"
#include "kernels/window.h"

typedef union snug_pool_value {
    int32_t whole;
    float real;
} snug_pool_value;

/* Every window holds at least one of the input's pixels. */
typedef struct snug_pool_params {
    snug_window window;
    snug_pool_value min, max;
    /* The output is one pixel, and the step's rows are its input's, which it reads row for row. */
    uint32_t accumulates;
} snug_pool_params;

snug_kernel snug_average_pool_s8, snug_average_pool_u8, snug_average_pool_s16, snug_average_pool_f32;
snug_kernel snug_max_pool_s8, snug_max_pool_u8, snug_max_pool_s16, snug_max_pool_f32;
snug_kernel snug_l2_pool_f32;

#endif
