#include "formats/image.h"

#include <libexif/exif-data.h>
#include <limits.h>
#include <stb_image.h>
#include <stb_image_resize.h>
#include <stdint.h>
#include <string.h>

#define EXIF_HEADER "Exif\0"

enum { MAX_PIXELS = 1 << 27, UPRIGHT = 1, LAST_ORIENTATION = 8 };

static size_t image_bytes(const image *picture) {
    return (size_t)picture->width * (size_t)picture->height * (size_t)picture->channels;
}

static bool refuse_damage(void) {
    const char *reason = stbi_failure_reason();
    return REFUSE("the image is damaged: %s", reason ? reason : "it cannot be decoded");
}

/* The decoder reserves whatever length a chunk claims before it finds that the file is shorter.
 * Any EXIF data is copied out, with the header that it has in a JPEG. */
static bool check_png_chunks(const uint8_t *bytes, size_t size, buffer *exif) {
    enum { SIGNATURE_BYTES = 8, HEADER_BYTES = 8, CHECKSUM_BYTES = 4 };
    for (size_t at = SIGNATURE_BYTES; at + HEADER_BYTES <= size && memcmp(bytes + at + 4, "IEND", 4) != 0;) {
        size_t length = 0;
        for (size_t i = 0; i < 4; i++) length = length << 8 | bytes[at + i];
        if (length > size - at - HEADER_BYTES)
            return REFUSE("the image is damaged: the chunk at byte %zu claims %zu bytes of its %zu", at, length, size);
        if (!memcmp(bytes + at + 4, "eXIf", 4)) {
            append(exif, EXIF_HEADER, sizeof EXIF_HEADER);
            append(exif, bytes + at + HEADER_BYTES, length);
        }
        at += HEADER_BYTES + length + CHECKSUM_BYTES;
    }
    return true;
}

/* libexif would look for the segment itself, but gives up at a comment. */
static void find_jpeg_exif(const uint8_t *bytes, size_t size, buffer *exif) {
    enum { MARKER_BYTES = 2, HEADER_BYTES = 4, APP1 = 0xe1, START_OF_SCAN = 0xda };
    for (size_t at = MARKER_BYTES; at + HEADER_BYTES <= size && bytes[at] == 0xff && bytes[at + 1] != START_OF_SCAN;) {
        size_t length = MARKER_BYTES + (size_t)(bytes[at + 2] << 8 | bytes[at + 3]);
        if (length > size - at) return;
        if (bytes[at + 1] == APP1 && length >= HEADER_BYTES + sizeof EXIF_HEADER &&
            !memcmp(bytes + at + HEADER_BYTES, EXIF_HEADER, sizeof EXIF_HEADER))
            append(exif, bytes + at + HEADER_BYTES, length - HEADER_BYTES);
        at += length;
    }
}

static int read_orientation(const buffer *bytes) {
    ExifData *exif = bytes->size ? exif_data_new_from_data((const uint8_t *)bytes->data, (unsigned)bytes->size) : NULL;
    if (!exif) return UPRIGHT;
    const ExifEntry *entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    int orientation = entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= sizeof(ExifShort)
                          ? exif_get_short(entry->data, exif_data_get_byte_order(exif))
                          : UPRIGHT;
    exif_data_unref(exif);
    return orientation >= UPRIGHT && orientation <= LAST_ORIENTATION ? orientation : UPRIGHT;
}

/* Copies the pixels as they are stored to where a viewer shows them. */
static void copy_upright(const uint8_t *stored, image *picture) {
    static const struct {
        bool transposes, reverses_columns, reverses_rows; /* of the stored image */
    } turns[LAST_ORIENTATION + 1] = {
        [2] = {false, true, false}, [3] = {false, true, true}, [4] = {false, false, true}, [5] = {true, false, false},
        [6] = {true, false, true},  [7] = {true, true, true},  [8] = {true, true, false}};
    size_t width = (size_t)picture->width, height = (size_t)picture->height, channels = (size_t)picture->channels;
    bool transposes = turns[picture->orientation].transposes;
    picture->pixels = allocate(image_bytes(picture), 1);
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++, stored += channels) {
            size_t column = turns[picture->orientation].reverses_columns ? width - 1 - x : x;
            size_t row = turns[picture->orientation].reverses_rows ? height - 1 - y : y;
            memcpy(picture->pixels + (transposes ? column * height + row : row * width + column) * channels, stored,
                   channels);
        }
    if (!transposes) return;
    picture->width = (int)height;
    picture->height = (int)width;
}

bool parse_image(const void *bytes, size_t size, int channels, image *decoded) {
    if (size < 4 || size > INT_MAX || (memcmp(bytes, "\x89PNG", 4) != 0 && memcmp(bytes, "\xff\xd8\xff", 3) != 0))
        return REFUSE("not a PNG or JPEG image");
    bool is_png = !memcmp(bytes, "\x89PNG", 4);
    buffer exif = {0};
    if (is_png && !check_png_chunks(bytes, size, &exif)) return false;
    if (!is_png) find_jpeg_exif(bytes, size, &exif);
    if (is_png && channels < 4) channels++;
    *decoded = (image){.channels = channels, .orientation = read_orientation(&exif)};
    if (!stbi_info_from_memory(bytes, (int)size, &decoded->width, &decoded->height, NULL)) return refuse_damage();
    if ((int64_t)decoded->width * decoded->height > MAX_PIXELS)
        return REFUSE("expected at most %d pixels, but the image is %dx%d", MAX_PIXELS, decoded->width,
                      decoded->height);
    uint8_t *pixels = stbi_load_from_memory(bytes, (int)size, &decoded->width, &decoded->height, NULL, channels);
    if (!pixels) return refuse_damage();
    decoded->was_16_bit = stbi_is_16_bit_from_memory(bytes, (int)size);
    copy_upright(pixels, decoded);
    stbi_image_free(pixels);
    return true;
}

static bool is_mostly_light(const image *picture) {
    size_t colours = (size_t)picture->channels - 1;
    int64_t lightness = 0;
    for (size_t at = 0; at < image_bytes(picture); at += colours + 1)
        for (size_t i = 0; i < colours; i++)
            lightness += (2 * picture->pixels[at + i] - UINT8_MAX) * picture->pixels[at + colours];
    return lightness > 0;
}

background remove_alpha(image *picture, background behind) {
    if (!behind) behind = is_mostly_light(picture) ? BACKGROUND_BLACK : BACKGROUND_WHITE;
    size_t colours = (size_t)picture->channels - 1;
    int level = behind == BACKGROUND_WHITE ? UINT8_MAX : 0;
    bool showed = false;
    uint8_t *to = picture->pixels;
    for (const uint8_t *from = to, *end = to + image_bytes(picture); from < end; from += colours + 1) {
        int alpha = from[colours];
        showed = showed || alpha != UINT8_MAX;
        for (size_t i = 0; i < colours; i++)
            *to++ = (uint8_t)((from[i] * alpha + level * (UINT8_MAX - alpha) + UINT8_MAX / 2) / UINT8_MAX);
    }
    picture->channels--;
    return showed ? behind : BACKGROUND_UNSTATED;
}

bool resize_image(image *picture, int width, int height) {
    image resized = {.width = width, .height = height, .channels = picture->channels};
    resized.pixels = allocate(image_bytes(&resized), 1);
    if (!stbir_resize_uint8(picture->pixels, picture->width, picture->height, 0, resized.pixels, width, height, 0,
                            picture->channels))
        return REFUSE("cannot resize the image from %dx%d to %dx%d", picture->width, picture->height, width, height);
    *picture = resized;
    return true;
}
