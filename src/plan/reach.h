/* The trait that fusion rests on: which rows of an input a step needs. */
#ifndef SNUG_PLAN_REACH_H
#define SNUG_PLAN_REACH_H

#include <stdbool.h>
#include <stdint.h>

/* A step's row r reads at most `extent` input rows, starting at floor((r * stride + start) / divisor). Rows outside
 * the input are ignored. It may claim more rows than are read, which costs only memory.
 *
 *     3x3 convolution, stride 2, one row of padding:  {.stride = 2, .divisor = 1, .start = -1, .extent = 3}
 *     doubling by nearest neighbour:                  {.stride = 1, .divisor = 2, .start = 0, .extent = 1} */
typedef struct snug_reach {
    uint32_t stride, divisor;
    int32_t start;
    uint32_t extent;
} snug_reach;

#define SNUG_ROW_FOR_ROW ((snug_reach){.stride = 1, .divisor = 1, .start = 0, .extent = 1})

/* Stores the input rows [*first, *end) that a step's row reads; an empty range if it reads none. */
typedef void snug_rows_read(const void *context, uint32_t row, int32_t *first, int32_t *end);

/* The tightest reach with slope stride / divisor that covers what rows [0, rows) read. It serves mappings that are
 * only roughly linear, such as resizing or a batch of images. */
snug_reach snug_fit_reach(uint32_t stride, uint32_t divisor, uint32_t rows, snug_rows_read *read, const void *context);

static inline int32_t snug_divide_down(int32_t dividend, uint32_t divisor) {
    return dividend < 0 ? ~(int32_t)((uint32_t)~dividend / divisor) : (int32_t)((uint32_t)dividend / divisor);
}

#endif
