/* Operators on broadcast inputs. */
#include "support/kit.h"
#include "support/shapes.h"

#include "kernels/fixed.h"
#include "weights/quantization.h"
#include <math.h>

#define PAIR(name, first, second, result) \
    (&(snug_test){.op = &snug_op_##name, .inputs = SNUG_TENSORS(first, second), .outputs = SNUG_TENSORS(result)})

/* Gives each input some of the output's last axes, such that together they have them all. */
static void random_broadcast(uint64_t *seed, const snug_test_shape *output, snug_test_shape *inputs, int32_t count) {
    int32_t fullest = random_between(seed, 0, count - 1);
    for (int32_t k = 0; k < count; k++)
        inputs[k].rank = k == fullest ? output->rank : random_between(seed, 0, output->rank);
    for (int32_t back = 1; back <= output->rank; back++) {
        int32_t extent = output->dims[output->rank - back];
        bool held = false;
        for (int32_t k = 0; k < count; k++) {
            if (back > inputs[k].rank) continue;
            bool holds = random_between(seed, 0, 2);
            inputs[k].dims[inputs[k].rank - back] = holds ? extent : 1;
            held |= holds;
        }
        if (!held) inputs[fullest].dims[output->rank - back] = extent;
    }
}

static void every_way_of_broadcasting_pairs_the_right_elements(void **state) {
    (void)state;
    uint64_t seed = 1;
    int32_t a[RANDOM_SHAPE_ELEMENTS], b[RANDOM_SHAPE_ELEMENTS], difference[RANDOM_SHAPE_ELEMENTS],
        chosen[RANDOM_SHAPE_ELEMENTS];
    bool condition[RANDOM_SHAPE_ELEMENTS], less[RANDOM_SHAPE_ELEMENTS];
    for (int32_t i = 0; i < RANDOM_SHAPE_ELEMENTS; i++) {
        a[i] = random_between(&seed, -9999, 9999);
        b[i] = random_between(&seed, -9999, 9999);
        condition[i] = random_between(&seed, 0, 1);
    }
    for (int round = 0; round < 120; round++) {
        bool selects = round % 3 == 0;
        snug_test_shape shape = random_shape(&seed), parts[3] = {{0}};
        random_broadcast(&seed, &shape, parts, selects ? 3 : 2);
        for (int32_t i = 0; i < shape_elements(&shape); i++) {
            int32_t x = a[position_in_part(&shape, &parts[0], i)], y = b[position_in_part(&shape, &parts[1], i)];
            difference[i] = x - y;
            less[i] = x < y;
            chosen[i] = condition[position_in_part(&shape, &parts[2], i)] ? x : y;
        }
        snug_test_tensor first = snug_test_stored(SNUG_INT32, parts[0], a),
                         second = snug_test_stored(SNUG_INT32, parts[1], b);
        if (round % 5 == 0) second = snug_test_constant(second);
        if (selects) {
            assert_passes(&(snug_test){.op = &snug_op_select_v2,
                                       .inputs = SNUG_TENSORS(snug_test_bool(parts[2], condition), first, second),
                                       .outputs = SNUG_TENSORS(snug_test_stored(SNUG_INT32, shape, chosen))});
        } else {
            assert_passes(PAIR(sub, first, second, snug_test_stored(SNUG_INT32, shape, difference)));
            assert_passes(PAIR(less, first, second, snug_test_bool(shape, less)));
        }
    }
}

/* The kernel takes short cuts; this is the plain rule, with each input scaled by a multiplier of its own. */
static int8_t add_by_the_rule(const snug_test_tensor *tensors, int32_t a, int32_t b) {
    double unit = 2 * (double)fmaxf(tensors[0].scale, tensors[1].scale);
    int32_t sum = snug_rescale((a - tensors[0].zero_point) * (1 << 20), snug_make_multiplier(tensors[0].scale / unit)) +
                  snug_rescale((b - tensors[1].zero_point) * (1 << 20), snug_make_multiplier(tensors[1].scale / unit));
    sum = snug_rescale(sum, snug_make_multiplier(unit / (1 << 20) / tensors[2].scale));
    return (int8_t)snug_clamp(sum + tensors[2].zero_point, INT8_MIN, INT8_MAX);
}

static void int8_add_rounds_by_the_rule(void **state) {
    (void)state;
    enum { COUNT = 1000 };
    uint64_t seed = 2;
    int8_t values[3][COUNT];
    for (int round = 0; round < 40; round++) {
        snug_test_tensor tensors[3];
        for (int k = 0; k < 3; k++) {
            /* Powers of two make ties, and a tiny scale makes the longest shift. */
            float scale = round % 2 ? random_real(&seed, 0.01f, 0.2f) : ldexpf(1, random_between(&seed, -5, -2));
            if (round % 8 == k) scale *= k == 2 ? 1e8f : 1e-9f;
            random_bytes(&seed, values[k], COUNT);
            tensors[k] = snug_test_scaled(snug_test_stored(SNUG_INT8, SNUG_SHAPE(10, 100), values[k]), scale,
                                          random_between(&seed, -128, 127));
        }
        for (int i = 0; i < COUNT; i++) values[2][i] = add_by_the_rule(tensors, values[0][i], values[1][i]);
        assert_passes(PAIR(add, tensors[0], tensors[1], tensors[2]));
    }
}

static void quantized_arithmetic_follows_the_real_one(void **state) {
    (void)state;
    const float a[] = {-2, 0, 1.5f, 3}, b[] = {0.5f, -1, -1.5f, 2};
    const struct {
        const snug_operator *op;
        float result[4];
    } cases[] = {{&snug_op_add, {-1.5f, -1, 0, 5}},
                 {&snug_op_sub, {-2.5f, 1, 3, 1}},
                 {&snug_op_mul, {-1, 0, -2.25f, 6}},
                 {&snug_op_div, {-4, 0, -1, 1.5f}},
                 {&snug_op_prelu, {-1, 0, 1.5f, 3}}};
    const snug_type types[] = {SNUG_INT8, SNUG_UINT8, SNUG_INT16};
    for (size_t c = 0; c < sizeof cases / sizeof *cases; c++) {
        for (size_t t = 0; t < 3; t++) {
            snug_type second_type = cases[c].op == &snug_op_prelu && types[t] == SNUG_INT16 ? SNUG_INT8 : types[t];
            int32_t zero = types[t] == SNUG_UINT8 ? 120 : -7;
            assert_passes(&(snug_test){
                .op = cases[c].op,
                .inputs = SNUG_TENSORS(snug_test_quantized(types[t], SNUG_SHAPE(4), a, 0.125f, zero),
                                       snug_test_quantized(second_type, SNUG_SHAPE(4), b, 0.25f, zero + 3)),
                .outputs =
                    SNUG_TENSORS(snug_test_quantized(types[t], SNUG_SHAPE(4), cases[c].result, 0.0625f, zero - 5))});
        }
    }
}

static void an_input_with_a_scale_of_zero_is_zero(void **state) {
    (void)state;
    snug_test_tensor other = snug_test_scaled(LIST(int16_t, -300), 0.5f, 0), zero = LIST(int16_t, 77);
    zero.channel_scales = SNUG_REALS(0);
    assert_passes(PAIR(mul, zero, other, snug_test_scaled(LIST(int16_t, 0), 1, 0)));
    assert_passes(PAIR(add, zero, other, other));
}

static void activations_clamp(void **state) {
    (void)state;
    snug_test *integers = PAIR(add, LIST(int32_t, -5, 2, 9), LIST(int32_t, 1), LIST(int32_t, 0, 3, 6));
    snug_test *reals = PAIR(mul, LIST(float, -5, 2, 9), LIST(float, 2), LIST(float, 0, 4, 6));
    integers->options = reals->options = SNUG_OPTIONS(snug_test_option(0, SNUG_ACTIVATION_RELU6));
    assert_passes(integers);
    assert_passes(reals);
}

static void integers_wrap_at_their_limits(void **state) {
    (void)state;
    assert_passes(PAIR(add, LIST(int32_t, INT32_MAX), LIST(int32_t, 1), LIST(int32_t, INT32_MIN)));
    assert_passes(PAIR(div, LIST(int32_t, INT32_MIN, -7), LIST(int32_t, -1, 2), LIST(int32_t, INT32_MIN, -3)));
    assert_passes(PAIR(floor_div, LIST(int32_t, INT32_MIN, -7, 7, 6), LIST(int32_t, -1, 2, -2, -2),
                       LIST(int32_t, INT32_MIN, -4, -4, -3)));
    assert_passes(
        PAIR(floor_mod, LIST(int32_t, INT32_MIN, -7, 7, 6), LIST(int32_t, -1, 2, -2, -2), LIST(int32_t, 0, 1, -1, 0)));
    assert_passes(PAIR(pow, LIST(int32_t, -3, 2, 0), LIST(int32_t, 3, 32, 0), LIST(int32_t, -27, 0, 1)));
}

static void a_sum_much_finer_than_its_inputs_saturates(void **state) {
    (void)state;
    assert_passes(PAIR(sub, snug_test_scaled(LIST(int8_t, 9, -128, 127, 4), 1, 0),
                       snug_test_scaled(LIST(int8_t, 9, 127, -128, 3), 1, 0),
                       snug_test_scaled(LIST(int8_t, 5, -128, 127, 127), 1e-9f, 5)));
    assert_passes(PAIR(add, snug_test_scaled(LIST(int16_t, 0, 0, 1, -2), 1, 0),
                       snug_test_scaled(LIST(int16_t, 0, -8, 0, 1), 0x1p-10f, 0),
                       snug_test_scaled(LIST(int16_t, 0, -512, 32767, -32768), 0x1p-16f, 0)));
}

static void int64_remainders_take_the_divisors_sign(void **state) {
    (void)state;
    const int64_t big = INT64_C(1) << 40;
    assert_passes(PAIR(floor_mod, LIST(int64_t, INT64_MIN, -7, big + 7, 6), LIST(int64_t, -1, big, -big, -2),
                       LIST(int64_t, 0, big - 7, 7 - big, 0)));
    assert_refused(PAIR(floor_mod, LIST(int64_t, 1), LIST(int64_t, 0), LIST(int64_t, 0)), SNUG_ERROR_DOMAIN, NULL);
}

static void int64_keeps_its_high_half(void **state) {
    (void)state;
    const int64_t big = INT64_C(1) << 40;
    snug_test_tensor a = LIST(int64_t, big, -1), b = snug_test_constant(LIST(int64_t, 3, big));
    assert_passes(PAIR(add, a, b, LIST(int64_t, big + 3, big - 1)));
    assert_passes(PAIR(sub, a, b, LIST(int64_t, big - 3, -big - 1)));
    assert_passes(PAIR(mul, a, b, LIST(int64_t, 3 * big, -big)));
    assert_passes(PAIR(maximum, a, b, LIST(int64_t, big, big)));
    assert_passes(PAIR(minimum, a, b, LIST(int64_t, 3, -1)));
    assert_passes(PAIR(greater, a, b, LIST(bool, true, false)));
}

static void only_not_equal_is_true_of_nan(void **state) {
    (void)state;
    snug_test_tensor a = LIST(float, 1, 2, 3, NAN), b = LIST(float, 2);
    assert_passes(PAIR(equal, a, b, LIST(bool, 0, 1, 0, 0)));
    assert_passes(PAIR(not_equal, a, b, LIST(bool, 1, 0, 1, 1)));
    assert_passes(PAIR(less, a, b, LIST(bool, 1, 0, 0, 0)));
    assert_passes(PAIR(less_equal, a, b, LIST(bool, 1, 1, 0, 0)));
    assert_passes(PAIR(greater, a, b, LIST(bool, 0, 0, 1, 0)));
    assert_passes(PAIR(greater_equal, a, b, LIST(bool, 0, 1, 1, 0)));
}

static void comparisons_take_any_scale(void **state) {
    (void)state;
    snug_test_tensor a = LIST(int8_t, 1, 2, 3), b = LIST(int8_t, 4), wide = LIST(int16_t, 1, 2, 3);
    assert_passes(PAIR(equal, snug_test_scaled(a, 1000, 0), snug_test_scaled(b, 500, 0), LIST(bool, 0, 1, 0)));
    assert_passes(PAIR(less, a, LIST(int8_t, 2), LIST(bool, 1, 0, 0)));
    assert_passes(PAIR(greater, snug_test_scaled(wide, 1e-5f, 0), snug_test_scaled(LIST(int16_t, 2), 1e-5f, 0),
                       LIST(bool, 0, 0, 1)));
}

static void select_aligns_a_list_of_conditions_with_the_first_axis(void **state) {
    (void)state;
    snug_test test = {.op = &snug_op_select,
                      .inputs =
                          SNUG_TENSORS(LIST(bool, true, false), SNUG_TENSOR(int64_t, SNUG_SHAPE(2, 2), 1, 2, 3, 4),
                                       SNUG_TENSOR(int64_t, SNUG_SHAPE(2, 2), 5, 6, 7, 8)),
                      .outputs = SNUG_TENSORS(SNUG_TENSOR(int64_t, SNUG_SHAPE(2, 2), 1, 2, 7, 8))};
    assert_passes(&test);
    test.op = &snug_op_select_v2;
    test.outputs = SNUG_TENSORS(SNUG_TENSOR(int64_t, SNUG_SHAPE(2, 2), 1, 6, 3, 8));
    assert_passes(&test);
}

static void an_empty_input_gives_an_empty_output(void **state) {
    (void)state;
    snug_test_tensor empty = snug_test_float(SNUG_SHAPE(2, 0, 3), NULL);
    assert_passes(PAIR(add, empty, LIST(float, 1, 2, 3), empty));
}

static void undefined_values_fail_the_invoke(void **state) {
    (void)state;
    snug_test_tensor one = LIST(int32_t, 1), zero = LIST(int32_t, 0), byte = snug_test_scaled(LIST(int8_t, 5), 1, 5);
    assert_refused(PAIR(div, one, zero, one), SNUG_ERROR_DOMAIN, NULL);
    assert_refused(PAIR(floor_div, one, zero, one), SNUG_ERROR_DOMAIN, NULL);
    assert_refused(PAIR(floor_mod, one, zero, one), SNUG_ERROR_DOMAIN, NULL);
    assert_refused(PAIR(pow, one, LIST(int32_t, -1), one), SNUG_ERROR_DOMAIN, NULL);
    assert_refused(PAIR(div, byte, byte, byte), SNUG_ERROR_DOMAIN, NULL);
}

static void bad_nodes_are_refused(void **state) {
    (void)state;
    snug_test_tensor two = LIST(float, 1, 2), three = LIST(float, 1, 2, 3), flag = LIST(bool, true),
                     byte = LIST(int8_t, 1);
    snug_test_tensor scaled = snug_test_scaled(byte, 1, 0);
    assert_refused(PAIR(add, two, three, three), SNUG_ERROR_MALFORMED, "extents 2 and 3");
    assert_refused(PAIR(add, two, two, three), SNUG_ERROR_MALFORMED, NULL);
    assert_refused(PAIR(add, flag, flag, flag), SNUG_ERROR_UNSUPPORTED, "bool");
    assert_refused(PAIR(mul, scaled, byte, scaled), SNUG_ERROR_MALFORMED, "scale");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_broadcasting_pairs_the_right_elements),
        cmocka_unit_test(int8_add_rounds_by_the_rule),
        cmocka_unit_test(a_sum_much_finer_than_its_inputs_saturates),
        cmocka_unit_test(int64_remainders_take_the_divisors_sign),
        cmocka_unit_test(quantized_arithmetic_follows_the_real_one),
        cmocka_unit_test(an_input_with_a_scale_of_zero_is_zero),
        cmocka_unit_test(activations_clamp),
        cmocka_unit_test(integers_wrap_at_their_limits),
        cmocka_unit_test(int64_keeps_its_high_half),
        cmocka_unit_test(only_not_equal_is_true_of_nan),
        cmocka_unit_test(comparisons_take_any_scale),
        cmocka_unit_test(select_aligns_a_list_of_conditions_with_the_first_axis),
        cmocka_unit_test(an_empty_input_gives_an_empty_output),
        cmocka_unit_test(undefined_values_fail_the_invoke),
        cmocka_unit_test(bad_nodes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
