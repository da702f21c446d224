/* Random convolutions and dense layers, for count_disagreements. */
#ifndef SNUG_TESTS_BOARD_TUNED_LAYERS_H
#define SNUG_TESTS_BOARD_TUNED_LAYERS_H

#include "tuned.h"

enum { PADDING_SAME, PADDING_VALID };

static inline int32_t random_channels(void) { return one_in(3) ? 4 * between(1, 8) : between(1, one_in(2) ? 5 : 21); }

static inline uint32_t mostly_ones(void) {
    uint32_t bits = random_bits(&tuned.seed);
    return bits | random_bits(&tuned.seed);
}

/* Some filters and some inputs have only zeros for weights, and a few layers use the weight -128. */
static inline snug_test_tensor random_filter(snug_test_shape shape, int32_t axis) {
    snug_test_tensor filter = {.type = SNUG_INT8, .shape = shape, .kind = SNUG_TEST_CONSTANT};
    size_t count = snug_test_bytes(&filter), last = (size_t)shape.dims[shape.rank - 1];
    int8_t *weights = case_bytes(count);
    bool symmetric = !one_in(4);
    uint32_t dead_filters = one_in(3) ? mostly_ones() : 0;
    uint32_t dead_inputs = dead_filters && one_in(2) ? mostly_ones() : 0;
    for (size_t i = 0; i < count; i++) {
        size_t channel = axis ? i % last : i * (size_t)shape.dims[0] / count;
        if (weights[i] < INT8_MIN + 8) weights[i] = symmetric ? -INT8_MAX : INT8_MIN;
        if ((dead_filters >> channel % 32 | dead_inputs >> i % last % 32) & 1) weights[i] = 0;
    }
    filter.stored = weights;
    return filter;
}

/* Scales mostly spread the outputs over their range. Some are powers of two, which make ties in rounding. */
static inline void add_weights(tuned_case *test, snug_test_shape shape, int32_t axis, snug_test_shape output) {
    snug_type type = test->inputs[0].type;
    int32_t channels = shape.dims[axis];
    snug_test_tensor filter = random_filter(shape, axis);
    float *scales = case_bytes((size_t)channels * sizeof *scales);
    int32_t least_shift = one_in(8) ? 0 : one_in(4) ? 2 : 7;
    for (int32_t channel = 0; channel < channels; channel++)
        scales[channel] = (one_in(2) ? 1 : random_real(&tuned.seed, 1, 2)) / (float)(1 << between(least_shift, 11)) *
                          (one_in(40) ? 1e-8f : 1);
    filter.scale = scales[0];
    if (!one_in(4)) filter.channel_scales = scales, filter.channel_axis = axis;
    test->inputs[1] = filter;
    test->output = random_activation(type, output, test->inputs[0].scale);
    test->input_count = one_in(6) ? 2 : 3;

    bool wide = type == SNUG_INT16 && !one_in(3);
    int32_t *bias = case_bytes((size_t)channels * sizeof(int64_t));
    for (int32_t channel = 0; channel < channels; channel++) {
        int32_t value = between(-5000, 5000) * (one_in(20) ? 200000 : 1);
        bias[wide ? 2 * channel : channel] = value;
        if (wide) bias[2 * channel + 1] = value >> 31;
    }
    test->inputs[2] = snug_test_constant(snug_test_stored(wide ? SNUG_INT64 : SNUG_INT32, SNUG_SHAPE(channels), bias));
}

static inline void make_windowed(tuned_case *test, snug_type type, bool depthwise, bool pointwise) {
    bool same = one_in(2), square = one_in(3);
    int32_t batches = one_in(6) ? 2 : 1, inputs = pointwise && one_in(4) ? between(30, 90) : random_channels();
    tuned_axis y = random_axis(same, pointwise ? 1 : square ? 3 : between(1, 4), one_in(5) ? 2 : 1);
    tuned_axis x = random_axis(same, pointwise ? 1 : square ? 3 : between(1, 5), one_in(5) ? between(2, 3) : 1);
    if (pointwise && !one_in(5)) y = (tuned_axis){y.size, 1, 1, 1, y.size}, x = (tuned_axis){x.size, 1, 1, 1, x.size};
    int32_t multiplier = one_in(3) || inputs == 1 ? between(1, inputs < 4 ? 9 : 3) : 1;
    int32_t outputs = depthwise ? inputs * multiplier : random_channels();
    test->op = depthwise ? &snug_op_depthwise_conv_2d : &snug_op_conv_2d;
    add_option(test, same ? PADDING_SAME : PADDING_VALID);
    add_option(test, x.stride);
    add_option(test, y.stride);
    if (depthwise) add_option(test, multiplier);
    add_option(test, between(0, 3));
    add_option(test, x.dilation);
    add_option(test, y.dilation);
    test->inputs[0] = random_activation(type, SNUG_SHAPE(batches, y.size, x.size, inputs), 0.03125f);
    add_weights(
        test, depthwise ? SNUG_SHAPE(1, y.filter, x.filter, outputs) : SNUG_SHAPE(outputs, y.filter, x.filter, inputs),
        depthwise ? 3 : 0, SNUG_SHAPE(batches, y.out, x.out, outputs));
}

static inline void make_conv(tuned_case *test, snug_type type) { make_windowed(test, type, false, false); }
static inline void make_pointwise(tuned_case *test, snug_type type) { make_windowed(test, type, false, true); }
static inline void make_depthwise(tuned_case *test, snug_type type) { make_windowed(test, type, true, false); }

/* An image as input is one vector, which the layer accumulates row by row. */
static inline void make_dense(tuned_case *test, snug_type type) {
    bool image = one_in(3);
    int32_t rows = between(1, 7), columns = between(1, 5), units = random_channels();
    int32_t channels = one_in(2) ? random_channels() : between(1, image ? 40 : 1100);
    int32_t batches = image || one_in(2) ? 1 : rows, depth = image ? rows * columns * channels : channels;
    test->op = &snug_op_fully_connected;
    add_option(test, between(0, 3));
    test->inputs[0] =
        random_activation(type, image ? SNUG_SHAPE(1, rows, columns, channels) : SNUG_SHAPE(batches, depth), 0.03125f);
    add_weights(test, SNUG_SHAPE(units, depth), 0, SNUG_SHAPE(batches, units));
}

#endif
