#include "formats/frame.h"

#include "load/camera.h"
#include <math.h>
#include <string.h>

static double luma_of(const uint8_t *rgb) { return 0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2]; }

/* U for channel 2 and V for channel 0, as the mean over a pair of pixels. */
static uint8_t chroma_of(const uint8_t *pair, size_t channel) {
    double difference = (pair[channel] - luma_of(pair) + pair[3 + channel] - luma_of(pair + 3)) / 2;
    return (uint8_t)lround(fmin(UINT8_MAX, 128 + difference / (channel ? 1.772 : 1.402)));
}

static unsigned narrowed(uint8_t level, unsigned most) { return (level * most + UINT8_MAX / 2) / UINT8_MAX; }

void encode_frame(const image *picture, const snug_pixel_format *format, buffer *frames) {
    size_t count = (size_t)picture->width * (size_t)picture->height;
    uint8_t *out = extend(frames, count * format->pixel_bytes);
    for (size_t i = 0; i < count; i++, out += format->pixel_bytes) {
        const uint8_t *rgb = picture->pixels + 3 * i;
        if (format == &snug_rgb888) {
            memcpy(out, rgb, 3);
        } else if (format == &snug_rgb565 || format == &snug_rgb565be) {
            unsigned word = narrowed(rgb[0], 31) << 11 | narrowed(rgb[1], 63) << 5 | narrowed(rgb[2], 31);
            out[format == &snug_rgb565be] = (uint8_t)word;
            out[format == &snug_rgb565] = (uint8_t)(word >> 8);
        } else {
            out[format->luma_at] = (uint8_t)lround(luma_of(rgb));
            if (format->is_yuv) out[1 - format->luma_at] = i % 2 ? chroma_of(rgb - 3, 0) : chroma_of(rgb, 2);
        }
    }
}
