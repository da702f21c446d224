/* Feeds input 0 from a camera: the plan's first step converts and scales each frame, row by row.
 *
 *     snug_camera camera = {.format = &snug_rgb565, .width = 320, .height = 240};
 *     snug_options options = {.camera = &camera};
 *
 * Input 0 is then the frame, uint8 [height, width, bytes in a pixel], and has no memory in the arena. It is read where
 * snug_hooks.frame points or, with `stream_input`, from snug_hooks.read_rows. A compiled model needs only the hooks. */
#ifndef SNUG_CAMERA_H
#define SNUG_CAMERA_H

#include <snug/snug.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Only the format that a program names is linked. */
typedef struct snug_pixel_format snug_pixel_format;
extern const snug_pixel_format snug_gray8;
extern const snug_pixel_format snug_rgb888;
extern const snug_pixel_format snug_rgb565;   /* low byte first; red is in the top five bits */
extern const snug_pixel_format snug_rgb565be; /* high byte first */
extern const snug_pixel_format snug_yuyv;     /* both are full-range BT.601, and need an even width */
extern const snug_pixel_format snug_uyvy;

/* What to do when the frame and the model's image differ in aspect. */
typedef enum snug_fit {
    SNUG_FIT_CROP = 0, /* take the middle of the frame */
    SNUG_FIT_PAD = 1,  /* take all of it, between black bars */
    SNUG_FIT_STRETCH = 2
} snug_fit;

/* It is read only while loading. */
struct snug_camera {
    const snug_pixel_format *format;
    uint32_t width, height; /* from 1 to 8192 */
    snug_fit fit;
    /* The real values that the model expects. If both are 0, an 8-bit input gets its whole range, an integer input
     * without a scale 0 to 255, and any other 0 to 1. */
    float black, white;
};

#ifdef __cplusplus
}
#endif
#endif
