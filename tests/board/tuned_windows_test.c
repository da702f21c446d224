/* Less usual kinds of layer give the portable kernels' results: floats, groups, signals along time, and depthwise
 * layers of many channels. */
#include "expect.h"
#include "tuned_floats.h"
#include "tuned_layers.h"
#include <math.h>

typedef struct window_case {
    tuned_axis y, x;
    bool same, depthwise;
    int32_t batches, groups, group_inputs, outputs;
} window_case;

static void set_window(tuned_case *test, snug_type type, window_case layer) {
    tuned_axis y = layer.y, x = layer.x;
    test->op = layer.depthwise ? &snug_op_depthwise_conv_2d : &snug_op_conv_2d;
    add_option(test, layer.same ? PADDING_SAME : PADDING_VALID);
    add_option(test, x.stride);
    add_option(test, y.stride);
    if (layer.depthwise) add_option(test, 1);
    add_option(test, between(0, 3));
    add_option(test, x.dilation);
    add_option(test, y.dilation);
    test->inputs[0] =
        random_activation(type, SNUG_SHAPE(layer.batches, y.size, x.size, layer.groups * layer.group_inputs), 0.03125f);
    add_weights(test,
                layer.depthwise ? SNUG_SHAPE(1, y.filter, x.filter, layer.outputs)
                                : SNUG_SHAPE(layer.outputs, y.filter, x.filter, layer.group_inputs),
                layer.depthwise ? 3 : 0, SNUG_SHAPE(layer.batches, y.out, x.out, layer.outputs));
}

static void make_grouped(tuned_case *test, snug_type type) {
    window_case layer = {.same = one_in(2), .batches = 1, .groups = between(2, 4), .group_inputs = between(1, 7)};
    layer.y = random_axis(layer.same, between(1, 3), between(1, 2));
    layer.x = one_in(4) ? (tuned_axis){1, 1, 1, 1, 1} : random_axis(layer.same, between(1, 3), between(1, 2));
    layer.outputs = layer.groups * (one_in(8) ? between(65, 70) : between(1, 9));
    set_window(test, type, layer);
}

/* Often longer than scratch holds at a time. Some lie along the width, and some have a filter as wide as they are. */
static void make_signal(tuned_case *test, snug_type type) {
    window_case layer = {.same = one_in(2), .batches = one_in(5) ? 2 : 1, .groups = 1};
    layer.y = random_axis(layer.same, between(1, 5), one_in(2) ? 1 : between(2, 6));
    int32_t more = between(0, 16), width = layer.same || !one_in(3) ? 1 : 2;
    layer.y.size += more * layer.y.stride, layer.y.out += more;
    layer.x = (tuned_axis){width, width, 1, 1, 1};
    if (one_in(3)) {
        tuned_axis time = layer.y;
        layer.y = layer.x, layer.x = time;
    }
    layer.depthwise = one_in(4);
    layer.outputs = random_channels();
    layer.group_inputs = layer.depthwise ? layer.outputs : between(1, 36);
    set_window(test, type, layer);
}

static void make_wide_depthwise(tuned_case *test, snug_type type) {
    window_case layer = {.same = !one_in(4), .depthwise = true, .batches = one_in(6) ? 2 : 1, .groups = 1};
    bool square = !one_in(3);
    layer.y = random_axis(layer.same, square ? 3 : between(1, 5), one_in(4) ? 2 : 1);
    layer.x = random_axis(layer.same, square ? 3 : between(1, 5), one_in(4) ? between(2, 3) : 1);
    layer.group_inputs = layer.outputs = one_in(2) ? 16 * between(1, 3) : between(17, 70);
    set_window(test, type, layer);
}

/* Neighbouring pixels can share their taps, and rows may be of odd width. */
static void make_sliding_depthwise(tuned_case *test, snug_type type) {
    window_case layer = {.same = !one_in(4), .depthwise = true, .batches = 1, .groups = 1};
    int32_t width = one_in(2) ? 3 : 5, outputs = between(2, 11);
    layer.y = random_axis(layer.same, one_in(4) ? between(1, 5) : width, 1);
    layer.x = (tuned_axis){layer.same ? outputs : outputs + width - 1, width, 1, 1, outputs};
    layer.group_inputs = layer.outputs = between(4, 13);
    set_window(test, type, layer);
}

/* Long rows of windows that are read where they lie, with room to widen them or without. */
static void make_long_rows(tuned_case *test, snug_type type) {
    window_case layer = {.same = !one_in(4), .batches = 1, .groups = 1, .group_inputs = 4 * between(1, 5)};
    int32_t outputs = between(4, 9), stride = between(1, 2);
    layer.y = random_axis(layer.same, between(1, 4), between(1, 2));
    layer.x = (tuned_axis){(outputs - 1) * stride + (layer.same ? 1 : 3), 3, stride, 1, outputs};
    layer.outputs = between(4, 13);
    set_window(test, type, layer);
}

#ifdef __ARM_FEATURE_MVE
#define make_rounding_floats make_inexact_floats
#else
/* The DSP kernels sum in the portable order, so they must round alike too. */
static void make_rounding_floats(tuned_case *test, snug_type type) {
    make_inexact_floats(test, type);
    tuned.inexact = false;
}
#endif

static int count_float_disagreements(const char *name, case_maker *make, int count) {
    make_shapes = make;
    return count_disagreements(name, make_floats, SNUG_FLOAT32, count) +
           count_disagreements(name, make_rounding_floats, SNUG_FLOAT32, count / 2);
}

/* One vector and several take different loops. */
static void check_that_nan_passes_an_activation(void) {
    enum { RELU = 1 };
    snug_test test = {.op = &snug_op_fully_connected,
                      .options = SNUG_OPTIONS(snug_test_option(0, RELU)),
                      .inputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(5, 1), NAN, -1, 2, 1, NAN),
                                             snug_test_constant(SNUG_TENSOR(float, SNUG_SHAPE(1, 1), 3))),
                      .outputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(5, 1), NAN, 0, 6, 3, NAN))};
    expect_equal("several vectors pass", snug_test_passes(&test, tuned.memory, TUNED_MEMORY, NULL), true);
    test.inputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(1, 1), 3),
                               snug_test_constant(SNUG_TENSOR(float, SNUG_SHAPE(3, 1), NAN, -1, 2)));
    test.outputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(1, 3), NAN, 0, 6));
    expect_equal("one vector passes", snug_test_passes(&test, tuned.memory, TUNED_MEMORY, NULL), true);
}

int main(void) {
    check_that_nan_passes_an_activation();
    int failures = count_disagreements("grouped", make_grouped, SNUG_INT8, 24);
    failures += count_disagreements("signal", make_signal, SNUG_INT8, 40);
    failures += count_disagreements("signal", make_signal, SNUG_INT16, 12);
    failures += count_disagreements("wide depthwise", make_wide_depthwise, SNUG_INT8, 50);
    failures += count_disagreements("wide depthwise", make_wide_depthwise, SNUG_INT16, 16);
    failures += count_disagreements("sliding depthwise", make_sliding_depthwise, SNUG_INT8, 30);
    failures += count_disagreements("long rows", make_long_rows, SNUG_INT8, 20);
    failures += count_disagreements("long rows", make_long_rows, SNUG_INT16, 8);
    failures += count_float_disagreements("convolution", make_conv, 16);
    failures += count_float_disagreements("pointwise", make_pointwise, 10);
    failures += count_float_disagreements("depthwise", make_depthwise, 12);
    failures += count_float_disagreements("dense", make_dense, 16);
    failures += count_float_disagreements("grouped", make_grouped, 6);
    failures += count_float_disagreements("signal", make_signal, 10);
    return failures != 0;
}
