/* What the loader knows of a camera. The options name its code, so only those who use it link it. */
#ifndef SNUG_LOAD_CAMERA_H
#define SNUG_LOAD_CAMERA_H

#include "builder/kernel_id.h"
#include "builder/node.h"
#include "runtime/program.h"
#include <snug/camera.h>

struct snug_pixel_format {
    /* Emits the steps that make input 0. */
    snug_status (*feed)(snug_node *main, const snug_arg *input);
    /* Comes when the caller's tensors are recorded, and puts the frame in that input's place. */
    snug_status (*record)(snug_node *main, snug_layout *layout);
    snug_kernel_id colour_kernel, grey_kernel; /* by what the model takes */
    uint8_t pixel_bytes;
    uint8_t luma_at; /* see snug_camera_params */
    bool is_yuv;
};

#endif
