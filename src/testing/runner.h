/* One operator, loaded in one of the ways that the kit tries. */
#ifndef SNUG_TESTING_RUNNER_H
#define SNUG_TESTING_RUNNER_H

#include "ops/custom.h"
#include "testing/guards.h"
#include <snug/testing.h>

typedef struct snug_test_mode {
    bool portable, for_speed;
    bool compiled;
    snug_reservation reservation; /* for a custom operator that is compiled */
    bool planned;                 /* buffers overlap as the planner likes, so there are no guards */
    bool by_rows;                 /* each row is a call of its own */
} snug_test_mode;

struct snug_test_runner {
    const snug_test *test;
    snug_test_mode mode;
    snug_net *net;
    snug_hooks hooks;
    void *room; /* for the stored values of any one tensor */
    snug_reserved_operator reserved;
    snug_guards guards;
};

/* The way that the test's own settings ask for. */
snug_test_mode snug_test_default_mode(const snug_test *test);

snug_status snug_test_open_as(const snug_test *test, snug_test_mode mode, void *memory, size_t bytes, snug_error *error,
                              snug_test_runner **runner);

#endif
