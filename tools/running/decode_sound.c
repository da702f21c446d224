/* A recording as frames of samples. */
#include "formats/sound.h"
#include "planning/describe.h"
#include "running/decoding.h"
#include "running/features.h"
#include <math.h>

/* Whoever says what the numbers are has said that the model takes samples. */
static bool check_takes_samples(const decoding *job) {
    const input_options *options = job->options;
    const char *sign =
        options->model && !options->numbers ? sign_of_features(options->model, (uint32_t)job->tensor->index) : NULL;
    return !sign || REFUSE("%s seems to take features such as a spectrogram, not raw sound: %s; give the features as a "
                           ".npy, or say --numbers real if it does take samples",
                           tensor_text(job->tensor), sign);
}

bool decode_sound(const decoding *job) {
    sound recording;
    if (!parse_sound(job->contents->data, job->contents->size, &recording)) return false;
    const snug_tensor *tensor = job->tensor;
    snug_shape shape = job->shape;
    bool is_pcm = tensor->type == SNUG_INT16 && (!is_quantized(tensor) || job->options->numbers == NUMBERS_STORED);
    bool takes_channels =
        recording.channels == 1 ? shape.rank <= 1 : shape.rank == 2 && shape.dims[1] == recording.channels;
    if (!job->count || !takes_channels || !(is_pcm || is_quantized(tensor) || is_float_type(tensor->type)))
        return REFUSE("expected %s, which is not the shape and type of raw sound in %d channel%s; if it takes features "
                      "such as a spectrogram, give those as a .npy",
                      tensor_text(tensor), recording.channels, plural((size_t)recording.channels));
    if (!check_takes_samples(job)) return false;
    size_t count = recording.samples.size / sizeof(float), padding = (job->count - count % job->count) % job->count;
    add_note(job, "%zu samples at %d Hz, as %s", count, recording.rate, is_pcm ? "16-bit PCM" : "-1 to 1");
    if (padding) add_note(job, "%zu zero%s added to fill the last frame", padding, plural(padding));
    add_note(job, "given as raw sound, with no features computed");
    extend(&recording.samples, padding * sizeof(float));
    float *samples = (void *)recording.samples.data;
    array values = {.type = SNUG_FLOAT32, .count = count + padding, .data = samples};
    if (!is_pcm) return take_real(job, &values, &(size_t){0});
    for (size_t i = 0; i < count; i++) samples[i] = fmaxf(INT16_MIN, fminf(INT16_MAX, roundf(samples[i] * -INT16_MIN)));
    return store_values(&values, tensor, &job->frames->bytes);
}
