#include "planning/cameras.h"

#include "kernels/portable/pixels.h"
#include "support/numbers.h"
#include <string.h>

static const struct {
    const char *name;
    const snug_pixel_format *format;
} formats[] = {{"gray8", &snug_gray8},       {"rgb888", &snug_rgb888}, {"rgb565", &snug_rgb565},
               {"rgb565be", &snug_rgb565be}, {"yuyv", &snug_yuyv},     {"uyvy", &snug_uyvy}};

static bool parse_side(const char *start, const char *end, uint32_t *side) {
    uint64_t number = 0;
    bool parsed = parse_whole_number(format_text("%.*s", (int)(end - start), start), SNUG_MAX_CAMERA_SIDE, &number);
    *side = (uint32_t)number;
    return parsed && number;
}

bool parse_camera(const char *text, snug_camera *camera) {
    const char *times = strchr(text, 'x'), *colon = times ? strchr(times, ':') : NULL;
    if (!colon || !parse_side(text, times, &camera->width) || !parse_side(times + 1, colon, &camera->height))
        return REFUSE("expected WxH:FORMAT, such as 320x240:rgb565, with sides from 1 to %d, but got '%s'",
                      SNUG_MAX_CAMERA_SIDE, text);
    buffer names = {0};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        camera->format = formats[i].format;
        if (!strcmp(colon + 1, formats[i].name)) return true;
        append_text(&names, "%s%s", !i ? "" : i + 1 < COUNT_OF(formats) ? ", " : " or ", formats[i].name);
    }
    return REFUSE("expected the format %s, but got '%s'", names.data, colon + 1);
}

bool parse_fit(const char *text, snug_fit *fit) {
    static const char *const names[] = {
        [SNUG_FIT_CROP] = "crop", [SNUG_FIT_PAD] = "pad", [SNUG_FIT_STRETCH] = "stretch"};
    for (*fit = 0; *fit < COUNT_OF(names); ++*fit)
        if (!strcmp(text, names[*fit])) return true;
    return REFUSE("expected crop, pad or stretch, but got '%s'", text);
}

const char *pixel_format_name(const snug_pixel_format *format) {
    size_t i = 0;
    while (formats[i].format != format) i++;
    return formats[i].name;
}
