/* Float layers in the shapes that `make_shapes` gives to int8 ones, for count_disagreements. */
#ifndef SNUG_TESTS_BOARD_TUNED_FLOATS_H
#define SNUG_TESTS_BOARD_TUNED_FLOATS_H

#include "tuned.h"

static case_maker *make_shapes;

/* Sums of products of eighths are exact in any order. */
static inline void refill_with_floats(snug_test_tensor *tensor) {
    *tensor = (snug_test_tensor){.type = SNUG_FLOAT32, .shape = tensor->shape, .kind = tensor->kind};
    size_t bytes = snug_test_bytes(tensor);
    float *values = case_bytes(bytes);
    for (size_t i = 0; i < bytes / sizeof *values; i++)
        values[i] = tuned.inexact ? random_real(&tuned.seed, -1, 1) : (float)between(-8, 8) / 8;
    tensor->stored = values;
}

static inline void make_floats(tuned_case *test, snug_type type) {
    (void)type;
    make_shapes(test, SNUG_INT8);
    tuned.used = 0;
    for (size_t i = 0; i < test->input_count; i++) refill_with_floats(&test->inputs[i]);
    refill_with_floats(&test->output);
}

static inline void make_inexact_floats(tuned_case *test, snug_type type) {
    tuned.inexact = true;
    make_floats(test, type);
}

#endif
