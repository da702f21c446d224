#include "kernels/portable/pixels.h"

#include "kernels/elements.h"

typedef enum pixel_format { LUMA_PIXELS, RGB888_PIXELS, RGB565_PIXELS, RGB565BE_PIXELS, YUV422_PIXELS } pixel_format;

typedef struct pixel_fields {
    uint32_t first, second, third;
} pixel_fields;

enum { WHITE_LEVEL = 255, LEVEL_ONE = 256, NO_CHROMA = 128 * LEVEL_ONE };

/* An RGB565 pixel can be packed into its first field, with five spare bits above each colour. One multiplication then
 * weighs all three, as long as the weights come to no more than this. */
enum { MOST_PACKED_UNITS = 32 };

/* The fields as they are stored, which for RGB565 are not yet levels. */
SNUG_SPECIALIZED pixel_fields read_pixel(pixel_format format, bool is_packed, const uint8_t *row, const uint8_t *at,
                                         uint32_t luma_at) {
    if (format == LUMA_PIXELS) return (pixel_fields){at[luma_at], 0, 0};
    if (format == RGB888_PIXELS) return (pixel_fields){at[0], at[1], at[2]};
    if (format == YUV422_PIXELS) {
        const uint8_t *chroma = row + ((size_t)(at - row) & ~(size_t)3) + (1 - luma_at);
        return (pixel_fields){at[luma_at], chroma[0], chroma[2]};
    }
    uint32_t word = (uint32_t)(format == RGB565_PIXELS ? at[1] << 8 | at[0] : at[0] << 8 | at[1]);
    if (is_packed) return (pixel_fields){(word | word << 16) & 0x07e0f81f, 0, 0};
    return (pixel_fields){word >> 11, word >> 5 & 63, word & 31};
}

SNUG_SPECIALIZED pixel_fields add_weighted(pixel_fields sum, uint32_t weight, pixel_fields pixel) {
    return (pixel_fields){sum.first + weight * pixel.first, sum.second + weight * pixel.second,
                          sum.third + weight * pixel.third};
}

/* Turns a sum over `units` of a field that goes up to `most` into a level with 24 bits of fraction. */
static inline uint32_t field_gain(uint32_t most, uint32_t units) {
    return ((uint32_t)WHITE_LEVEL << 24) / (most * units);
}

SNUG_SPECIALIZED void scale_pixels(pixel_format format, bool is_packed, const snug_camera_params *params,
                                   const uint8_t *row, uint32_t first, uint32_t count, uint16_t *levels) {
    const bool is_565 = format == RGB565_PIXELS || format == RGB565BE_PIXELS, is_grey = params->levels == 1;
    const uint32_t image_units = params->image_units, frame_units = params->frame_units;
    const uint32_t gain = field_gain(is_565 ? 31 : WHITE_LEVEL, image_units);
    const uint32_t second_gain = is_565 ? field_gain(63, image_units) : gain;
    const uint32_t luma_at = params->luma_at;
    const uint32_t pixel_bytes = format == LUMA_PIXELS ? params->pixel_bytes : format == RGB888_PIXELS ? 3 : 2;
    uint32_t left = frame_units - first * image_units % frame_units; /* of the pixel at `at` */
    const uint8_t *at = row + (size_t)(params->across.first + first * image_units / frame_units) * pixel_bytes;
    pixel_fields pixel = read_pixel(format, is_packed, row, at, luma_at);
    while (count--) {
        pixel_fields sum = {0, 0, 0};
        uint32_t wanted = image_units;
        for (; wanted > left; wanted -= left, left = frame_units) {
            sum = add_weighted(sum, left, pixel);
            pixel = read_pixel(format, is_packed, row, at += pixel_bytes, luma_at);
        }
        left -= wanted;
        sum = add_weighted(sum, wanted, pixel);
        if (is_packed) sum = (pixel_fields){sum.first >> 11 & 0x3ff, sum.first >> 21, sum.first & 0x7ff};
        pixel_fields mean = {sum.first * gain >> 16, sum.second * second_gain >> 16, sum.third * gain >> 16};
        if (format == LUMA_PIXELS) {
            *levels++ = (uint16_t)mean.first;
        } else if (format != YUV422_PIXELS && is_grey) {
            /* BT.601: 0.299 R + 0.587 G + 0.114 B */
            *levels++ = (uint16_t)((19595 * mean.first + 38470 * mean.second + 7471 * mean.third) >> 16);
        } else {
            *levels++ = (uint16_t)mean.first;
            *levels++ = (uint16_t)mean.second;
            *levels++ = (uint16_t)mean.third;
        }
    }
}

#define ROW_SCALER(name, format, can_pack)                                                          \
    void name(const snug_camera_params *params, const uint8_t *row, uint32_t first, uint32_t count, \
              uint16_t *levels) {                                                                   \
        if ((can_pack) && params->image_units <= MOST_PACKED_UNITS)                                 \
            scale_pixels(format, true, params, row, first, count, levels);                          \
        else                                                                                        \
            scale_pixels(format, false, params, row, first, count, levels);                         \
    }

ROW_SCALER(snug_scale_luma, LUMA_PIXELS, false)
ROW_SCALER(snug_scale_rgb888, RGB888_PIXELS, false)
ROW_SCALER(snug_scale_rgb565, RGB565_PIXELS, true)
ROW_SCALER(snug_scale_rgb565be, RGB565BE_PIXELS, true)
ROW_SCALER(snug_scale_yuv422, YUV422_PIXELS, false)

void snug_blend_levels(uint16_t *means, const uint16_t *levels, uint32_t count, uint32_t share) {
    const uint32_t rest = SNUG_WHOLE_SHARE - share;
#define BLEND_LEVEL(i) \
    means[i] = (uint16_t)((means[i] * rest + levels[i] * share + SNUG_WHOLE_SHARE / 2) / SNUG_WHOLE_SHARE)
    for (; count >= 4; count -= 4, means += 4, levels += 4)
        BLEND_LEVEL(0), BLEND_LEVEL(1), BLEND_LEVEL(2), BLEND_LEVEL(3);
    while (count--) BLEND_LEVEL(count);
#undef BLEND_LEVEL
}

static uint16_t level_within_range(int32_t level) {
    return (uint16_t)(level < 0 ? 0 : level > WHITE_LEVEL * LEVEL_ONE ? WHITE_LEVEL * LEVEL_ONE : level);
}

/* Full-range BT.601, as in JPEG, with factors of 14 bits. */
static void turn_yuv_to_rgb(uint16_t *levels, uint32_t count) {
    for (; count--; levels += 3) {
        int32_t y = levels[0], u = levels[1] - NO_CHROMA, v = levels[2] - NO_CHROMA;
        levels[0] = level_within_range(y + (22970 * v >> 14));
        levels[1] = level_within_range(y - ((5638 * u + 11700 * v) >> 14));
        levels[2] = level_within_range(y + (29032 * u >> 14));
    }
}

/* One channel of `count` pixels. Both steps are in elements. */
static void store_channel(uint32_t element_bytes, const void *table, const uint16_t *levels, size_t level_step,
                          void *out, size_t out_step, uint32_t count) {
#define STORE_ELEMENTS(Element)                                                \
    for (size_t to = 0, from = 0; count--; to += out_step, from += level_step) \
    ((Element *)out)[to] = ((const Element *)table)[(levels[from] + LEVEL_ONE / 2) / LEVEL_ONE]
    if (element_bytes == 1)
        STORE_ELEMENTS(uint8_t);
    else if (element_bytes == 2)
        STORE_ELEMENTS(int16_t);
    else
        STORE_ELEMENTS(float);
#undef STORE_ELEMENTS
}

/* `level_step` is 3 for colours, 1 for greys, and 0 for one grey throughout. */
static void store_channels(const snug_camera_params *params, const uint16_t *levels, uint32_t level_step,
                           const void *table, uint8_t *row, uint32_t first, uint32_t count) {
    size_t pixel_step = params->is_planar ? 1 : params->channels;
    size_t channel_step = params->is_planar ? (size_t)params->across.image * params->down.image : 1;
    for (uint32_t channel = 0; count && channel < params->channels; channel++)
        store_channel(params->element_bytes, table, levels + (level_step > 1 ? channel : 0), level_step,
                      row + (first * pixel_step + channel * channel_step) * params->element_bytes, pixel_step, count);
}

void snug_store_pixels(const snug_camera_params *params, uint16_t *levels, const void *table, void *row, uint32_t first,
                       uint32_t count) {
    if (params->is_yuv) turn_yuv_to_rgb(levels, count);
    store_channels(params, levels, params->levels, table, row, first, count);
}

void snug_store_black(const snug_camera_params *params, const void *table, void *row, uint32_t first, uint32_t count) {
    store_channels(params, &(const uint16_t){0}, 0, table, row, first, count);
}
