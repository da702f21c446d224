/* An image as a camera would send it. */
#ifndef SNUG_TOOLS_FRAME_H
#define SNUG_TOOLS_FRAME_H

#include "formats/image.h"
#include <snug/camera.h>

/* Appends an RGB image as one frame. For YUV its width must be even. */
void encode_frame(const image *picture, const snug_pixel_format *format, buffer *frames);

#endif
