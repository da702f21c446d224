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
    uint16_t accumulates;
    snug_extra_width extra;
} snug_pool_params;

/* Channels pooled at a time. */
enum { SNUG_POOL_BLOCK = 16 };

/* The running results for a block of one output pixel's channels. */
typedef struct snug_pool_block {
    snug_pool_value totals[SNUG_POOL_BLOCK];
    uint32_t channels;
    uint32_t pixels, pixel_step; /* in one row of the window */
} snug_pool_block;

typedef struct snug_pool_method {
    void (*fold)(snug_pool_block *block, const void *pixel); /* takes in one row of the window */
    void (*finish)(const snug_pool_block *block, const snug_pool_params *params, uint32_t window_pixels, void *out);
    snug_pool_value start;
    uint32_t value_bytes;
} snug_pool_method;

/* A pooling kernel with a back end's own arithmetic. */
snug_status snug_pool_with(const snug_call *call, const snug_pool_method *method);

snug_kernel snug_average_pool_s8, snug_average_pool_u8, snug_average_pool_s16, snug_average_pool_f32;
snug_kernel snug_max_pool_s8, snug_max_pool_u8, snug_max_pool_s16, snug_max_pool_f32;
snug_kernel snug_l2_pool_f32;

#endif
