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

/* The input pixels round an output pixel. */
typedef struct snug_pixel_quad {
    const void *top_left, *top_right, *bottom_left, *bottom_right;
    snug_tap y, x;
} snug_pixel_quad;

typedef void snug_quad_blender(void *output, const snug_pixel_quad *quad, uint32_t pixel_bytes);

/* A resizing kernel with a back end's own arithmetic. */
snug_status snug_resize_with(const snug_call *call, snug_tap_finder *find_tap, snug_quad_blender *blend);

enum { SNUG_TAP_BITS = 10, SNUG_TAP_ONE = 1 << SNUG_TAP_BITS };

/* In Q20, for taps in Q10. */
typedef struct snug_quad_weights {
    int32_t top_left, top_right, bottom_left, bottom_right;
} snug_quad_weights;

static inline snug_quad_weights snug_weigh_quad(const snug_pixel_quad *quad) {
    int32_t down = quad->y.weight.q10, up = SNUG_TAP_ONE - down, right = quad->x.weight.q10,
            left = SNUG_TAP_ONE - right;
    return (snug_quad_weights){up * left, up * right, down * left, down * right};
}

#endif
