/* What firmware.c runs. The test writes the table. */
#ifndef SNUG_TESTS_BUILDS_TRIALS_H
#define SNUG_TESTS_BUILDS_TRIALS_H

#include <snug/snug.h>

typedef struct fixture_trial {
    const char *folder;
    const snug_program *program; /* NULL if the model is to be loaded */
    snug_optimize optimize;
    size_t arena_bytes; /* as the host reports them */
} fixture_trial;

extern const fixture_trial fixture_trials[];
extern const size_t fixture_trial_count;

#endif
