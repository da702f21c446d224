/* PNG and JPEG images. */
#ifndef SNUG_TOOLS_IMAGE_H
#define SNUG_TOOLS_IMAGE_H

#include "support/failure.h"

typedef struct image {
    int width, height, channels;
    uint8_t *pixels; /* row by row, with the channels of a pixel together */
    bool was_16_bit;
    int orientation; /* of EXIF, from 1 to 8, which has been applied; 1 is upright */
} image;

/* Decodes to 1 (grey), 3 (RGB) or 4 (RGBA) channels of 8 bits, turned as a viewer shows it. Grey and RGB from a PNG are
 * followed by one more channel, of alpha, until remove_alpha. */
bool parse_image(const void *bytes, size_t size, int channels, image *decoded);

typedef enum background { BACKGROUND_UNSTATED, BACKGROUND_BLACK, BACKGROUND_WHITE } background;

/* Lays the image on a background: if none is stated, the one against which it stands out more.
 * Returns the one that was used, or BACKGROUND_UNSTATED if no pixel was transparent. */
background remove_alpha(image *picture, background behind);

bool resize_image(image *picture, int width, int height);

#endif
