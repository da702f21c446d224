/* A short, seeded run of the model fuzzer's mutations. */
#include "support/damage.h"
#include "support/files.h"
#include "support/kit.h"
#include "support/random.h"
#include "support/trial.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_MODEL_BYTES = 1 << 15, ARENA_BYTES = 96 << 10, TRIALS_PER_MODEL = 24 };

static void damaged_fixtures_run_or_are_refused(void **state) {
    (void)state;
    static _Alignas(16) uint8_t damaged[2 * MOST_MODEL_BYTES];
    glob_t files;
    assert_int_equal(glob(SNUG_FIXTURES "/cases/*/model.tflite", 0, NULL, &files), 0);
    size_t invoked = 0, refused = 0, shared = 0;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        block model = read_file("%s", files.gl_pathv[i]);
        uint64_t seed = model.bytes;
        for (int trial = 0; trial < TRIALS_PER_MODEL && model.bytes <= MOST_MODEL_BYTES; trial++) {
            size_t size = model.bytes;
            memcpy(damaged, model.data, size);
            if (trial % 8 == 0) size = damage_bytes(damaged, size, &seed);
            for (int left = trial % 8 ? 1 + trial % 3 : 0; left--;)
                size = damage_meaning(damaged, size, sizeof damaged, &seed);
            trial_result result = try_model(damaged, size, random_bits(&seed), ARENA_BYTES);
            invoked += result.invoked;
            shared += result.shared;
            refused += result.error.status != SNUG_OK;
        }
        free(model.data);
    }
    /* Damage that is always fatal, or never, would test little. */
    assert_in_range(invoked, files.gl_pathc * TRIALS_PER_MODEL / 8, SIZE_MAX);
    assert_in_range(refused, files.gl_pathc * TRIALS_PER_MODEL / 8, SIZE_MAX);
    assert_in_range(shared, invoked / 20, SIZE_MAX);
    globfree(&files);
}

/* A trial aborts on any broken promise. */
static void the_fuzzers_findings_stay_fixed(void **state) {
    (void)state;
    glob_t files;
    assert_int_equal(glob(SNUG_SOURCE_DIR "/tests/fuzz/findings/*.case", 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        block found = read_file("%s", files.gl_pathv[i]);
        assert_non_null(found.data);
        try_fuzz_case(found.data, found.bytes);
        free(found.data);
    }
    globfree(&files);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(damaged_fixtures_run_or_are_refused),
                                       cmocka_unit_test(the_fuzzers_findings_stay_fixed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
