/* The kernels that make a model's input from a camera's frame, which snug_hooks supplies. */
#ifndef SNUG_RUNTIME_CAMERA_H
#define SNUG_RUNTIME_CAMERA_H

#include "kernels/call.h"
#include "kernels/portable/pixels.h"

/* What lasts from the first row of a frame to its last, and through a pause in the middle of an image row. */
typedef struct snug_camera_work {
    uint16_t rows_read; /* of the frame */
    uint16_t rows_made; /* of the image */
    /* The levels of the image row that is being made, as the mean of what it has had so far. Between two image rows
     * they are those of the last frame row, with which the next one may start. */
    uint16_t means[];
} snug_camera_work;

/* Operand: the snug_camera_work. */
snug_kernel snug_camera_begin;

/* snug_camera_params. Operands: the image, the snug_camera_work, the table of elements, and for a streamed frame
 * scratch for one of its rows. They may return SNUG_PAUSED, having noted in the net where to go on. */
snug_kernel snug_camera_luma, snug_camera_rgb888, snug_camera_rgb565, snug_camera_rgb565be, snug_camera_yuv422;

#endif
