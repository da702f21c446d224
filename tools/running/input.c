#include "running/input.h"

#include "formats/sheet.h"
#include "planning/describe.h"
#include "running/decoding.h"
#include "support/paths.h"
#include <string.h>

/* A header would be taken for values whenever it left a whole number of frames. */
static const char *extension_by_contents(const buffer *contents) {
    if (contents->size < 12) return NULL;
    if (!memcmp(contents->data, "\x93NUMPY", 6)) return ".npy";
    if (!memcmp(contents->data, "\x89PNG\r\n", 6)) return ".png";
    return !memcmp(contents->data, "RIFF", 4) && !memcmp(contents->data + 8, "WAVE", 4) ? ".wav" : NULL;
}

static bool decode_raw(const decoding *job) {
    size_t size = job->contents->size, frame = job->tensor->bytes;
    const char *extension = extension_by_contents(job->contents);
    if (extension) return REFUSE("expected raw frames, but it is a %s file; give it that extension", extension);
    job->frames->bytes = *job->contents;
    return (frame ? size && size % frame == 0 : !size) ||
           REFUSE("expected %zu byte%s for each frame of %s, but got %zu", frame, plural(frame),
                  tensor_text(job->tensor), size);
}

static bool refuse_format(const decoding *job) {
    (void)job;
    return REFUSE(
        "cannot read this format; give .npy, .csv, .tsv, .txt, .json, .png, .jpg, .wav, or raw frames as .bin");
}

bool decode_input(const char *path, const buffer *contents, const snug_tensor *tensor, const input_options *options,
                  input_frames *frames) {
    static const struct {
        const char *extensions;
        bool (*decode)(const decoding *job);
    } kinds[] = {{".npy", decode_npy},
                 {TEXT_EXTENSIONS, decode_text},
                 {".wav", decode_sound},
                 {IMAGE_EXTENSIONS, decode_image},
                 {FOREIGN_EXTENSIONS, refuse_format}};
    bool (*decode)(const decoding *job) = decode_raw;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (has_extension(path, kinds[i].extensions)) decode = kinds[i].decode;
    *frames = (input_frames){0};
    array axes = squeezed(tensor->dims, tensor->rank);
    decoding job = {contents, tensor, axes.count, {.rank = axes.rank}, options, frames};
    memcpy(job.shape.dims, axes.dims, sizeof job.shape.dims);
    if (!decode(&job)) return REFUSE_IN(path);
    frames->count = tensor->bytes ? frames->bytes.size / tensor->bytes : 0;
    return true;
}
