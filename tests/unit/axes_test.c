/* Operators that work along axes: reductions, running sums and normalizations. */
#include "support/kit.h"
#include "support/shapes.h"

#include "kernels/transcendental.h"
#include <math.h>

#define AXES(...) snug_test_constant(LIST(int32_t, __VA_ARGS__))
#define ALONG(name, input, axes, output) \
    (&(snug_test){.op = &snug_op_##name, .inputs = SNUG_TENSORS(input, axes), .outputs = SNUG_TENSORS(output)})

static void every_set_of_axes_reduces_the_right_elements(void **state) {
    (void)state;
    uint64_t seed = 1;
    float values[RANDOM_SHAPE_ELEMENTS], means[RANDOM_SHAPE_ELEMENTS], sums[RANDOM_SHAPE_ELEMENTS],
        maxima[RANDOM_SHAPE_ELEMENTS];
    for (int32_t i = 0; i < RANDOM_SHAPE_ELEMENTS; i++) values[i] = (float)random_between(&seed, -100, 100);
    for (int round = 0; round < 60; round++) {
        snug_test_shape shape = random_shape(&seed), reduced = shape;
        int32_t axes[RANDOM_SHAPE_RANK], axis_count = random_between(&seed, 0, shape.rank);
        for (int32_t i = 0; i < axis_count; i++) {
            axes[i] = random_between(&seed, -shape.rank, shape.rank - 1);
            reduced.dims[(axes[i] + shape.rank) % shape.rank] = 1;
        }
        int32_t outputs = shape_elements(&reduced), each = shape_elements(&shape) / outputs;
        for (int32_t i = 0; i < outputs; i++) {
            sums[i] = 0;
            maxima[i] = -INFINITY;
        }
        for (int32_t i = 0; i < outputs * each; i++) {
            int32_t at = position_in_part(&shape, &reduced, i);
            sums[at] += values[i];
            means[at] = sums[at] / (float)each;
            maxima[at] = fmaxf(maxima[at], values[i]);
        }
        snug_test_tensor list = snug_test_constant(snug_test_stored(SNUG_INT32, SNUG_SHAPE(axis_count), axes));
        snug_test_tensor bytes = snug_test_quantized(SNUG_INT8, shape, values, 1, -9);
        snug_test *tests[] = {
            ALONG(mean, snug_test_float(shape, values), list, snug_test_float(reduced, means)),
            ALONG(mean, bytes, list, snug_test_within(snug_test_quantized(SNUG_INT8, reduced, means, 0.9f, 4), 1)),
            ALONG(sum, snug_test_quantized(SNUG_INT16, shape, values, 1, 0), list,
                  snug_test_quantized(SNUG_INT16, reduced, sums, 1, 0)),
            ALONG(reduce_max, bytes, list, snug_test_quantized(SNUG_INT8, reduced, maxima, 1, -9))};
        for (size_t t = 0; t < sizeof tests / sizeof(snug_test *); t++) {
            tests[t]->options = SNUG_OPTIONS(snug_test_option(0, true));
            assert_passes(tests[t]);
        }
    }
}

static void reduced_axes_are_dropped_unless_kept(void **state) {
    (void)state;
    snug_test_tensor input = SNUG_TENSOR(int32_t, SNUG_SHAPE(1, 3, 1, 2), 1, -2, 3, 4, -5, 6);
    assert_passes(ALONG(reduce_prod, input, AXES(1, 2), SNUG_TENSOR(int32_t, SNUG_SHAPE(1, 2), -15, -48)));
    assert_passes(ALONG(reduce_min, input, AXES(-1), SNUG_TENSOR(int32_t, SNUG_SHAPE(1, 3, 1), -2, 3, -5)));
    assert_passes(ALONG(reduce_max, input, AXES(0, 1, 2, 3), SNUG_TENSOR(int32_t, SNUG_SCALAR, 6)));
    snug_test_tensor repeated = snug_test_constant(snug_test_stored(SNUG_INT32, SNUG_SHAPE(40), NULL));
    assert_passes(ALONG(sum, LIST(int32_t, 1, 2), repeated, SNUG_TENSOR(int32_t, SNUG_SCALAR, 3)));
    snug_test_tensor bytes = snug_test_scaled(SNUG_TENSOR(uint8_t, SNUG_SHAPE(2, 2), 10, 200, 30, 250), 1, 100);
    assert_passes(ALONG(mean, bytes, AXES(0), snug_test_scaled(LIST(uint8_t, 20, 225), 1, 100)));
    assert_passes(ALONG(reduce_min, bytes, AXES(0), snug_test_scaled(LIST(uint8_t, 10, 200), 1, 100)));
}

static void reducing_nothing_gives_the_identity(void **state) {
    (void)state;
    snug_test_tensor reals = snug_test_float(SNUG_SHAPE(0, 2), NULL), flags = snug_test_bool(SNUG_SHAPE(0, 2), NULL);
    assert_passes(ALONG(mean, reals, AXES(0), LIST(float, 0, 0)));
    assert_passes(ALONG(reduce_prod, reals, AXES(0), LIST(float, 1, 1)));
    assert_passes(ALONG(mean, snug_test_stored(SNUG_INT64, SNUG_SHAPE(0, 2), NULL), AXES(0), LIST(int64_t, 0, 0)));
    assert_passes(ALONG(reduce_prod, snug_test_quantized(SNUG_INT8, SNUG_SHAPE(0, 2), NULL, 3, 0), AXES(0),
                        snug_test_scaled(LIST(int8_t, 9, 9), 0.25f, 5)));
    assert_passes(ALONG(reduce_all, flags, AXES(0), LIST(bool, true, true)));
    assert_passes(ALONG(reduce_any, flags, AXES(0), LIST(bool, false, false)));
    assert_passes(ALONG(sum, reals, AXES(1), snug_test_float(SNUG_SHAPE(0), NULL)));
    assert_passes(ALONG(arg_max, reals, AXES(0), LIST(int32_t, 0, 0)));
    assert_passes(ALONG(cumsum, reals, AXES(0), reals));
}

static void the_first_extreme_wins(void **state) {
    (void)state;
    snug_test_tensor input = SNUG_TENSOR(uint8_t, SNUG_SHAPE(2, 3), 7, 200, 200, 7, 3, 3);
    assert_passes(ALONG(arg_max, input, AXES(1), LIST(int64_t, 1, 0)));
    assert_passes(ALONG(arg_min, input, AXES(-1), LIST(int32_t, 0, 1)));
    assert_passes(ALONG(arg_min, input, AXES(0), LIST(int64_t, 0, 1, 1)));
}

static void running_sums_go_either_way(void **state) {
    (void)state;
    const float expected[2][2][6] = {{{1, 2, 4, 6, 9, 12}, {9, 12, 8, 10, 5, 6}},
                                     {{0, 0, 1, 2, 4, 6}, {8, 10, 5, 6, 0, 0}}};
    snug_test_shape shape = SNUG_SHAPE(1, 3, 2);
    for (int exclusive = 0; exclusive < 2; exclusive++) {
        for (int reverse = 0; reverse < 2; reverse++) {
            snug_test *test =
                ALONG(cumsum, snug_test_quantized(SNUG_INT8, shape, SNUG_REALS(1, 2, 3, 4, 5, 6), 0.5f, -20), AXES(1),
                      snug_test_quantized(SNUG_INT8, shape, expected[exclusive][reverse], 0.25f, 7));
            test->options = SNUG_OPTIONS(snug_test_option(0, exclusive), snug_test_option(1, reverse));
            assert_passes(test);
        }
    }
}

static void long_int8_sums_do_not_overflow(void **state) {
    (void)state;
    enum { COUNT = 40 };
    float ones[COUNT], totals[COUNT];
    snug_test_tensor addends[COUNT];
    for (int i = 0; i < COUNT; i++) {
        ones[i] = 1;
        totals[i] = (float)(i + 1);
        addends[i] = snug_test_quantized(SNUG_INT8, SNUG_SHAPE(1), ones, 1.0f / 255, -128);
    }
    assert_passes(ALONG(cumsum, snug_test_quantized(SNUG_INT8, SNUG_SHAPE(COUNT), ones, 1.0f / 255, -128), AXES(0),
                        snug_test_quantized(SNUG_INT8, SNUG_SHAPE(COUNT), totals, 0.5f, 0)));
    assert_passes(&(snug_test){.op = &snug_op_add_n,
                               .inputs = {addends, COUNT},
                               .outputs = SNUG_TENSORS(snug_test_scaled(LIST(int8_t, 2 * COUNT), 0.5f, 0))});
}

static void check_vectors(const snug_operator *op, snug_test_tensor input, snug_test_tensor output, float tolerance) {
    assert_passes(&(snug_test){.op = op,
                               .options = {(snug_test_field[]){snug_test_float_option(0, 1)}, op == &snug_op_softmax},
                               .inputs = SNUG_TENSORS(input),
                               .outputs = SNUG_TENSORS(snug_test_within(output, tolerance))});
}

static void normalizations_follow_their_definitions(void **state) {
    (void)state;
    enum { DEPTH = 7, COUNT = 6 * DEPTH };
    snug_test_shape shape = SNUG_SHAPE(1, 3, 2, DEPTH);
    uint64_t seed = 3;
    float x[COUNT], shares[COUNT], logs[COUNT], units[COUNT];
    for (int first = 0; first < COUNT; first += DEPTH) {
        double sum = 0, squares = 0;
        for (int i = first; i < first + DEPTH; i++) {
            x[i] = (float)random_between(&seed, -100, 100) / 32;
            sum += exp((double)x[i]);
            squares += x[i] * x[i];
        }
        for (int i = first; i < first + DEPTH; i++) {
            shares[i] = (float)(exp((double)x[i]) / sum);
            logs[i] = (float)(x[i] - log(sum));
            units[i] = (float)(x[i] / sqrt(squares));
        }
    }
    check_vectors(&snug_op_softmax, snug_test_float(shape, x), snug_test_float(shape, shares), 0);
    check_vectors(&snug_op_log_softmax, snug_test_float(shape, x), snug_test_float(shape, logs), 0);
    check_vectors(&snug_op_l2_normalization, snug_test_float(shape, x), snug_test_float(shape, units), 0);
    check_vectors(&snug_op_softmax, snug_test_quantized(SNUG_INT16, shape, x, 0x1p-12f, 0),
                  snug_test_quantized(SNUG_INT16, shape, shares, 0x1p-15f, 0), 4);
    check_vectors(&snug_op_softmax, snug_test_quantized(SNUG_INT8, shape, x, 0x1p-5f, 0),
                  snug_test_quantized(SNUG_INT16, shape, shares, 0x1p-16f, INT16_MIN), 1);
    for (int32_t lowest = INT8_MIN; lowest <= 0; lowest += 128) {
        snug_type type = lowest ? SNUG_INT8 : SNUG_UINT8;
        snug_test_tensor input = snug_test_quantized(type, shape, x, 0x1p-5f, lowest + 120);
        check_vectors(&snug_op_softmax, input, snug_test_quantized(type, shape, shares, 0x1p-8f, lowest), 1);
        check_vectors(&snug_op_log_softmax, input, snug_test_quantized(type, shape, logs, 0x1p-4f, lowest + 255), 1);
        check_vectors(&snug_op_l2_normalization, input, snug_test_quantized(type, shape, units, 0x1p-7f, lowest + 128),
                      1);
    }
}

static void softmax_survives_extreme_scales_and_depths(void **state) {
    (void)state;
    snug_test_tensor input = LIST(int8_t, -128, 126, 127, 0);
    check_vectors(&snug_op_softmax, snug_test_scaled(input, 1e30f, 0),
                  snug_test_scaled(LIST(int8_t, -128, -128, 127, -128), 0x1p-8f, -128), 0);
    check_vectors(&snug_op_softmax, snug_test_scaled(input, 1e-30f, 0),
                  snug_test_scaled(LIST(int8_t, -64, -64, -64, -64), 0x1p-8f, -128), 0);
    static const float zeros[9000];
    check_vectors(&snug_op_softmax, snug_test_quantized(SNUG_INT8, SNUG_SHAPE(9000), zeros, 1, 0),
                  snug_test_quantized(SNUG_INT8, SNUG_SHAPE(9000), zeros, 0x1p-8f, -128), 0);
}

static void fixed_point_functions_are_close_over_their_whole_domains(void **state) {
    (void)state;
    uint64_t seed = 4;
    for (int round = 0; round < 100000; round++) {
        int32_t bits = round % 31, x = round < 62 ? (1 << bits) - 1 + (round < 31 ? 1 : 1 << bits)
                                                  : random_between(&seed, 1, INT32_MAX >> bits);
        assert_true(fabs(ldexp(snug_exp_negative((uint32_t)x, 26), -31) - exp(ldexp(-x, -26))) < 1e-6);
        assert_true(fabs(ldexp(snug_reciprocal((uint32_t)x), -31 - ilogb(x)) * x - 1) < 1e-7);
        snug_multiplier root = snug_inverse_root(x);
        assert_true(fabs(ldexp(root.mantissa, root.shift - 31) * sqrt(x) - 1) < 1e-4);
        if (x >= 1 << 19) assert_true(fabs(ldexp(snug_logarithm(x), -26) - log(ldexp(x, -19))) < 1e-6);
    }
}

static void bad_nodes_are_refused(void **state) {
    (void)state;
    snug_test_tensor input = LIST(float, 1, 2), scalar = SNUG_TENSOR(float, SNUG_SCALAR, 3);
    snug_test_tensor bytes = snug_test_scaled(LIST(int8_t, 1, 2), 1, 0), rescaled = snug_test_scaled(bytes, 2, 0);
    assert_refused(ALONG(sum, input, AXES(1), scalar), SNUG_ERROR_MALFORMED, "axis");
    assert_refused(ALONG(sum, input, LIST(int32_t, 0), LIST(float, 1, 2, 3)), SNUG_ERROR_DYNAMIC_SHAPE, NULL);
    assert_refused(ALONG(add_n, bytes, rescaled, bytes), SNUG_ERROR_UNSUPPORTED, "input 1");
    assert_refused(ALONG(add_n, input, scalar, input), SNUG_ERROR_MALFORMED, "shape");
    snug_test softmax = {.op = &snug_op_softmax, .inputs = SNUG_TENSORS(scalar), .outputs = SNUG_TENSORS(scalar)};
    assert_refused(&softmax, SNUG_ERROR_MALFORMED, "scalar");
    softmax.inputs = softmax.outputs = SNUG_TENSORS(bytes);
    assert_refused(&softmax, SNUG_ERROR_UNSUPPORTED, "1/256");
}

static void integer_means_round_towards_zero(void **state) {
    (void)state;
    assert_passes(&(snug_test){.op = &snug_op_mean,
                               .inputs = SNUG_TENSORS(SNUG_TENSOR(int32_t, SNUG_SHAPE(3, 2), 1, -1, 2, -2, 5, -5),
                                                      snug_test_constant(SNUG_TENSOR(int32_t, SNUG_SCALAR, 0))),
                               .outputs = SNUG_TENSORS(SNUG_TENSOR(int32_t, SNUG_SHAPE(2), 2, -2))});
}

static void running_sums_carry_past_32_bits(void **state) {
    (void)state;
    assert_passes(
        &(snug_test){.op = &snug_op_cumsum,
                     .inputs = SNUG_TENSORS(SNUG_TENSOR(int64_t, SNUG_SHAPE(3), 0xffffffff, 1, -0x100000001),
                                            snug_test_constant(SNUG_TENSOR(int32_t, SNUG_SCALAR, 0))),
                     .outputs = SNUG_TENSORS(SNUG_TENSOR(int64_t, SNUG_SHAPE(3), 0xffffffff, 0x100000000, -1))});
}

static void computed_axes_follow_from_the_declared_shapes(void **state) {
    (void)state;
    snug_test_tensor axis = SNUG_TENSOR(int32_t, SNUG_SHAPE(1), 1);
    snug_test test = {.op = &snug_op_sum,
                      .inputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(1, 2, 3), 1, 5, 3, 4, 2, 6), axis),
                      .outputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(1, 3), 5, 7, 9))};
    assert_passes(&test);
    test.op = &snug_op_arg_max;
    test.outputs.at[0] = SNUG_TENSOR(int32_t, SNUG_SHAPE(1, 3), 1, 0, 1);
    assert_passes(&test);

    test.op = &snug_op_mean;
    test.inputs.at[0] = SNUG_TENSOR(float, SNUG_SHAPE(2, 2), 1, 3, 5, 9);
    test.outputs.at[0] = SNUG_TENSOR(float, SNUG_SHAPE(2, 1), 2, 7);
    assert_passes(&test);
    const snug_test_shape undecided[] = {SNUG_SHAPE(3), SNUG_SHAPE(2, 3), SNUG_SCALAR};
    for (size_t i = 0; i < sizeof undecided / sizeof *undecided; i++) {
        test.outputs.at[0] = snug_test_float(undecided[i], NULL);
        assert_refused(&test, SNUG_ERROR_DYNAMIC_SHAPE, NULL);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(computed_axes_follow_from_the_declared_shapes),
        cmocka_unit_test(running_sums_carry_past_32_bits),
        cmocka_unit_test(integer_means_round_towards_zero),
        cmocka_unit_test(every_set_of_axes_reduces_the_right_elements),
        cmocka_unit_test(reduced_axes_are_dropped_unless_kept),
        cmocka_unit_test(reducing_nothing_gives_the_identity),
        cmocka_unit_test(the_first_extreme_wins),
        cmocka_unit_test(running_sums_go_either_way),
        cmocka_unit_test(long_int8_sums_do_not_overflow),
        cmocka_unit_test(normalizations_follow_their_definitions),
        cmocka_unit_test(softmax_survives_extreme_scales_and_depths),
        cmocka_unit_test(fixed_point_functions_are_close_over_their_whole_domains),
        cmocka_unit_test(bad_nodes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
