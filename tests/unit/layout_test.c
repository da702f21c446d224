/* Transposes that compose with the operators that read them. */
#include "model/schema.h"
#include "support/kit.h"
#include "support/rewritten.h"

static int32_t add_random_transpose(graph_maker *maker, int32_t input) {
    int32_t order[SNUG_MAX_RANK] = {0};
    for (int32_t axis = 1; axis < shape_of(maker, input).rank; axis++) {
        int32_t other = pick(maker, 0, axis);
        order[axis] = order[other];
        order[other] = axis;
    }
    return add_permuted(maker, input, order);
}

static int32_t add_random_reshape(graph_maker *maker, int32_t input) {
    snug_test_shape shape = {.rank = pick(maker, 2, 5)};
    int32_t left = (int32_t)count_of(shape_of(maker, input));
    for (int32_t axis = 0; axis < shape.rank; left /= shape.dims[axis++]) {
        shape.dims[axis] = axis + 1 < shape.rank ? pick(maker, 1, 8) : left;
        while (left % shape.dims[axis]) shape.dims[axis]--;
    }
    return add_plain_reshape(maker, input, shape);
}

static int32_t add_random_slice(graph_maker *maker, int32_t input) {
    snug_test_shape shape = shape_of(maker, input), list = SNUG_SHAPE(shape.rank);
    int32_t begins[SNUG_MAX_RANK] = {0}, ends[SNUG_MAX_RANK], strides[SNUG_MAX_RANK],
            cut = pick(maker, 0, shape.rank - 1);
    for (int32_t axis = 0; axis < shape.rank; axis++) ends[axis] = shape.dims[axis], strides[axis] = 1;
    begins[cut] = pick(maker, 0, ends[cut] / 2);
    ends[cut] = pick(maker, begins[cut] + 1, ends[cut]);
    strides[cut] = pick(maker, 1, 2);
    shape.dims[cut] = (ends[cut] - begins[cut] + strides[cut] - 1) / strides[cut];
    int32_t first = add_ints(maker, list, begins), end = add_ints(maker, list, ends);
    return add_operator(maker, &snug_op_strided_slice, SNUG_INDICES(input, first, end, add_ints(maker, list, strides)),
                        NO_OPTIONS, shape);
}

static int32_t add_pick(graph_maker *maker, int32_t input, int32_t axis, int32_t index) {
    snug_test_shape shape = shape_of(maker, input);
    bool keeps_axis = shape.rank == 1 || pick(maker, 0, 1);
    shape.dims[axis] = 1;
    shape.rank -= !keeps_axis;
    for (int32_t i = axis; !keeps_axis && i < shape.rank; i++) shape.dims[i] = shape.dims[i + 1];
    int32_t indices = add_ints(maker, keeps_axis ? SNUG_SHAPE(1) : SNUG_SCALAR, &index);
    return add_operator(maker, &snug_op_gather, SNUG_INDICES(input, indices), SNUG_OPTIONS(OPTION(0, axis)), shape);
}

static int32_t add_random_move(graph_maker *maker, int32_t input) {
    snug_test_shape shape = shape_of(maker, input);
    int32_t axis = pick(maker, 0, shape.rank - 1);
    switch (pick(maker, 0, 6)) {
    case 0: return add_random_slice(maker, input);
    case 1: return add_pick(maker, input, axis, pick(maker, 0, shape.dims[axis] - 1));
    case 2:
    case 3: return add_random_reshape(maker, input);
    default: return add_random_transpose(maker, input);
    }
}

static int32_t add_random_block(graph_maker *maker) {
    snug_test_shape shape = {.rank = 4};
    for (size_t axis = 0; axis < 4; axis++) shape.dims[axis] = pick(maker, 1, 9);
    return add_activation(maker, shape);
}

static void any_tree_of_moves_gives_the_same_bytes(void **state) {
    (void)state;
    uint32_t kept = 0, rewritten = 0;
    for (uint64_t seed = 0; seed < 500; seed++) {
        graph_maker maker = open_maker(seed, 9);
        int32_t x = add_random_block(&maker), made[9] = {add_random_transpose(&maker, x)}, outputs[9];
        int32_t count = pick(&maker, 2, 8);
        for (int32_t i = 1; i < count; i++)
            made[i] = add_random_move(&maker, made[pick(&maker, 0, 4) ? i - 1 : pick(&maker, 0, i - 1)]);
        if (!pick(&maker, 0, 9)) maker.tensors[made[pick(&maker, 0, count - 1)]].zero_point += 7;
        size_t output_count = 0;
        for (int32_t i = 0; i < count; i++)
            if (!maker.is_read[made[i]] || !pick(&maker, 0, 19)) outputs[output_count++] = made[i];
        block model = close_maker(&maker, SNUG_INDICES(x), (snug_draft_indices){outputs, output_count});
        rewritten_steps steps = assert_rewritten_exactly(model, seed);
        kept += steps.kept;
        rewritten += steps.compiled;
    }
    assert_true(4 * rewritten < 3 * kept);
}

static void assert_steps(graph_maker *maker, snug_draft_indices outputs, uint32_t expected) {
    rewritten_steps steps = assert_rewritten_exactly(close_maker(maker, SNUG_INDICES(0), outputs), 1);
    assert_int_equal(steps.loaded, expected);
    assert_int_equal(steps.compiled, expected);
}

static void transposes_that_cancel_take_no_step(void **state) {
    (void)state;
    graph_maker maker = open_maker(1, 3);
    int32_t planes = add_permuted(&maker, add_activation(&maker, SNUG_SHAPE(1, 4, 5, 3)), (int32_t[]){0, 3, 1, 2});
    int32_t lines = add_plain_reshape(&maker, planes, SNUG_SHAPE(3, 20));
    assert_steps(&maker, SNUG_INDICES(add_permuted(&maker, lines, (int32_t[]){1, 0})), 0);
}

static void a_channel_shuffle_through_planes_is_one_copy_for_each_half(void **state) {
    (void)state;
    graph_maker maker = open_maker(1, 8);
    int32_t x = add_permuted(&maker, add_activation(&maker, SNUG_SHAPE(1, 9, 5, 6)), (int32_t[]){0, 3, 1, 2}),
            halves[2];
    x = add_permuted(&maker, add_plain_reshape(&maker, x, SNUG_SHAPE(3, 2, 45)), (int32_t[]){1, 0, 2});
    x = add_plain_reshape(&maker, x, SNUG_SHAPE(2, 3, 9, 5));
    for (int32_t i = 0; i < 2; i++) {
        int32_t half = add_pick(&maker, x, 0, i);
        halves[i] = add_permuted(&maker, half,
                                 shape_of(&maker, half).rank == 4 ? (int32_t[]){0, 2, 3, 1} : (int32_t[]){1, 2, 0});
    }
    assert_steps(&maker, SNUG_INDICES(halves[0], halves[1]), 2);
}

static void a_product_reads_its_second_input_as_it_lies(void **state) {
    (void)state;
    graph_maker maker = open_maker(1, 2);
    int32_t x = add_activation(&maker, SNUG_SHAPE(2, 7, 5)), turned = add_permuted(&maker, x, (int32_t[]){0, 2, 1});
    int32_t y = add_operator(&maker, &snug_op_batch_matmul, SNUG_INDICES(x, turned), NO_OPTIONS, SNUG_SHAPE(2, 7, 7));
    maker.tensors[y].scale = 1;
    block model = close_maker(&maker, SNUG_INDICES(x), SNUG_INDICES(y));
    rewritten_steps steps = assert_rewritten_exactly(model, 1);
    assert_true(steps.loaded < steps.kept);
}

static void a_reduction_reads_what_lies_before_a_transpose(void **state) {
    (void)state;
    static const snug_operator *const reducers[] = {&snug_op_mean, &snug_op_sum, &snug_op_reduce_max,
                                                    &snug_op_reduce_min};
    for (uint64_t seed = 0; seed < 200; seed++) {
        graph_maker maker = open_maker(seed, 3);
        int32_t x = add_random_block(&maker), turned = add_random_transpose(&maker, x), keeps = pick(&maker, 0, 1);
        int32_t first = pick(&maker, 0, 3), count = pick(&maker, 2, 3), axes[3], y[2];
        for (int32_t i = 0; i < count; i++) axes[i] = (first + i) % 4 - 4 * pick(&maker, 0, 1);
        int32_t list = add_ints(&maker, SNUG_SHAPE(count), axes);
        for (size_t i = 0; i < 2; i++) { /* The second shares the list of axes. */
            snug_test_shape from = shape_of(&maker, i ? x : turned), shape = {0};
            for (int32_t axis = 0; axis < 4; axis++) {
                bool reduced = (axis + 4 - first) % 4 < count;
                if (keeps || !reduced) shape.dims[shape.rank++] = reduced ? 1 : from.dims[axis];
            }
            y[i] = add_operator(&maker, reducers[pick(&maker, 0, 3)], SNUG_INDICES(i ? x : turned, list),
                                SNUG_OPTIONS(OPTION(0, keeps)), shape);
        }
        block model = close_maker(&maker, SNUG_INDICES(x), SNUG_INDICES(y[0], y[1]));
        uint32_t steps = assert_rewritten_exactly(model, seed).loaded;
        if (count == 3) assert_int_equal(steps, 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_tree_of_moves_gives_the_same_bytes),
                                       cmocka_unit_test(transposes_that_cancel_take_no_step),
                                       cmocka_unit_test(a_channel_shuffle_through_planes_is_one_copy_for_each_half),
                                       cmocka_unit_test(a_product_reads_its_second_input_as_it_lies),
                                       cmocka_unit_test(a_reduction_reads_what_lies_before_a_transpose)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
