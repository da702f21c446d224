/* One operator, loaded in one of the ways that the kit tries. */
#ifndef SNUG_TESTING_RUNNER_H
#define SNUG_TESTING_RUNNER_H

#include "builder/custom.h"
#include "memory/arena.h"
#include "plan/graph.h"
#include "runtime/context.h"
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
    snug_program program; /* when compiled */
    snug_hooks hooks;
    snug_reserved_operator stand_in;
    void *room;       /* for the stored values of any one tensor */
    snug_arena notes; /* holds the plan and carries */
    snug_graph plan;  /* its `slots` is NULL if the notes had no room for it */
};

snug_status snug_test_open_as(const snug_test *test, snug_test_mode mode, void *memory, size_t bytes, snug_error *error,
                              snug_test_runner **runner);

/* The state of the test's custom operator, or NULL for a built-in one (guards.c). */
const snug_custom_state *snug_test_custom_state(const snug_test_runner *runner);

/* Guards (guards.c). The head is painted before an invoke; whatever lies between buffers must keep its paint. */
void snug_test_paint(const snug_test_runner *runner, uint32_t offset, uint32_t bytes);
bool snug_test_is_painted(const snug_test_runner *runner, uint32_t offset, uint32_t bytes);
snug_status snug_test_check_guards(const snug_test_runner *runner);

/* An invoke in which each call makes one row, and finds only the rows that its step declared (rows.c). */
snug_status snug_test_invoke_by_rows(snug_test_runner *runner);

#endif
