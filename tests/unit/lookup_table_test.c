/* Chains of element-wise operators that become one look-up. */
#include "model/schema.h"
#include "support/kit.h"
#include "support/rewritten.h"

static int32_t requantized(graph_maker *maker, int32_t tensor, float scale, int32_t zero_point) {
    maker->tensors[tensor].scale = scale;
    maker->tensors[tensor].zero_point = zero_point;
    return tensor;
}

static int32_t add_like(graph_maker *maker, const snug_operator *op, snug_draft_indices inputs, int32_t like) {
    return add_operator(maker, op, inputs, NO_OPTIONS, shape_of(maker, like));
}

static int32_t add_swish(graph_maker *maker, int32_t x, int32_t *gate) {
    *gate = requantized(maker, add_like(maker, &snug_op_logistic, SNUG_INDICES(x), x), 1 / 256.0f, INT8_MIN);
    return add_like(maker, &snug_op_mul, SNUG_INDICES(x, *gate), x);
}

/* Reads the latest tensor, and perhaps an earlier one or a scalar. */
static int32_t add_random_link(graph_maker *maker, const int32_t *chain, int32_t length) {
    static const snug_operator *const curves[] = {&snug_op_logistic, &snug_op_tanh, &snug_op_hard_swish, &snug_op_gelu,
                                                  &snug_op_relu6,    &snug_op_abs,  &snug_op_quantize};
    static const snug_operator *const pairs[] = {&snug_op_add, &snug_op_sub, &snug_op_mul, &snug_op_squared_difference};
    int32_t latest = chain[length - 1], other = chain[pick(maker, 0, length - 1)], output;
    if (pick(maker, 0, 1)) other = add_weights(maker, pick(maker, 0, 1) ? SNUG_SCALAR : SNUG_SHAPE(1, 1), 1);
    if (pick(maker, 0, 1))
        output = add_like(maker, curves[pick(maker, 0, 6)], SNUG_INDICES(latest), latest);
    else
        output = add_like(maker, pairs[pick(maker, 0, 3)],
                          pick(maker, 0, 1) ? SNUG_INDICES(latest, other) : SNUG_INDICES(other, latest), latest);
    float scale = 0.01f * (float)pick(maker, 2, 9);
    return requantized(maker, output, scale, pick(maker, -30, 30));
}

static void any_chain_is_one_step(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 100; seed++) {
        graph_maker maker = open_maker(seed, 8);
        int32_t chain[8] = {add_activation(&maker, SNUG_SHAPE(7, pick(&maker, 200, 400)))}, links = pick(&maker, 2, 7);
        for (int32_t i = 1; i <= links; i++) chain[i] = add_random_link(&maker, chain, i);
        block model = close_maker(&maker, SNUG_INDICES(chain[0]), SNUG_INDICES(chain[links]));
        assert_int_equal(assert_rewritten_exactly(model, seed).compiled, 1);
    }
}

static void a_tensor_that_others_read_ends_a_chain(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 100; seed++) {
        graph_maker maker = open_maker(seed, 8);
        int32_t chain[8] = {add_activation(&maker, SNUG_SHAPE(3, 700))}, links = pick(&maker, 2, 7);
        for (int32_t i = 1; i <= links; i++) chain[i] = add_random_link(&maker, chain, i);
        int32_t seen = chain[pick(&maker, 1, links - 1)];
        block model = close_maker(&maker, SNUG_INDICES(chain[0]), SNUG_INDICES(chain[links], seen));
        assert_true(assert_rewritten_exactly(model, seed).compiled >= 2);
    }
}

static void a_loaded_model_spends_a_table_only_on_a_large_tensor(void **state) {
    (void)state;
    for (int32_t large = 0; large < 2; large++) {
        graph_maker maker = open_maker(1, 2);
        int32_t x = add_activation(&maker, SNUG_SHAPE(1, large ? 64 : 8, 32, 8)), gate, y = add_swish(&maker, x, &gate);
        rewritten_steps steps = assert_rewritten_exactly(close_maker(&maker, SNUG_INDICES(x), SNUG_INDICES(y)), 1);
        assert_int_equal(steps.loaded, large ? 1 : 2);
        assert_int_equal(steps.compiled, 1);
    }
}

static void floats_may_lie_between_the_bytes(void **state) {
    (void)state;
    graph_maker maker = open_maker(1, 4);
    int32_t x = add_activation(&maker, SNUG_SHAPE(4, 500)),
            real = add_like(&maker, &snug_op_dequantize, SNUG_INDICES(x), x);
    int32_t wave = add_like(&maker, &snug_op_sin, SNUG_INDICES(real), x);
    int32_t sum = add_like(&maker, &snug_op_add, SNUG_INDICES(real, wave), x);
    int32_t y = add_like(&maker, &snug_op_quantize, SNUG_INDICES(sum), x);
    maker.tensors[real] = maker.tensors[wave] = maker.tensors[sum] = snug_test_float(shape_of(&maker, x), NULL);
    maker.tensors[y].type = SNUG_UINT8;
    requantized(&maker, y, 0.06f, 130);
    assert_int_equal(assert_rewritten_exactly(close_maker(&maker, SNUG_INDICES(x), SNUG_INDICES(y)), 1).compiled, 1);
}

static void a_constant_for_each_channel_is_no_scalar(void **state) {
    (void)state;
    graph_maker maker = open_maker(1, 3);
    int32_t x = add_activation(&maker, SNUG_SHAPE(300, 4)), gate, swish = add_swish(&maker, x, &gate);
    int32_t y = add_like(&maker, &snug_op_mul, SNUG_INDICES(swish, add_weights(&maker, SNUG_SHAPE(4), 1)), x);
    assert_int_equal(assert_rewritten_exactly(close_maker(&maker, SNUG_INDICES(x), SNUG_INDICES(y)), 1).compiled, 2);
}

/* The maximum's inputs must first be converted to its own quantization. */
static void a_maximum_of_unlike_scales_is_left_to_the_loader(void **state) {
    (void)state;
    graph_maker maker = open_maker(1, 3);
    int32_t x = add_activation(&maker, SNUG_SHAPE(300, 4)), gate, swish = add_swish(&maker, x, &gate);
    int32_t y = add_like(&maker, &snug_op_maximum, SNUG_INDICES(requantized(&maker, swish, 0.02f, -60), x), x);
    assert_int_equal(assert_rewritten_exactly(close_maker(&maker, SNUG_INDICES(x), SNUG_INDICES(y)), 1).compiled, 3);
}

/* RSQRT fails for a negative value. The model never gives it one, but a table would have to. */
static void a_chain_that_fails_for_some_byte_keeps_its_steps(void **state) {
    (void)state;
    graph_maker maker = open_maker(1, 3);
    int32_t x = add_activation(&maker, SNUG_SHAPE(300, 4)), other = add_activation(&maker, SNUG_SHAPE(300, 4));
    int32_t square = add_like(&maker, &snug_op_squared_difference, SNUG_INDICES(x, other), x);
    int32_t shifted = add_like(&maker, &snug_op_relu_n1_to_1, SNUG_INDICES(square), x);
    int32_t y = add_like(&maker, &snug_op_rsqrt, SNUG_INDICES(shifted), x);
    block model = close_maker(&maker, SNUG_INDICES(x, other), SNUG_INDICES(y));
    assert_int_equal(assert_rewritten_exactly(model, 1).compiled, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_chain_is_one_step),
                                       cmocka_unit_test(a_tensor_that_others_read_ends_a_chain),
                                       cmocka_unit_test(a_loaded_model_spends_a_table_only_on_a_large_tensor),
                                       cmocka_unit_test(floats_may_lie_between_the_bytes),
                                       cmocka_unit_test(a_constant_for_each_channel_is_no_scalar),
                                       cmocka_unit_test(a_maximum_of_unlike_scales_is_left_to_the_loader),
                                       cmocka_unit_test(a_chain_that_fails_for_some_byte_keeps_its_steps)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
