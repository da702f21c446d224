/* The arithmetic of a camera's step (runtime/camera.h): it scales a frame's rows by area, and stores them in a tensor.
 * A level is a pixel's value in one channel, from 0 to 255. Until it is stored it has eight bits of fraction. */
#ifndef SNUG_KERNELS_PORTABLE_PIXELS_H
#define SNUG_KERNELS_PORTABLE_PIXELS_H

#include "base/compiler.h"
#include <stdbool.h>

enum { SNUG_MAX_CAMERA_SIDE = 8192, SNUG_LEVEL_COUNT = 256, SNUG_WHOLE_SHARE = 1 << 15 };

/* Along one axis, frame pixels [first, first + source) become pixels [start, start + extent) of the image, and the rest
 * of the image is black. So a frame pixel is `extent` units long, and an image pixel is `source`. */
typedef struct snug_camera_axis {
    uint16_t frame, first, source;
    uint16_t image, start, extent;
} snug_camera_axis;

typedef struct snug_camera_params {
    snug_camera_axis across, down;
    uint16_t image_units, frame_units; /* across.source and across.extent, in lowest terms */
    uint8_t pixel_bytes;               /* in the frame */
    uint8_t luma_at;                   /* which of those bytes is the brightness, in a format that has one */
    uint8_t levels;                    /* that are averaged for each pixel: 1 for grey, or 3 */
    uint8_t is_yuv;                    /* and if 3, what they are */
    uint8_t channels, element_bytes;   /* of the image */
    uint8_t is_planar;
    uint8_t is_streamed;
} snug_camera_params;

/* Writes the levels of `count` pixels from `first` on, among the across.extent that one row of the frame gives. */
typedef void snug_row_scaler(const snug_camera_params *params, const uint8_t *row, uint32_t first, uint32_t count,
                             uint16_t *levels);

snug_row_scaler snug_scale_luma, snug_scale_rgb888, snug_scale_rgb565, snug_scale_rgb565be, snug_scale_yuv422;

/* Moves running means towards `levels`, which have `share` of SNUG_WHOLE_SHARE in them from now on. */
void snug_blend_levels(uint16_t *means, const uint16_t *levels, uint32_t count, uint32_t share);

/* Stores `count` pixels from `first` on in a row of the image; in a planar one, that is a row of its first plane.
 * `table` has the element for each whole level. The levels are overwritten. */
void snug_store_pixels(const snug_camera_params *params, uint16_t *levels, const void *table, void *row, uint32_t first,
                       uint32_t count);

/* Stores black in the same way. */
void snug_store_black(const snug_camera_params *params, const void *table, void *row, uint32_t first, uint32_t count);

#endif
