/* An image as one frame. */
#include "formats/frame.h"
#include "planning/cameras.h"
#include "planning/describe.h"
#include "running/decoding.h"

typedef struct image_layout {
    int width, height, channels; /* no size for a flattened image, which is taken as it is */
    bool planar;
} image_layout;

static bool find_image_layout(const decoding *job, image_layout *layout) {
    snug_shape shape = job->shape;
    const int32_t *dims = shape.dims;
    *layout = (image_layout){.channels = 1};
    if (shape.rank == 2) *layout = (image_layout){dims[1], dims[0], 1, false};
    if (shape.rank == 3 && dims[0] == 3) *layout = (image_layout){dims[2], dims[1], 3, true};
    if (shape.rank == 3 && (dims[2] == 3 || dims[2] == 4)) *layout = (image_layout){dims[1], dims[0], dims[2], false};
    return (job->count && (shape.rank == 1 || layout->width)) ||
           REFUSE("expected %s, which is not the shape of an image", tensor_text(job->tensor));
}

static void note_conversions(const decoding *job, const image *picture, background used) {
    const char *colours = picture->channels == 1 ? "grey" : picture->channels == 3 ? "RGB" : "RGBA";
    add_note(job, "%dx%d image as %s", picture->width, picture->height, colours);
    if (picture->orientation != 1) add_note(job, "turned upright from EXIF orientation %d", picture->orientation);
    if (picture->was_16_bit) add_note(job, "16 bits reduced to 8");
    if (used)
        add_note(job, "transparent pixels laid on %s%s", used == BACKGROUND_WHITE ? "white" : "black",
                 job->options->behind ? "" : " (see --background)");
}

static bool read_picture(const decoding *job, const image_layout *layout, image *picture) {
    const buffer *file = job->contents;
    int channels = layout->channels;
    if (!parse_image(file->data, file->size, channels, picture)) return false;
    size_t pixels = (size_t)picture->width * (size_t)picture->height;
    if (!layout->width && 3 * pixels == job->count) channels = 3;
    if (channels != layout->channels && !parse_image(file->data, file->size, channels, picture)) return false;
    background used = picture->channels > channels ? remove_alpha(picture, job->options->behind) : BACKGROUND_UNSTATED;
    if (!layout->width && pixels * (size_t)picture->channels != job->count)
        return REFUSE("expected %zu values for %s, but the image is %dx%d", job->count, tensor_text(job->tensor),
                      picture->width, picture->height);
    note_conversions(job, picture, used);
    if (!layout->width || (picture->width == layout->width && picture->height == layout->height)) return true;
    add_note(job, "resized to %dx%d", layout->width, layout->height);
    return resize_image(picture, layout->width, layout->height);
}

static bool decode_as_camera(const decoding *job, const snug_camera *camera) {
    image picture;
    if (!read_picture(job, &(image_layout){(int)camera->width, (int)camera->height, 3, false}, &picture)) return false;
    add_note(job, "encoded as %s", pixel_format_name(camera->format));
    encode_frame(&picture, camera->format, &job->frames->bytes);
    job->frames->is_image = true;
    return true;
}

bool decode_image(const decoding *job) {
    if (job->options->camera) return decode_as_camera(job, job->options->camera);
    image_layout layout;
    image picture;
    if (!find_image_layout(job, &layout) || !read_picture(job, &layout, &picture)) return false;
    const snug_tensor *tensor = job->tensor;
    real_range range = job->options->pixels;
    /* An 8-bit input was calibrated from black to white, whatever real values those had. */
    bool as_stored =
        !range.given && !is_float_type(tensor->type) && (snug_type_bytes(tensor->type) == 1 || !is_quantized(tensor));
    if (!range.given) range.low = tensor->type == SNUG_INT8 ? INT8_MIN : 0;
    if (!range.given) range.high = range.low + (as_stored ? UINT8_MAX : 1);
    add_note(job, "black to white is %s%g to %g%s", as_stored ? "stored as " : "", range.low, range.high,
             range.given ? "" : " (see --pixels)");

    double *levels = allocate(job->count, sizeof *levels);
    size_t channels = (size_t)picture.channels, plane = job->count / channels;
    for (size_t i = 0; i < job->count; i++) {
        uint8_t pixel = picture.pixels[layout.planar ? i % plane * channels + i / plane : i];
        levels[i] = range.low + (range.high - range.low) * pixel / UINT8_MAX;
    }
    array values = {.type = SNUG_FLOAT64, .count = job->count, .data = levels};
    job->frames->is_image = true;
    return as_stored ? store_values(&values, tensor, &job->frames->bytes) : take_real(job, &values, &(size_t){0});
}
