#include "formats/sound.h"

#include <sndfile.h>
#include <soxr.h>
#include <string.h>

enum { MOST_RATE_RATIO = 4096 };

/* libsndfile reads memory through these four. */
typedef struct memory_file {
    const char *bytes;
    sf_count_t size, position;
} memory_file;

static sf_count_t memory_size(void *file) { return ((memory_file *)file)->size; }
static sf_count_t memory_position(void *file) { return ((memory_file *)file)->position; }

static sf_count_t seek_memory(sf_count_t offset, int whence, void *user) {
    memory_file *file = user;
    sf_count_t origin = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? file->position : file->size;
    if (offset < -origin) return -1;
    return file->position = offset > file->size - origin ? file->size : origin + offset;
}

static sf_count_t read_memory(void *to, sf_count_t count, void *user) {
    memory_file *file = user;
    if (count > file->size - file->position) count = file->size - file->position;
    if (count <= 0) return 0;
    memcpy(to, file->bytes + file->position, (size_t)count);
    file->position += count;
    return count;
}

bool parse_sound(const void *bytes, size_t size, sound *decoded) {
    if (size < 12 || memcmp((const char *)bytes + 8, "WAVE", 4) != 0) return REFUSE("not a WAV file");
    SF_VIRTUAL_IO access = {
        .get_filelen = memory_size, .seek = seek_memory, .read = read_memory, .tell = memory_position};
    memory_file memory = {bytes, (sf_count_t)size, 0};
    SF_INFO info = {0};
    SNDFILE *file = sf_open_virtual(&access, SFM_READ, &info, &memory);
    if (!file) return REFUSE("the WAV file is damaged: %s", sf_strerror(NULL));
    *decoded = (sound){.rate = info.samplerate, .channels = info.channels};
    float chunk[4096];
    sf_count_t instants = 0;
    while (decoded->samples.size <= MAX_SAMPLE_BYTES &&
           (instants = sf_readf_float(file, chunk, (sf_count_t)COUNT_OF(chunk) / info.channels)) > 0)
        append(&decoded->samples, chunk, (size_t)(instants * info.channels) * sizeof *chunk);
    sf_close(file);
    if (decoded->samples.size > MAX_SAMPLE_BYTES) return REFUSE("expected at most 2^28 samples, but it has more");
    return decoded->samples.size || REFUSE("the WAV file has no samples");
}

bool resample_sound(sound *recording, int rate) {
    size_t instant_bytes = (size_t)recording->channels * sizeof(float),
           instants = recording->samples.size / instant_bytes;
    double ratio = (double)rate / recording->rate, room = (double)instants * ratio + 1;
    if (ratio > MOST_RATE_RATIO || 1 / ratio > MOST_RATE_RATIO || room * (double)instant_bytes > MAX_SAMPLE_BYTES)
        return REFUSE("cannot resample %zu samples from %d Hz to %d Hz: the limits are a factor of %d and 2^28 samples",
                      instants, recording->rate, rate, MOST_RATE_RATIO);
    buffer resampled = {0};
    size_t made = 0;
    soxr_error_t error =
        soxr_oneshot(recording->rate, rate, (unsigned)recording->channels, recording->samples.data, instants, NULL,
                     extend(&resampled, (size_t)room * instant_bytes), (size_t)room, &made, NULL, NULL, NULL);
    if (error) return REFUSE("cannot resample it: %s", error);
    resampled.size = made * instant_bytes;
    recording->samples = resampled;
    recording->rate = rate;
    return made || REFUSE("it is too short to have a sample at %d Hz", rate);
}
