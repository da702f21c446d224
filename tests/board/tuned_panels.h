/* Random layers whose filters are encoded, made at run time or used in parts. */
#ifndef SNUG_TESTS_BOARD_TUNED_PANELS_H
#define SNUG_TESTS_BOARD_TUNED_PANELS_H

#include "tuned_layers.h"

/* Depths that halved filters need, and enough channels for several panels. */
static inline void make_deep(tuned_case *test, snug_type type) {
    int32_t form = between(0, 4), depth = 8 * between(1, form ? 12 : 80), outputs = between(1, form ? 30 : 40);
    int32_t rows = between(1, 5), columns = between(1, 5), filter = form > 2 ? between(2, 3) : 1;
    if (form < 2) {
        test->op = &snug_op_fully_connected;
        add_option(test, between(0, 3));
        int32_t batches = form ? rows : 1, pieces = form || one_in(2) ? 1 : rows;
        if (pieces > 1) outputs = between(1, 9);
        test->inputs[0] = random_activation(type, SNUG_SHAPE(1, batches * pieces, 1, depth), 0.03125f);
        add_weights(test, SNUG_SHAPE(outputs, pieces * depth), 0, SNUG_SHAPE(batches, outputs));
        return;
    }
    int32_t batches = one_in(4) ? 2 : 1, stride = one_in(4) ? 2 : 1;
    if (one_in(3))
        rows = between(2, 30), columns = 1; /* a signal */
    else if (one_in(3))
        rows = between(1, 2), columns = between(9, 20);
    if (filter > 1) depth = 8 * between(1, 5);
    test->op = &snug_op_conv_2d;
    add_option(test, PADDING_SAME);
    add_option(test, stride);
    add_option(test, stride);
    add_option(test, between(0, 3));
    test->inputs[0] = random_activation(type, SNUG_SHAPE(batches, rows, columns, depth), 0.03125f);
    add_weights(test, SNUG_SHAPE(outputs, filter, columns > 1 ? filter : 1, depth), 0,
                SNUG_SHAPE(batches, (rows + stride - 1) / stride, (columns + stride - 1) / stride, outputs));
}

static inline void make_any_layer(tuned_case *test, snug_type type) {
    static case_maker *const makers[] = {make_conv, make_pointwise, make_depthwise, make_dense, make_deep, make_deep};
    makers[between(0, 5)](test, type);
}

static inline size_t case_count(const snug_test_tensor *tensor) {
    return snug_test_bytes(&(snug_test_tensor){.type = SNUG_INT8, .shape = tensor->shape});
}

/* Smaller weights get larger scales, or the outputs would hide their errors. */
static inline void make_int4(tuned_case *test, snug_type type) {
    make_any_layer(test, type);
    snug_test_tensor *filter = &test->inputs[1];
    filter->type = SNUG_INT4;
    test->output.scale /= 2;
    for (size_t i = 0; test->input_count > 2 && i < snug_test_bytes(&test->inputs[2]) / sizeof(int32_t); i++)
        ((int32_t *)test->inputs[2].stored)[i] >>= 4;
}

/* A pair for TFLM_DECODE: indices, and a header that the tables follow. */
static inline void make_palette(tuned_case *test, snug_type type) {
    enum { HEADER_BYTES = 16 };
    make_any_layer(test, type);
    const snug_test_tensor *filter = &test->inputs[1];
    int32_t bits = one_in(2) ? 1 << between(0, 2) : between(1, 7),
            index_bytes = ((int32_t)case_count(filter) * bits + 7) / 8;
    int32_t tables = filter->channel_scales ? filter->shape.dims[filter->channel_axis] : 1;
    int32_t bytes = HEADER_BYTES + (tables << bits);
    uint8_t *pair = case_bytes((size_t)bytes);
    memcpy(pair, (uint8_t[HEADER_BYTES]){[1] = 1, [4] = 1, [5] = (uint8_t)bits, [6] = (uint8_t)(1 << bits)},
           HEADER_BYTES);
    for (int32_t i = one_in(4) ? bytes : HEADER_BYTES; i < bytes; i++) pair[i] = pair[i] == 0x80 ? 0x81 : pair[i];
    test->decoder = &snug_op_tflm_decode;
    test->encoded[0] = snug_test_stored(SNUG_UINT8, SNUG_SHAPE(index_bytes), case_bytes((size_t)index_bytes));
    test->encoded[1] = snug_test_stored(SNUG_UINT8, SNUG_SHAPE(bytes), pair);
}

static inline int32_t random_zero_point(void) { return one_in(4) ? INT8_MIN : between(INT8_MIN, INT8_MAX); }

/* Alone, the filter is an input of the model. */
static inline void make_dense_of_activations(tuned_case *test, snug_type type) {
    make_dense(test, type);
    test->inputs[1].kind = SNUG_TEST_ACTIVATION;
    test->inputs[1].channel_scales = NULL;
    test->inputs[1].zero_point = random_zero_point();
}

static inline void make_matmul(tuned_case *test, snug_type type) {
    bool left_transposed = one_in(3), right_transposed = one_in(2);
    int32_t height = between(1, 9), depth = one_in(3) ? between(1, 70) : random_channels(), units = random_channels();
    int32_t outer = between(1, 2), inner = between(1, 3), lefts = one_in(4) ? 1 : inner;
    int32_t rights = lefts == inner && one_in(3) ? 1 : inner, outer_rights = one_in(3) ? 1 : outer;
    test->op = &snug_op_batch_matmul;
    add_option(test, left_transposed);
    add_option(test, right_transposed);
    test->inputs[0] = random_activation(
        type, left_transposed ? SNUG_SHAPE(outer, lefts, depth, height) : SNUG_SHAPE(outer, lefts, height, depth),
        0.03125f);
    test->inputs[1] =
        random_activation(type,
                          right_transposed ? SNUG_SHAPE(outer_rights, rights, units, depth)
                                           : SNUG_SHAPE(outer_rights, rights, depth, units),
                          (one_in(2) ? 1 : random_real(&tuned.seed, 1, 2)) / (float)(1 << between(8, 11)));
    if (one_in(4)) test->inputs[1].zero_point = 0;
    test->input_count = 2;
    test->output = random_activation(type, SNUG_SHAPE(outer, inner, height, units), 0.03125f);
}

/* Most filters are no smaller than their stride, and some images are signals. */
static inline void make_transposed(tuned_case *test, snug_type type) {
    bool same = one_in(2);
    int32_t batches = one_in(6) ? 2 : 1, inputs = random_channels(), outputs = random_channels();
    tuned_axis axes[2];
    for (int i = 0; i < 2; i++) {
        int32_t stride = between(1, 3), filter = one_in(10) ? 1 : stride + (one_in(3) ? 0 : between(0, 3));
        int32_t size = between(1, 5),
                out = same ? size * stride - between(0, stride - 1) : (size - 1) * stride + filter;
        axes[i] = one_in(6) ? (tuned_axis){1, 1, 1, 1, 1} : (tuned_axis){size, filter, stride, 1, out};
    }
    test->op = &snug_op_transpose_conv;
    add_option(test, same ? PADDING_SAME : PADDING_VALID);
    add_option(test, axes[1].stride);
    add_option(test, axes[0].stride);
    add_option(test, between(0, 3));
    test->inputs[0] = random_activation(type, SNUG_SHAPE(batches, axes[0].size, axes[1].size, inputs), 0.03125f);
    add_weights(test, SNUG_SHAPE(outputs, axes[0].filter, axes[1].filter, inputs), 0,
                SNUG_SHAPE(batches, axes[0].out, axes[1].out, outputs));
}

/* Sums of products of halves, ones and twos are exact in any order, in either precision. */
static inline void refill_exactly(snug_test_tensor *tensor, snug_type type) {
    *tensor = (snug_test_tensor){.type = type, .shape = tensor->shape, .kind = tensor->kind};
    void *values = case_bytes(snug_test_bytes(tensor));
    for (size_t i = 0, count = case_count(tensor); i < count; i++) {
        int32_t negative = between(0, 1), power = between(0, 2);
        if (type == SNUG_FLOAT16)
            ((uint16_t *)values)[i] = (uint16_t)(negative << 15 | (14 + power) << 10);
        else
            ((float *)values)[i] = (negative ? -0.5f : 0.5f) * (float)(1 << power);
    }
    tensor->stored = values;
}

static inline void turn_to_floats(tuned_case *test, bool halves) {
    tuned.used = 0;
    for (size_t i = 0; i < test->input_count; i++)
        refill_exactly(&test->inputs[i], halves && (i == 1 || (i == 2 && one_in(2))) ? SNUG_FLOAT16 : SNUG_FLOAT32);
    refill_exactly(&test->output, SNUG_FLOAT32);
    if (!halves) return;
    test->decoder = &snug_op_dequantize;
    test->encoded[0] = test->inputs[1];
    test->inputs[1].type = SNUG_FLOAT32;
}

static inline void make_float16(tuned_case *test, snug_type type) {
    (void)type;
    make_any_layer(test, SNUG_INT8);
    turn_to_floats(test, true);
}

static inline void make_real_product(tuned_case *test, snug_type type) {
    (void)type;
    (one_in(2) ? make_matmul : make_transposed)(test, SNUG_INT8);
    turn_to_floats(test, false);
}

static inline bool agrees_written(tuned_case *test) { return agrees_fenced(test, false) && agrees_fenced(test, true); }
static inline bool agrees_alone_and_written(tuned_case *test) { return agrees_alone(test) && agrees_written(test); }

static inline int count_panel_failures(int count) {
    return count_failures("int4 layer", make_int4, SNUG_INT8, 3 * count, agrees_written) +
           count_failures("int4 layer", make_int4, SNUG_INT16, count / 2, agrees_written) +
           count_failures("palette layer", make_palette, SNUG_INT8, count, agrees_written) +
           count_failures("float16 layer", make_float16, SNUG_FLOAT32, count, agrees_written) +
           count_failures("dense of activations", make_dense_of_activations, SNUG_INT8, count,
                          agrees_alone_and_written) +
           count_failures("matrix product", make_matmul, SNUG_INT8, 2 * count, agrees_alone_and_written) +
           count_failures("transposed", make_transposed, SNUG_INT8, 2 * count, agrees_written) +
           count_failures("product", make_real_product, SNUG_FLOAT32, count, agrees_written);
}

#endif
