#include "kernels/portable/dot.h"

#include <stddef.h>

uint32_t snug_dot_s8(const int8_t *values, int32_t zero_point, const int8_t *weights, uint32_t count) {
    uint32_t sum = 0;
    while (count--) sum += (uint32_t)((*values++ - zero_point) * *weights++);
    return sum;
}

void snug_row_dots_s8(const int8_t *values, int32_t zero_point, const int8_t *weights, uint32_t count, uint32_t lanes,
                      uint32_t *sums) {
    if (lanes < SNUG_DOT_LANES) {
        for (; lanes; lanes--, weights += count) *sums++ = snug_dot_s8(values, zero_point, weights, count);
        return;
    }
    uint32_t a = 0, b = 0, c = 0, d = 0;
    for (size_t i = 0, row = count; i < row; i++) {
        int32_t value = values[i] - zero_point;
        a += (uint32_t)(value * weights[i]);
        b += (uint32_t)(value * weights[row + i]);
        c += (uint32_t)(value * weights[2 * row + i]);
        d += (uint32_t)(value * weights[3 * row + i]);
    }
    sums[0] = a, sums[1] = b, sums[2] = c, sums[3] = d;
}

uint32_t snug_dot_s16(const int16_t *values, int32_t zero_point, const int16_t *weights, uint32_t count) {
    uint32_t sum = 0;
    while (count--) sum += (uint32_t)(*values++ - zero_point) * (uint32_t)*weights++;
    return sum;
}

uint64_t snug_dot_s16_by_s8(const int16_t *values, int32_t zero_point, const int8_t *weights, uint32_t count) {
    int64_t sum = 0;
    while (count--) sum += (int64_t)(*values++ - zero_point) * *weights++;
    return (uint64_t)sum;
}

float snug_dot_f32(const float *values, const float *weights, uint32_t count) {
    float sum = 0;
    while (count--) sum += *values++ * *weights++;
    return sum;
}

float snug_dot_f32_by_s8(const float *values, const int8_t *weights, uint32_t count) {
    float sum = 0;
    while (count--) sum += *values++ * (float)*weights++;
    return sum;
}
