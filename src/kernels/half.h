/* IEEE 754 half precision, for targets that have no such type. */
#ifndef SNUG_KERNELS_HALF_H
#define SNUG_KERNELS_HALF_H

#include "base/compiler.h"
#include <stdint.h>
#include <string.h>

/* Exact for every value, and right even where the floating-point unit flushes subnormals to zero. */
static inline float snug_half_to_float(uint16_t half) {
    enum { SMALLEST_NORMAL = 0x0400, INFINITE = 0x7c00, WIDER_FRACTION = 13, WIDER_BIAS = (127 - 15) << 23 };
    uint32_t magnitude = half & 0x7fffu;
    uint32_t bits = (magnitude << WIDER_FRACTION) + WIDER_BIAS;
    float value;
    if (magnitude >= INFINITE) {
        bits += WIDER_BIAS;
    } else if (magnitude < SMALLEST_NORMAL) {
        value = (float)magnitude * 0x1p-24f;
        memcpy(&bits, &value, sizeof bits);
    }
    bits |= (half & 0x8000u) << 16;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#endif
