/* The Helium kernels give the portable kernels' bytes where tuned_layers_test and tuned_twins_test do not reach: over
 * several blocks of channels, with rows longer than scratch, at the values that fill 16-bit sums, and for the operators
 * that only Helium has overrides of. */
#include "tuned.h"

/* Half the time, makes every value one of the two extremes. */
static void perhaps_saturate(const snug_test_tensor *tensor, int8_t least) {
    int8_t *values = (void *)tensor->stored;
    uint32_t high_odds = (uint32_t)between(0, 8);
    bool saturate = one_in(2);
    for (size_t i = 0; i < snug_test_bytes(tensor); i++) {
        if (saturate) values[i] = random_bits(&tuned.seed) % 8 < high_odds ? INT8_MAX : least;
        if (values[i] < least) values[i] = least;
    }
}

static void set_large_layer(tuned_case *test, snug_type type, snug_test_shape input, snug_test_shape filter,
                            int32_t axis, snug_test_shape output) {
    int32_t channels = filter.dims[axis];
    test->inputs[0] = random_activation(type, input, random_real(&tuned.seed, 0.02f, 0.04f));
    test->inputs[1] = snug_test_constant(random_activation(SNUG_INT8, filter, 1));
    test->inputs[1].zero_point = 0;
    perhaps_saturate(&test->inputs[0], INT8_MIN);
    perhaps_saturate(&test->inputs[1], -INT8_MAX);
    float *scales = case_bytes((size_t)channels * sizeof *scales);
    random_reals(&tuned.seed, scales, (size_t)channels, 0.0001f, 0.001f);
    test->inputs[1].channel_scales = scales;
    test->inputs[1].channel_axis = axis;
    int32_t *biases = case_bytes((size_t)channels * sizeof *biases);
    for (int32_t channel = 0; channel < channels; channel++) biases[channel] >>= 16;
    test->inputs[2] = snug_test_constant(snug_test_stored(SNUG_INT32, SNUG_SHAPE(channels), biases));
    test->input_count = one_in(3) ? 2 : 3;
    test->output = random_activation(type, output, random_real(&tuned.seed, 0.02f, 0.04f));
}

/* With `same` padding, and either many channels or a long row. */
static void make_large_window(tuned_case *test, snug_type type) {
    bool depthwise = one_in(2), long_row = one_in(2);
    int32_t stride = between(1, 2), height = between(1, 3), width = long_row ? between(40, 130) : between(1, 3);
    int32_t inputs = long_row ? between(1, 10) : between(20, depthwise ? 200 : 40);
    int32_t outputs = depthwise ? inputs * between(1, 2) : long_row ? between(1, 8) : between(65, 140);
    int32_t rows = between(1, long_row && inputs < 3 ? 24 : 3), columns = between(1, 3);
    test->op = depthwise ? &snug_op_depthwise_conv_2d : &snug_op_conv_2d;
    add_option(test, 0);
    add_option(test, stride);
    add_option(test, stride);
    if (depthwise) add_option(test, outputs / inputs);
    add_option(test, between(0, 1));
    set_large_layer(test, type, SNUG_SHAPE(1, height, width, inputs),
                    depthwise ? SNUG_SHAPE(1, rows, columns, outputs) : SNUG_SHAPE(outputs, rows, columns, inputs),
                    depthwise ? 3 : 0,
                    SNUG_SHAPE(1, (height + stride - 1) / stride, (width + stride - 1) / stride, outputs));
}

/* No true sum overflows, but a bias with the input's zero point folded in does. */
static void make_brimming_depthwise(tuned_case *test, snug_type type) {
    int32_t channels = between(2, 20), sign = one_in(2) ? 1 : -1;
    test->op = &snug_op_depthwise_conv_2d;
    for (int i = 0; i < 4; i++) add_option(test, 1);
    set_large_layer(test, type, SNUG_SHAPE(1, 1, 2, channels), SNUG_SHAPE(1, 1, 1, channels), 3,
                    SNUG_SHAPE(1, 1, 2, channels));
    test->input_count = 3;
    test->inputs[0].zero_point = INT8_MIN;
    memset((void *)test->inputs[0].stored, INT8_MIN, 2 * (size_t)channels);
    for (int32_t channel = 0; channel < channels; channel++)
        ((int32_t *)test->inputs[2].stored)[channel] = sign * INT32_MAX;
}

static void make_large_dense(tuned_case *test, snug_type type) {
    int32_t rows = between(1, 6), columns = between(1, 150), units = between(1, rows * columns > 300 ? 50 : 160);
    test->op = &snug_op_fully_connected;
    add_option(test, between(0, 1));
    set_large_layer(test, type, SNUG_SHAPE(1, rows, 1, columns), SNUG_SHAPE(units, rows * columns), 0,
                    SNUG_SHAPE(1, units));
}

static void make_global_total(tuned_case *test, snug_type type) {
    static const int32_t axes[] = {1, 2};
    int32_t channels = between(1, 40);
    test->op = one_in(4) ? &snug_op_sum : &snug_op_mean;
    test->inputs[0] = random_activation(type, SNUG_SHAPE(1, between(1, 9), between(1, 9), channels), 0.03f);
    test->inputs[1] = snug_test_constant(snug_test_stored(SNUG_INT32, SNUG_SHAPE(2), axes));
    test->input_count = 2;
    test->output = random_activation(type, SNUG_SHAPE(1, channels), random_real(&tuned.seed, 0.001f, 0.1f));
}

static void make_global_pool(tuned_case *test, snug_type type) {
    int32_t width = one_in(4) ? between(250, 260) : between(1, 9), height = between(1, 16),
            channels = between(1, 3) * 4;
    test->op = one_in(3) ? &snug_op_max_pool_2d : &snug_op_average_pool_2d;
    const int32_t options[] = {1, 1, 2, width, height - (height > 1 && one_in(3))};
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) add_option(test, options[i]);
    test->inputs[0] = random_activation(type, SNUG_SHAPE(1, height, width, channels), 0.03f);
    perhaps_saturate(&test->inputs[0], INT8_MIN);
    test->input_count = 1;
    test->output = random_activation(type, SNUG_SHAPE(1, 1, 1, channels), 0.03f);
    test->output.zero_point = test->inputs[0].zero_point;
}

static void make_pair(tuned_case *test, snug_type type) {
    static const snug_operator *const operators[] = {&snug_op_add, &snug_op_sub, &snug_op_mul, &snug_op_maximum,
                                                     &snug_op_minimum};
    int32_t channels = between(1, 30);
    test->op = operators[between(0, 4)];
    test->input_count = 2;
    test->inputs[0] = random_activation(type, SNUG_SHAPE(1, 3, 2, channels), random_real(&tuned.seed, 1e-4f, 2e-4f));
    test->inputs[1] = random_activation(type, SNUG_SHAPE(1, 3, 2, one_in(4) ? 1 : channels), 1.5e-4f);
    test->output = random_activation(type, test->inputs[0].shape, random_real(&tuned.seed, 1e-4f, 1e-3f));
}

/* Between bytes of either sign. */
static void make_requantization(tuned_case *test, snug_type type) {
    snug_test_shape shape = SNUG_SHAPE(1, between(1, 4), between(1, 4), between(1, 30));
    test->op = &snug_op_quantize;
    test->input_count = 1;
    test->inputs[0] = random_activation(type, shape, 0.03125f);
    test->output = random_activation(type == SNUG_INT8 && one_in(2) ? SNUG_UINT8 : SNUG_INT8, shape,
                                     one_in(3) ? 0.125f : random_real(&tuned.seed, 0.005f, 0.1f));
}

int main(void) {
    int failures = count_disagreements("window", make_large_window, SNUG_INT8, 60);
    failures += count_disagreements("window", make_large_window, SNUG_INT16, 12);
    failures += count_disagreements("brimming depthwise", make_brimming_depthwise, SNUG_INT8, 4);
    failures += count_disagreements("dense", make_large_dense, SNUG_INT8, 30);
    failures += count_disagreements("dense", make_large_dense, SNUG_INT16, 10);
    failures += count_disagreements("total", make_global_total, SNUG_INT8, 40);
    failures += count_disagreements("pool", make_global_pool, SNUG_INT8, 40);
    failures += count_disagreements("arithmetic", make_pair, SNUG_INT16, 60);
    failures += count_disagreements("arithmetic", make_pair, SNUG_INT8, 40);
    failures += count_disagreements("requantization", make_requantization, SNUG_INT8, 20);
    failures += count_disagreements("requantization", make_requantization, SNUG_UINT8, 10);
    return failures != 0;
}
