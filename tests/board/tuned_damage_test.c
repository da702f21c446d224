/* Damaged fixtures run behind the fence, or are refused, with this board's own kernels and its 32-bit sizes. */
#include "expect.h"
#include "fixture_files.h"
#include "host_arenas.h"
#include "mpu/fence_mpu.h"
#include "support/damage.h"
#include "support/random.h"
#include "support/trial.h"
#include <stdio.h>
#include <string.h>

#ifndef TUNED_SCALE
#define TUNED_SCALE 1
#endif
enum { MOST_MODEL_BYTES = 1 << 14, ARENA_BYTES = 96 << 10, TRIALS_PER_MODEL = 4 * TUNED_SCALE };

static _Alignas(16) uint8_t model[MOST_MODEL_BYTES], damaged[2 * MOST_MODEL_BYTES];

int main(void) {
    unsigned long trials = 0, invoked = 0;
    for (const host_arena *fixture = host_arenas; fixture != host_arenas + host_arena_count; fixture++) {
        if (fixture->optimize != SNUG_OPTIMIZE_RAM) continue;
        size_t model_bytes = read_part(fixture->folder, "model.tflite", 0, model, sizeof model);
        uint64_t seed = model_bytes;
        for (int trial = 0; trial < TRIALS_PER_MODEL && model_bytes < sizeof model; trial++, trials++) {
            size_t size = model_bytes;
            memcpy(damaged, model, size);
            for (int left = trial ? 1 + trial % 2 : 0; left--;)
                size = damage_meaning(damaged, size, sizeof damaged, &seed);
            invoked += try_model(damaged, size, trial ? random_bits(&seed) : 0, ARENA_BYTES).invoked;
            if (count_strays()) printf("%s, trial %d\n", fixture->folder, trial);
            expect_equal("calls that strayed", count_strays(), 0);
        }
    }
    printf("%lu of %lu trials ran\n", invoked, trials);
    expect_between("trials that ran", invoked, trials / 8, trials - trials / 8);
    return 0;
}
