/* Damages models at random, and requires that each then runs or is refused with a message. Build it with sanitizers.
 * Trial N damages the same model in the same way every time, given the same list. */
#include "support/damage.h"
#include "support/files.h"
#include "support/random.h"
#include "support/trial.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ARENA_BYTES = 32 << 20, GROWTH_BYTES = 1 << 16, HANG_SECONDS = 600 };

static trial_result run_trial(const char *path, uint64_t seed) {
    block original = read_file("%s", path), model = junk_block(original.bytes + GROWTH_BYTES);
    if (!original.data) abort();
    size_t size = original.bytes;
    memcpy(model.data, original.data, size);
    if (random_bits(&seed) % 2)
        size = damage_bytes(model.data, size, &seed);
    else
        for (int32_t left = random_between(&seed, 1, 3); left--;)
            size = damage_meaning(model.data, size, model.bytes, &seed);
    trial_result result = try_model(model.data, size, random_bits(&seed) % 2, ARENA_BYTES);
    free(original.data);
    free(model.data);
    return result;
}

int main(int argc, char **argv) {
    if (argc < 4) {
        fputs("usage: damaged FIRST_TRIAL END_TRIAL ABSOLUTE_MODEL_PATH...\n", stderr);
        return 2;
    }
    unsigned long first = strtoul(argv[1], NULL, 10), end = strtoul(argv[2], NULL, 10), ran = 0, stopped = 0;
    for (unsigned long trial = first; trial < end; trial++) {
        const char *path = argv[3 + trial % (unsigned long)(argc - 3)];
        printf("%lu %s: ", trial, path);
        fflush(stdout);
        alarm(HANG_SECONDS);
        trial_result result = run_trial(path, trial);
        puts(result.invoked ? snug_status_text(result.invoke_status) : result.error.message);
        if (!result.invoked && !result.error.message[0]) return 1;
        ran += result.invoked && result.invoke_status == SNUG_OK;
        stopped += result.invoked && result.invoke_status != SNUG_OK;
    }
    printf("%lu ran, %lu stopped in an invoke with a status, and %lu were refused with a message\n", ran, stopped,
           end - first - ran - stopped);
    return 0;
}
