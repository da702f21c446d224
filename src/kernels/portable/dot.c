#include "kernels/portable/dot.h"

static inline uint32_t product_s8(int8_t value, int32_t zero_point, int8_t weight) {
    return (uint32_t)((int16_t)(value - zero_point) * weight);
}

uint32_t snug_dot_s8(const int8_t *values, int32_t zero_point, const int8_t *weights, uint32_t count) {
    enum { UNROLLED = 8 };
    uint32_t sum = 0;
    for (; count >= UNROLLED; count -= UNROLLED, values += UNROLLED, weights += UNROLLED) {
#pragma GCC unroll 8
        for (uint32_t i = 0; i < UNROLLED; i++) sum += product_s8(values[i], zero_point, weights[i]);
    }
    while (count--) sum += product_s8(*values++, zero_point, *weights++);
    return sum;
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
