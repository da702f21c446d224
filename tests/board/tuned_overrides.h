/* Random operators that have no weights, for count_disagreements. */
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
        if (one_in(3)) other.dims[axis] = 1;
    test->op = one_in(3) ? &snug_op_add : one_in(3) ? &snug_op_sub : &snug_op_mul;
    if (one_in(6)) test->op = &snug_op_squared_difference;
    if (test->op != &snug_op_squared_difference) add_option(test, one_in(2) ? 0 : between(0, 3));
    test->inputs[0] = random_activation(type, shape, random_scale());
    test->inputs[1] = random_activation(type, other, random_scale());
    test->input_count = 2;
    test->output = random_activation(type, shape, random_scale());
    bool multiplies = test->op == &snug_op_mul || test->op == &snug_op_squared_difference;
    if (multiplies && !one_in(4)) test->output.scale *= type == SNUG_INT8 ? 4 : 1024;
    if (type == SNUG_INT16 && one_in(4)) test->inputs[between(0, 1)].zero_point = between(INT16_MIN, INT16_MAX);
}

/* Some are long enough for a table, and some for their sum to make every share 0. */
static inline void make_softmax(tuned_case *test, snug_type type) {
    int32_t depth = one_in(8) ? between(500, 1100) : between(1, 70), vectors = 256 / depth + between(0, 2);
    snug_test_shape shape = SNUG_SHAPE(1, vectors / 2 + 1, between(1, 2), depth);
    test->op = &snug_op_softmax;
    test->options[test->option_count++] = snug_test_float_option(0, one_in(2) ? 1 : 2.5f);
    test->inputs[0] = random_activation(type, shape, one_in(4) ? 16 * random_scale() : random_scale());
    test->input_count = 1;
    test->output = random_activation(type, shape, 1.0f / 256);
    test->output.zero_point = INT8_MIN;
}

static inline void add_index_input(tuned_case *test, const int32_t *values, int32_t count) {
    void *stored = memcpy(case_bytes(sizeof *values * (size_t)count), values, sizeof *values * (size_t)count);
    test->inputs[test->input_count++] = snug_test_constant(snug_test_stored(SNUG_INT32, SNUG_SHAPE(count), stored));
}

static inline void make_mean(tuned_case *test, snug_type type) {
    snug_test_shape shape = SNUG_SHAPE(between(1, 2), between(1, 6), between(1, 6), between(1, 40));
    if (one_in(6)) shape = SNUG_SHAPE(1, between(1, 3), between(250, 300), between(1, 6));
    test->op = one_in(4) ? &snug_op_sum : &snug_op_mean;
    add_option(test, true);
    test->inputs[test->input_count++] = random_activation(type, shape, random_scale());
    if (one_in(8)) memset((void *)test->inputs[0].stored, 0x80, snug_test_bytes(&test->inputs[0]));
    int32_t axes[4], count = 0;
    for (int32_t axis = between(0, 3), last = between(axis, 3); axis <= last; axis++)
        axes[count++] = axis, shape.dims[axis] = 1;
    add_index_input(test, axes, count);
    test->output = random_activation(type, shape, one_in(2) ? test->inputs[0].scale : random_scale());
}

/* A transposition, a reversal, a slice or a concatenation. */
static inline void make_movement(tuned_case *test, snug_type type) {
    snug_test_shape shape =
        SNUG_SHAPE(between(1, 2), between(1, 9), between(1, 9), one_in(2) ? between(1, 4) : between(1, 40));
    snug_test_shape moved = shape;
    snug_test_tensor input = test->inputs[test->input_count++] = random_activation(type, shape, 0.03125f);
    int32_t kind = between(0, 4), axis = between(0, 3), list[4] = {0, 1, 2, 3};
    if (kind == 0) {
        test->op = &snug_op_reverse_v2;
        add_index_input(test, &axis, 1);
    } else if (kind == 1) {
        test->op = &snug_op_slice;
        for (int32_t i = 0; i < 4; i++) {
            list[i] = one_in(2) ? 0 : between(0, shape.dims[i] - 1);
            moved.dims[i] = one_in(2) ? shape.dims[i] - list[i] : between(1, shape.dims[i] - list[i]);
        }
        add_index_input(test, list, 4);
        add_index_input(test, moved.dims, 4);
    } else if (kind == 2) {
        test->op = &snug_op_concatenation;
        add_option(test, axis);
        for (int32_t more = between(1, 2); more; more--) {
            moved.dims[axis] += shape.dims[axis] = between(1, axis == 3 ? 20 : 3);
            test->inputs[test->input_count] = random_activation(type, shape, input.scale);
            test->inputs[test->input_count++].zero_point = input.zero_point;
        }
    } else {
        test->op = &snug_op_transpose;
        for (int32_t i = 3; i > 0; i--) {
            int32_t other = between(i > 1 && !one_in(4), i), chosen = list[other];
            list[other] = list[i], list[i] = chosen;
        }
        for (int32_t i = 0; i < 4; i++) moved.dims[i] = shape.dims[list[i]];
        add_index_input(test, list, 4);
    }
    test->output = random_activation(type, moved, input.scale);
    test->output.zero_point = input.zero_point;
}

static inline void make_resize(tuned_case *test, snug_type type) {
    snug_test_shape shape = SNUG_SHAPE(between(1, 2), between(1, 5), between(1, 5), between(1, 11));
    test->op = &snug_op_resize_bilinear;
    test->options[test->option_count++] = snug_test_option((uint32_t)between(2, 3), one_in(2));
    test->inputs[test->input_count++] = random_activation(type, shape, 0.03125f);
    for (int32_t axis = 1; axis <= 2; axis++) shape.dims[axis] = one_in(2) ? 2 * shape.dims[axis] : between(1, 9);
    add_index_input(test, shape.dims + 1, 2);
    test->output = random_activation(type, shape, 0.03125f);
    test->output.zero_point = test->inputs[0].zero_point;
}

/* Remakes a case with floats that are eighths, whose sums and products are exact. */
static inline void fill_with_eighths(tuned_case *test) {
    tuned.used = 0;
    for (size_t i = 0; i <= test->input_count; i++) {
        snug_test_tensor *tensor = i < test->input_count ? &test->inputs[i] : &test->output;
        *tensor = (snug_test_tensor){.type = SNUG_FLOAT32, .shape = tensor->shape, .kind = tensor->kind};
        size_t bytes = snug_test_bytes(tensor);
        float *values = case_bytes(bytes);
        for (size_t at = 0; at < bytes / sizeof *values; at++) values[at] = (float)(2 * between(-32, 32) + 1) / 8;
        tensor->stored = values;
    }
}

#endif
