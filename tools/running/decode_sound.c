/* A recording as frames of samples. */
#include "formats/sound.h"
#include "planning/describe.h"
#include "running/decoding.h"
#include "running/features.h"
#include <math.h>
#include <string.h>

/* Whoever says what the numbers are has said that the model takes samples. */
static bool check_takes_samples(const decoding *job) {
    const input_options *options = job->options;
    const char *sign =
        options->model && !options->numbers ? sign_of_features(options->model, (uint32_t)job->tensor->index) : NULL;
    return !sign || REFUSE("%s seems to take features such as a spectrogram, not raw sound: %s; give the features as a "
                           ".npy or a --frontend that makes them, or say --numbers real if it does take samples",
                           tensor_text(job->tensor), sign);
}

/* Frames come in whole groups. The counts are of samples, those of all channels together. */
static size_t count_frames(const input_options *options, size_t count, size_t length, size_t stride) {
    size_t group = options->frontend_group ? options->frontend_group : 1, step = group * stride;
    size_t first = step - stride + length, rest = count > first ? count - first : 0;
    return group * (1 + (rest + (options->drops_short_end ? step / 2 : step - 1)) / step);
}

static bool cut_frames(const decoding *job, const sound *recording, buffer *frames) {
    size_t channels = (size_t)recording->channels, count = recording->samples.size / sizeof(float);
    size_t length = job->count, stride = job->options->stride ? job->options->stride * channels : length;
    if (stride > length)
        return REFUSE("expected a --stride of at most %zu, the length of a frame, but got %zu", length / channels,
                      stride / channels);
    size_t frame_count = count_frames(job->options, count, length, stride), end = (frame_count - 1) * stride + length;
    if ((uint64_t)frame_count * length * sizeof(float) > 2 * (uint64_t)MAX_SAMPLE_BYTES)
        return REFUSE("its frames would hold more than 2^29 samples; cut it shorter, or give a longer --stride");
    if (job->options->stride || job->options->frontend_group)
        add_note(job, "a frame of %zu every %zu%s", length / channels, stride / channels,
                 job->options->stride ? "" : " (see --stride)");
    if (end > count) add_note(job, "%zu zero%s added to fill the last frame", end - count, plural(end - count));
    if (end < count) add_note(job, "the last %zu left out", count - end);
    const float *samples = (const void *)recording->samples.data;
    float *to = extend(frames, frame_count * length * sizeof(float));
    for (size_t at = 0; at < count && at + length <= end; at += stride, to += length)
        memcpy(to, samples + at, (count - at < length ? count - at : length) * sizeof(float));
    return true;
}

bool decode_sound(const decoding *job) {
    sound recording;
    if (!parse_sound(job->contents->data, job->contents->size, &recording)) return false;
    const snug_tensor *tensor = job->tensor;
    snug_shape shape = job->shape;
    bool is_pcm = tensor->type == SNUG_INT16 && (!is_quantized(tensor) || job->options->numbers == NUMBERS_STORED);
    bool takes_channels =
        recording.channels == 1 ? shape.rank <= 1 : shape.rank == 2 && shape.dims[1] == recording.channels;
    if (recording.channels > 1 && shape.rank <= 1)
        return REFUSE("expected %s, which is not the shape of raw sound in %d channels; mix them down to one",
                      tensor_text(tensor), recording.channels);
    if (!job->count || !takes_channels || !(is_pcm || is_quantized(tensor) || is_float_type(tensor->type)))
        return REFUSE("expected %s, which is not the shape and type of raw sound in %d channel%s; if it takes features "
                      "such as a spectrogram, give those as a .npy, or a --frontend that makes them",
                      tensor_text(tensor), recording.channels, plural((size_t)recording.channels));
    if (!check_takes_samples(job)) return false;
    int rate = job->frames->rate = job->options->rate ? (int)job->options->rate : recording.rate;
    if (rate != recording.rate) {
        add_note(job, "resampled from %d Hz", recording.rate);
        if (!resample_sound(&recording, rate)) return false;
    }
    add_note(job, "%zu samples at %d Hz, as %s", recording.samples.size / sizeof(float), rate,
             is_pcm ? "16-bit PCM" : "-1 to 1");
    buffer frames = {0};
    if (!cut_frames(job, &recording, &frames)) return false;
    if (!job->options->frontend_group) add_note(job, "given as raw sound, with no features computed");
    float *samples = (void *)frames.data;
    array values = {.type = SNUG_FLOAT32, .count = frames.size / sizeof(float), .data = samples};
    if (!is_pcm) return take_real(job, &values, &(size_t){0});
    for (size_t i = 0; i < values.count; i++)
        samples[i] = fmaxf(INT16_MIN, fminf(INT16_MAX, roundf(samples[i] * -INT16_MIN)));
    return store_values(&values, tensor, &job->frames->bytes);
}
