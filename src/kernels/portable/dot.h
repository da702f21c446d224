/* Sums of products for the recurrent layers, which work on one vector at a time. Integer sums wrap. */
#ifndef SNUG_KERNELS_PORTABLE_DOT_H
#define SNUG_KERNELS_PORTABLE_DOT_H

#include "base/compiler.h"
#include <stdint.h>

/* The sum of (values[i] - zero_point) * weights[i]. The zero point is one that the values' type holds. */
uint32_t snug_dot_s8(const int8_t *values, int32_t zero_point, const int8_t *weights, uint32_t count);
uint32_t snug_dot_s16(const int16_t *values, int32_t zero_point, const int16_t *weights, uint32_t count);
uint64_t snug_dot_s16_by_s8(const int16_t *values, int32_t zero_point, const int8_t *weights, uint32_t count);

enum { SNUG_DOT_LANES = 4 };

/* Stores snug_dot_s8 of the values with each of `lanes` consecutive rows of weights, at most SNUG_DOT_LANES. */
typedef void snug_row_dots(const int8_t *values, int32_t zero_point, const int8_t *weights, uint32_t count,
                           uint32_t lanes, uint32_t *sums);
snug_row_dots snug_row_dots_s8;

static inline uint32_t snug_dot_lanes(uint32_t rows_left) {
    return rows_left < SNUG_DOT_LANES ? rows_left : SNUG_DOT_LANES;
}

float snug_dot_f32(const float *values, const float *weights, uint32_t count);
float snug_dot_f32_by_s8(const float *values, const int8_t *weights, uint32_t count);

#endif
