#include "running/input.h"

#include "formats/image.h"
#include "formats/npy.h"
#include "formats/sound.h"
#include "formats/text.h"
#include "planning/describe.h"
#include "support/files.h"
#include <math.h>

typedef struct decoding {
    const buffer *contents;
    const snug_tensor *tensor;
    size_t count; /* of its elements */
    const input_options *options;
    input_frames *frames;
} decoding;

static void note(const decoding *job, const char *remark) {
    append_text(&job->frames->note, "%s%s", job->frames->note.size ? "; " : "", remark);
}

/* The tensor's shape without its axes of 1. */
static snug_shape squeezed_shape(const snug_tensor *tensor) {
    snug_shape shape = {0};
    for (int32_t axis = 0; axis < tensor->rank; axis++)
        if (tensor->dims[axis] != 1) shape.dims[shape.rank++] = tensor->dims[axis];
    return shape;
}

static bool take_real(const decoding *job, const array *values, size_t *clipped) {
    *clipped = 0;
    if (!is_quantized(job->tensor)) return store_values(values, job->tensor, &job->frames->bytes);
    if (!quantize_values(values, job->tensor, &job->frames->bytes, clipped)) return false;
    note(job, format_text("real values quantized to %s", snug_type_name(job->tensor->type)));
    if (*clipped) note(job, format_text("%zu of %zu were clipped", *clipped, values->count));
    return true;
}

/* True if a line, or a block of an array, of `span` elements is made of whole frames or of whole parts of one. */
static bool divides_alike(const decoding *job, size_t span) {
    snug_shape shape = squeezed_shape(job->tensor);
    if (span >= job->count) return span % job->count == 0;
    for (int32_t axis = 1; axis <= shape.rank; axis++)
        if (snug_shape_span(&shape, axis, shape.rank) == span) return true;
    return shape.rank == 1 && job->count % span == 0; /* a flattened tensor has forgotten its shape */
}

/* Catches a wrong size, and also swapped axes or an extra column where the total happens to fit. */
static bool check_extent(const decoding *job, const array *values) {
    if (!job->count || !values->count || values->count % job->count)
        return (!job->count && !values->count) ||
               REFUSE("expected %zu value%s for each frame of %s, but got %zu", job->count, plural(job->count),
                      tensor_text(job->tensor), values->count);
    size_t span = 1;
    for (int32_t axis = values->rank - 1; axis > 0; axis--) {
        span *= (size_t)values->dims[axis];
        if (!divides_alike(job, span))
            return REFUSE("expected the shape of %s, but got %s", tensor_text(job->tensor),
                          shape_text(values->dims, values->rank));
    }
    return true;
}

static bool all_whole(const array *values) {
    for (size_t i = 0; i < values->count; i++)
        if (array_value(values, i) != floorl(array_value(values, i))) return false;
    return true;
}

static bool take_numbers(const decoding *job, const array *values) {
    number_meaning meaning = job->options->numbers;
    if (!check_extent(job, values)) return false;
    if (meaning == NUMBERS_STORED || (meaning == NUMBERS_UNSTATED && values->type == job->tensor->type))
        return store_values(values, job->tensor, &job->frames->bytes);
    size_t clipped = 0;
    if (!take_real(job, values, &clipped)) return false;
    return !clipped || meaning == NUMBERS_REAL || !all_whole(values) ||
           REFUSE("%zu of its whole numbers %s beyond the real range of %s; say --numbers stored if they are already "
                  "quantized, or --numbers real to clip them",
                  clipped, clipped == 1 ? "is" : "are", tensor_text(job->tensor));
}

static bool decode_raw(const decoding *job) {
    size_t size = job->contents->size, frame = job->tensor->bytes;
    job->frames->bytes = *job->contents;
    return (frame ? size && size % frame == 0 : !size) ||
           REFUSE("expected %zu byte%s for each frame of %s, but got %zu", frame, plural(frame),
                  tensor_text(job->tensor), size);
}

static bool decode_npy(const decoding *job) {
    array values;
    return parse_npy(job->contents->data, job->contents->size, &values) && take_numbers(job, &values);
}

static bool decode_text(const decoding *job) {
    array values;
    size_t headings = 0;
    if (!parse_numbers(job->contents->data, job->contents->size, &values, &headings)) return false;
    /* Such lines are more likely to have an index or a decimal comma than several frames each. */
    if (values.rank == 2 && values.dims[0] > 1 && (size_t)values.dims[1] > job->count)
        return REFUSE("expected at most %zu number%s on each line for %s, but got %d", job->count, plural(job->count),
                      tensor_text(job->tensor), values.dims[1]);
    if (headings) note(job, format_text("skipped %zu heading line%s", headings, plural(headings)));
    /* Text is read as doubles, which from here on no longer hold every integer. */
    for (size_t i = 0; i < values.count && !is_float_type(job->tensor->type); i++)
        if (snug_type_bytes(job->tensor->type) == 8 && fabsl(array_value(&values, i)) >= 0x1p53)
            return REFUSE("value %zu is too large to read exactly from text; give a .npy or a .bin", i + 1);
    return take_numbers(job, &values);
}

static bool decode_sound(const decoding *job) {
    sound recording;
    if (!parse_sound(job->contents->data, job->contents->size, &recording)) return false;
    const snug_tensor *tensor = job->tensor;
    snug_shape shape = squeezed_shape(tensor);
    bool is_pcm = tensor->type == SNUG_INT16 && (!is_quantized(tensor) || job->options->numbers == NUMBERS_STORED);
    bool takes_channels =
        recording.channels == 1 ? shape.rank <= 1 : shape.rank == 2 && shape.dims[1] == recording.channels;
    if (!job->count || !takes_channels || !(is_pcm || is_quantized(tensor) || is_float_type(tensor->type)))
        return REFUSE("expected %s, which is not the shape and type of raw sound in %d channel%s", tensor_text(tensor),
                      recording.channels, plural((size_t)recording.channels));
    size_t count = recording.samples.size / sizeof(float), padding = (job->count - count % job->count) % job->count;
    note(job, format_text("%zu samples at %d Hz, as %s", count, recording.rate, is_pcm ? "16-bit PCM" : "-1 to 1"));
    if (padding) note(job, format_text("%zu zero%s added to fill the last frame", padding, plural(padding)));
    extend(&recording.samples, padding * sizeof(float));
    float *samples = (void *)recording.samples.data;
    array values = {.type = SNUG_FLOAT32, .count = count + padding, .data = samples};
    if (!is_pcm) return take_real(job, &values, &(size_t){0});
    for (size_t i = 0; i < count; i++) samples[i] = fmaxf(INT16_MIN, fminf(INT16_MAX, roundf(samples[i] * -INT16_MIN)));
    return store_values(&values, tensor, &job->frames->bytes);
}

typedef struct image_layout {
    int width, height, channels; /* no size for a flattened image, which is taken as it is */
    bool planar;
} image_layout;

static bool find_image_layout(const decoding *job, image_layout *layout) {
    snug_shape shape = squeezed_shape(job->tensor);
    const int32_t *dims = shape.dims;
    *layout = (image_layout){.channels = 1};
    if (shape.rank == 2) *layout = (image_layout){dims[1], dims[0], 1, false};
    if (shape.rank == 3 && dims[0] == 3) *layout = (image_layout){dims[2], dims[1], 3, true};
    if (shape.rank == 3 && (dims[2] == 3 || dims[2] == 4)) *layout = (image_layout){dims[1], dims[0], dims[2], false};
    return (job->count && (shape.rank == 1 || layout->width)) ||
           REFUSE("expected %s, which is not the shape of an image", tensor_text(job->tensor));
}

static bool read_picture(const decoding *job, const image_layout *layout, image *picture) {
    const buffer *file = job->contents;
    if (!parse_image(file->data, file->size, layout->channels, picture)) return false;
    size_t pixels = (size_t)picture->width * (size_t)picture->height;
    if (!layout->width && 3 * pixels == job->count && !parse_image(file->data, file->size, 3, picture)) return false;
    if (!layout->width && pixels * (size_t)picture->channels != job->count)
        return REFUSE("expected %zu values for %s, but the image is %dx%d", job->count, tensor_text(job->tensor),
                      picture->width, picture->height);
    const char *colours = picture->channels == 1 ? "grey" : picture->channels == 3 ? "RGB" : "RGBA";
    note(job, format_text("%dx%d image as %s", picture->width, picture->height, colours));
    if (!layout->width || (picture->width == layout->width && picture->height == layout->height)) return true;
    note(job, format_text("resized to %dx%d", layout->width, layout->height));
    return resize_image(picture, layout->width, layout->height);
}

static bool decode_image(const decoding *job) {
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
    note(job, format_text("black to white is %s%g to %g%s", as_stored ? "stored as " : "", range.low, range.high,
                          range.given ? "" : " (see --pixels)"));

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

bool decode_input(const char *path, const buffer *contents, const snug_tensor *tensor, const input_options *options,
                  input_frames *frames) {
    static const struct {
        const char *extensions;
        bool (*decode)(const decoding *job);
    } kinds[] = {{".npy", decode_npy},
                 {TEXT_EXTENSIONS " .json", decode_text},
                 {".wav", decode_sound},
                 {".png .jpg .jpeg", decode_image}};
    bool (*decode)(const decoding *job) = decode_raw;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (has_extension(path, kinds[i].extensions)) decode = kinds[i].decode;
    *frames = (input_frames){0};
    if (!decode(&(decoding){contents, tensor, snug_element_count(tensor), options, frames})) return REFUSE_IN(path);
    frames->count = tensor->bytes ? frames->bytes.size / tensor->bytes : 0;
    return true;
}
