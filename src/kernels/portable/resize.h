/* Resizes images. Operands: output and input, whose rows hold whole pixels. */
#ifndef SNUG_KERNELS_PORTABLE_RESIZE_H
#define SNUG_KERNELS_PORTABLE_RESIZE_H

#include "kernels/portable/move.h"

typedef struct snug_resize_axis {
    uint16_t input, output; /* extents, neither of them 0 */
} snug_resize_axis;

typedef struct snug_resize_params {
    snug_move move;
    uint32_t pixel_bytes;
    snug_resize_axis y, x;
    uint16_t align_corners, half_pixel_centers;
} snug_resize_params;

/* The one or two input indices behind an output index, and the weight of the higher. */
typedef struct snug_tap {
    uint16_t low, high;
    union {
        float real;
        int32_t q10;
    } weight;
} snug_tap;

/* Neither index of the result falls as `index` rises. */
typedef snug_tap snug_tap_finder(const snug_resize_params *params, snug_resize_axis axis, uint32_t index);

snug_tap_finder snug_nearest_tap;
snug_kernel snug_resize_nearest;

snug_tap_finder snug_real_tap;
snug_kernel snug_resize_bilinear_f32, snug_resize_bilinear_u8;

snug_tap_finder snug_q10_tap;
snug_kernel snug_resize_bilinear_s8, snug_resize_bilinear_s16;

#endif
