/* The AVX2 kernels give the portable kernels' bytes, on random shapes. Without AVX2 there is nothing to compare. */
#define TUNED_ROOM 16
#include "board/tuned_extremes.h"
#include "board/tuned_floats.h"
#include "board/tuned_lstm.h"
#include "board/tuned_overrides.h"
#include "board/tuned_panels.h"
#include "support/kit.h"
#include <math.h>

/* Images of several bands, and groups. */
static void make_large(tuned_case *test, snug_type type) {
    bool depthwise = one_in(2);
    int32_t groups = depthwise   ? random_channels()
                     : one_in(2) ? 1
                                 : between(2, 3),
            depth = depthwise ? 1 : between(1, 12);
    int32_t outputs = groups * (depthwise ? between(1, 2) : between(1, 18));
    int32_t height = between(20, 40), width = 4 * between(5, 10), filter = between(1, 3), stride = between(1, 2);
    test->op = depthwise ? &snug_op_depthwise_conv_2d : &snug_op_conv_2d;
    add_option(test, PADDING_SAME);
    add_option(test, stride);
    add_option(test, stride);
    test->inputs[0] = random_activation(type, SNUG_SHAPE(1, height, width, groups * depth), 0.03125f);
    add_weights(test, depthwise ? SNUG_SHAPE(1, filter, filter, outputs) : SNUG_SHAPE(outputs, filter, filter, depth),
                depthwise ? 3 : 0, SNUG_SHAPE(1, (height + stride - 1) / stride, width / stride, outputs));
}

static void require_avx2(void) {
    if (snug_native_target().backend != SNUG_X86_AVX2) skip();
}

static void assert_agrees(const char *name, case_maker *make, int count) {
    require_avx2();
    make_shapes = make;
    assert_int_equal(count_disagreements(name, make, SNUG_INT8, count), 0);
    assert_int_equal(count_disagreements(name, make_floats, SNUG_FLOAT32, count / 3), 0);
    assert_int_equal(count_disagreements(name, make_inexact_floats, SNUG_FLOAT32, count / 3), 0);
}

static void convolutions_agree(void **state) {
    (void)state;
    assert_agrees("convolution", make_conv, 90);
    assert_agrees("pointwise", make_pointwise, 60);
    assert_agrees("depthwise", make_depthwise, 120);
    assert_agrees("large", make_large, 12);
}

static void dense_layers_agree(void **state) {
    (void)state;
    assert_agrees("dense", make_dense, 90);
}

static void panels_agree(void **state) {
    (void)state;
    require_avx2();
    assert_int_equal(count_panel_failures(16), 0);
}

static void lstms_agree(void **state) {
    (void)state;
    require_avx2();
    assert_int_equal(count_lstm_failures(SNUG_INT8, 40), 0);
}

static void overrides_agree(void **state) {
    (void)state;
    assert_agrees("pool", make_pool, 90);
    assert_agrees("arithmetic", make_arithmetic, 150);
    assert_int_equal(count_disagreements("mean", make_mean, SNUG_INT8, 90), 0);
    assert_int_equal(count_disagreements("softmax", make_softmax, SNUG_INT8, 40), 0);
}

/* The portable kernels, which give the reference, meet the sanitizers here too. */
static void extreme_layers_agree(void **state) {
    (void)state;
    assert_int_equal(count_extreme_failures(TUNED_SCALE * 60), 0);
    make_shapes = make_extreme_layer;
    assert_int_equal(count_failures("extreme layer", make_floats, SNUG_FLOAT32, TUNED_SCALE * 60, agrees_at_extremes),
                     0);
}

/* Staged with its padding, this image of 1 KB would pass the limit on scratch. */
static void a_widely_dilated_filter_needs_no_band(void **state) {
    (void)state;
    enum { ROWS = 36, CHANNELS = 32 };
    static const int8_t zeros[ROWS * CHANNELS];
    snug_test_tensor image =
        snug_test_scaled(snug_test_stored(SNUG_INT8, SNUG_SHAPE(1, ROWS, 1, CHANNELS), zeros), 1, 0);
    snug_test_tensor filter = snug_test_constant(image);
    filter.shape = SNUG_SHAPE(1, 4, 2, CHANNELS);
    assert_passes(&(snug_test){.op = &snug_op_depthwise_conv_2d,
                               .options = SNUG_OPTIONS(snug_test_option(1, 1), snug_test_option(2, 1),
                                                       snug_test_option(5, 65534), snug_test_option(6, 2)),
                               .inputs = SNUG_TENSORS(image, filter),
                               .outputs = SNUG_TENSORS(image)});
}

/* -128 times 127 in every lane is the nearest that pairs of byte products come to saturating. */
static void extreme_bytes_do_not_saturate(void **state) {
    (void)state;
    enum { DEPTH = 64, UNITS = 8 };
    int8_t input[DEPTH], weights[UNITS * DEPTH], expected[UNITS];
    memset(input, INT8_MIN, sizeof input);
    for (int32_t weight = INT8_MIN; weight <= INT8_MAX; weight += weight < -INT8_MAX ? 1 : 2 * INT8_MAX) {
        memset(weights, weight, sizeof weights);
        memset(expected, weight == INT8_MIN ? 126 : weight < 0 ? 125 : -127, sizeof expected);
        assert_passes(&(snug_test){
            .op = &snug_op_fully_connected,
            .inputs = SNUG_TENSORS(snug_test_scaled(snug_test_stored(SNUG_INT8, SNUG_SHAPE(1, DEPTH), input), 1, 0),
                                   snug_test_constant(snug_test_scaled(
                                       snug_test_stored(SNUG_INT8, SNUG_SHAPE(UNITS, DEPTH), weights), 1, 0))),
            .outputs = SNUG_TENSORS(snug_test_scaled(snug_test_stored(SNUG_INT8, SNUG_SHAPE(1, UNITS), expected),
                                                     128 * DEPTH, weight < 0 ? -2 : 0))});
    }
}

static void nan_passes_through_an_activation(void **state) {
    (void)state;
    enum { RELU = 1 };
    snug_test test = {.op = &snug_op_fully_connected,
                      .options = SNUG_OPTIONS(snug_test_option(0, RELU)),
                      .inputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(3, 1), NAN, -1, 2),
                                             snug_test_constant(SNUG_TENSOR(float, SNUG_SHAPE(1, 1), 3))),
                      .outputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(3, 1), NAN, 0, 6))};
    assert_passes(&test);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(convolutions_agree),
                                       cmocka_unit_test(dense_layers_agree),
                                       cmocka_unit_test(panels_agree),
                                       cmocka_unit_test(lstms_agree),
                                       cmocka_unit_test(overrides_agree),
                                       cmocka_unit_test(extreme_layers_agree),
                                       cmocka_unit_test(a_widely_dilated_filter_needs_no_band),
                                       cmocka_unit_test(extreme_bytes_do_not_saturate),
                                       cmocka_unit_test(nan_passes_through_an_activation)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
