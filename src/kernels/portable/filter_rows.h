/* One vector's products with rows of filters: the loop that a back end lends to layers with arithmetic of their own. */
#ifndef SNUG_KERNELS_PORTABLE_FILTER_ROWS_H
#define SNUG_KERNELS_PORTABLE_FILTER_ROWS_H

#include "kernels/portable/products.h"

/* The depth of filters that are given as int4 is a multiple of this. */
enum { SNUG_NIBBLE_GROUP = 8 };

/* Consecutive channels' filters. */
typedef struct snug_filter_rows {
    const void *filters;
    uint32_t step; /* bytes from one to the next */
    uint32_t depth, count;
} snug_filter_rows;

/* Adds to each sum its filter's products with the values less their zero point. There is room for sums up to a multiple
 * of SNUG_LANES, and the spare ones may be left with anything. */
typedef void snug_row_sums(int32_t *sums, const snug_filter_rows *rows, const int8_t *values, int32_t zero_point);

#endif
