#include "formats/image.h"

#include <limits.h>
#include <stb_image.h>
#include <stb_image_resize.h>
#include <stdint.h>
#include <string.h>

enum { MAX_PIXELS = 1 << 27 };

static size_t image_bytes(const image *picture) {
    return (size_t)picture->width * (size_t)picture->height * (size_t)picture->channels;
}

static bool refuse_damage(void) {
    const char *reason = stbi_failure_reason();
    return REFUSE("the image is damaged: %s", reason ? reason : "it cannot be decoded");
}

/* The decoder reserves whatever length a chunk claims before it finds that the file is shorter. */
static bool check_png_chunks(const uint8_t *bytes, size_t size) {
    enum { SIGNATURE_BYTES = 8, HEADER_BYTES = 8, CHECKSUM_BYTES = 4 };
    for (size_t at = SIGNATURE_BYTES; at + HEADER_BYTES <= size && memcmp(bytes + at + 4, "IEND", 4) != 0;) {
        size_t length = 0;
        for (size_t i = 0; i < 4; i++) length = length << 8 | bytes[at + i];
        if (length > size - at - HEADER_BYTES)
            return REFUSE("the image is damaged: the chunk at byte %zu claims %zu bytes of its %zu", at, length, size);
        at += HEADER_BYTES + length + CHECKSUM_BYTES;
    }
    return true;
}

bool parse_image(const void *bytes, size_t size, int channels, image *decoded) {
    if (size < 4 || size > INT_MAX || (memcmp(bytes, "\x89PNG", 4) != 0 && memcmp(bytes, "\xff\xd8\xff", 3) != 0))
        return REFUSE("not a PNG or JPEG image");
    if (!memcmp(bytes, "\x89PNG", 4) && !check_png_chunks(bytes, size)) return false;
    *decoded = (image){.channels = channels};
    if (!stbi_info_from_memory(bytes, (int)size, &decoded->width, &decoded->height, NULL)) return refuse_damage();
    if ((int64_t)decoded->width * decoded->height > MAX_PIXELS)
        return REFUSE("expected at most %d pixels, but the image is %dx%d", MAX_PIXELS, decoded->width,
                      decoded->height);
    uint8_t *pixels = stbi_load_from_memory(bytes, (int)size, &decoded->width, &decoded->height, NULL, channels);
    if (!pixels) return refuse_damage();
    decoded->pixels = memcpy(allocate(image_bytes(decoded), 1), pixels, image_bytes(decoded));
    stbi_image_free(pixels);
    return true;
}

bool resize_image(image *picture, int width, int height) {
    image resized = {width, height, picture->channels, NULL};
    resized.pixels = allocate(image_bytes(&resized), 1);
    if (!stbir_resize_uint8(picture->pixels, picture->width, picture->height, 0, resized.pixels, width, height, 0,
                            picture->channels))
        return REFUSE("cannot resize the image from %dx%d to %dx%d", picture->width, picture->height, width, height);
    *picture = resized;
    return true;
}
