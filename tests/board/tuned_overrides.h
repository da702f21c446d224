/* Random pools, sums and products, for count_disagreements. */
#ifndef SNUG_TESTS_BOARD_TUNED_OVERRIDES_H
#define SNUG_TESTS_BOARD_TUNED_OVERRIDES_H

#include "tuned.h"

static inline void make_pool(tuned_case *test, snug_type type) {
    bool same = one_in(2);
    int32_t batches = between(1, 2), channels = between(1, 35);
    tuned_axis y = random_axis(same, between(1, one_in(6) ? 10 : 3), 1), x = random_axis(same, between(1, 5), 1);
    if (one_in(4)) {
        same = false, batches = 1, channels = 4 * between(1, 3);
        y.size = y.filter = between(1, 30), x.size = x.filter = between(1, 20), y.out = x.out = 1;
    }
    test->op = one_in(2) ? &snug_op_max_pool_2d : &snug_op_average_pool_2d;
    const int32_t options[] = {!same, x.stride, y.stride, x.filter, y.filter, between(0, 3)};
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) add_option(test, options[i]);
    test->inputs[0] = random_activation(type, SNUG_SHAPE(batches, y.size, x.size, channels), 0.03125f);
    test->input_count = 1;
    test->output = random_activation(type, SNUG_SHAPE(batches, y.out, x.out, channels), 0.03125f);
    test->output.zero_point = test->inputs[0].zero_point;
}

/* Powers of two give equal scales and ties in rounding. */
static inline float random_scale(void) {
    return (one_in(2) ? 1 : random_real(&tuned.seed, 1, 2)) /
           (float)(1 << (one_in(8) ? between(0, 16) : between(4, 6)));
}

static inline void make_arithmetic(tuned_case *test, snug_type type) {
    snug_test_shape shape = SNUG_SHAPE(1, between(1, 6), between(1, 6), between(1, 35)), other = shape;
    for (int32_t axis = 1; axis < other.rank; axis++)
        if (one_in(5)) other.dims[axis] = 1;
    test->op = one_in(2) ? &snug_op_add : one_in(4) ? &snug_op_sub : &snug_op_mul;
    add_option(test, between(0, 3));
    test->inputs[0] = random_activation(type, shape, random_scale());
    test->inputs[1] = random_activation(type, other, random_scale());
    test->input_count = 2;
    test->output = random_activation(type, shape, random_scale());
}

#endif
