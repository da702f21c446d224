#include "formats/image.h"

#include <limits.h>
#include <stb_image.h>
#include <stb_image_resize.h>
#include <string.h>

enum { MAX_PIXELS = 1 << 27 };

static size_t image_bytes(const image *picture) {
    return (size_t)picture->width * (size_t)picture->height * (size_t)picture->channels;
}

static bool refuse_damage(void) {
    const char *reason = stbi_failure_reason();
    return REFUSE("the image is damaged: %s", reason ? reason : "it cannot be decoded");
}

bool parse_image(const void *bytes, size_t size, int channels, image *decoded) {
    if (size < 4 || size > INT_MAX || (memcmp(bytes, "\x89PNG", 4) != 0 && memcmp(bytes, "\xff\xd8\xff", 3) != 0))
        return REFUSE("not a PNG or JPEG image");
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
