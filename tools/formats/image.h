/* PNG and JPEG images. */
#ifndef SNUG_TOOLS_IMAGE_H
#define SNUG_TOOLS_IMAGE_H

#include "support/failure.h"

typedef struct image {
    int width, height, channels;
    uint8_t *pixels; /* row by row, with the channels of a pixel together */
} image;

/* Decodes to 1 (grey), 3 (RGB) or 4 (RGBA) channels of 8 bits. */
bool parse_image(const void *bytes, size_t size, int channels, image *decoded);

bool resize_image(image *picture, int width, int height);

#endif
