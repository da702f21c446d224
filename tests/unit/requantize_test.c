/* Operators that pass stored values on, given tensors that are quantized differently. */
#include "support/files.h"
#include "support/kit.h"
#include <stdlib.h>

enum { VALID = 1, RELU6 = 3 };

/* Whole numbers up to 16 are exact in each of these. */
static snug_test_tensor scaled_by(snug_type type, snug_test_shape shape, const float *real, float scale, int32_t zero) {
    return snug_test_quantized(type, shape, real, scale,
                               type == SNUG_INT16  ? 0
                               : type == SNUG_INT8 ? zero
                                                   : zero + 128);
}

#define FIRST(shape, ...) scaled_by(type, shape, SNUG_REALS(__VA_ARGS__), 0.5f, 3)
#define SECOND(shape, ...) scaled_by(type, shape, SNUG_REALS(__VA_ARGS__), 1, -20)
#define RESULT(shape, ...) scaled_by(type, shape, SNUG_REALS(__VA_ARGS__), 0.25f, -7)
#define INTS(shape, ...) snug_test_constant(SNUG_TENSOR(int32_t, shape, __VA_ARGS__))
#define NO_OPTIONS ((snug_test_fields){0})
#define GIVES(name, options_, inputs_, ...) \
    assert_passes(&(snug_test){             \
        .op = &snug_op_##name, .options = options_, .inputs = inputs_, .outputs = SNUG_TENSORS(__VA_ARGS__)})

static void for_each_type(void (*check)(snug_type type)) {
    check(SNUG_INT8);
    check(SNUG_UINT8);
    check(SNUG_INT16);
}

static void check_moves(snug_type type) {
    snug_test_shape one = SNUG_SHAPE(1), two = SNUG_SHAPE(2), four = SNUG_SHAPE(4), square = SNUG_SHAPE(2, 2);
    snug_test_shape row = SNUG_SHAPE(1, 4), column = SNUG_SHAPE(2, 1);
    snug_test_tensor x = FIRST(square, 1, -2, 3, 8), flat = FIRST(four, 1, -2, 3, 8);
    snug_test_tensor top = RESULT(SNUG_SHAPE(1, 2), 1, -2), bottom = RESULT(SNUG_SHAPE(1, 2), 3, 8);
    GIVES(reshape, NO_OPTIONS, SNUG_TENSORS(x, INTS(one, 4)), RESULT(four, 1, -2, 3, 8));
    GIVES(reshape, NO_OPTIONS, SNUG_TENSORS(snug_test_constant(x), INTS(one, 4)), RESULT(four, 1, -2, 3, 8));
    GIVES(squeeze, NO_OPTIONS, SNUG_TENSORS(FIRST(row, 1, -2, 3, 8)), RESULT(four, 1, -2, 3, 8));
    GIVES(expand_dims, NO_OPTIONS, SNUG_TENSORS(flat, INTS(one, 0)), RESULT(row, 1, -2, 3, 8));
    GIVES(transpose, NO_OPTIONS, SNUG_TENSORS(x, INTS(two, 1, 0)), RESULT(square, 1, 3, -2, 8));
    GIVES(reverse_v2, NO_OPTIONS, SNUG_TENSORS(x, INTS(one, 1)), RESULT(square, -2, 1, 8, 3));
    GIVES(slice, NO_OPTIONS, SNUG_TENSORS(flat, INTS(one, 1), INTS(one, 2)), RESULT(two, -2, 3));
    GIVES(strided_slice, NO_OPTIONS, SNUG_TENSORS(flat, INTS(one, 1), INTS(one, 4), INTS(one, 2)), RESULT(two, -2, 8));
    GIVES(split, SNUG_OPTIONS(snug_test_option(0, 2)), SNUG_TENSORS(INTS(one, 0), x), top, SECOND(bottom.shape, 3, 8));
    GIVES(split_v, SNUG_OPTIONS(snug_test_option(0, 2)), SNUG_TENSORS(x, INTS(two, 1, 1), INTS(one, 0)), top, bottom);
    GIVES(unpack, SNUG_OPTIONS(snug_test_option(0, 2)), SNUG_TENSORS(x), FIRST(two, 1, -2), RESULT(two, 3, 8));
    GIVES(gather, NO_OPTIONS, SNUG_TENSORS(flat, INTS(two, 3, 0)), RESULT(two, 8, 1));
    GIVES(gather_nd, NO_OPTIONS, SNUG_TENSORS(flat, INTS(column, 3, 0)), RESULT(two, 8, 1));
    GIVES(embedding_lookup, NO_OPTIONS, SNUG_TENSORS(SNUG_TENSOR(int32_t, one, 1), snug_test_constant(x)), bottom);
    GIVES(tile, NO_OPTIONS, SNUG_TENSORS(FIRST(two, 1, -2), INTS(one, 2)), RESULT(four, 1, -2, 1, -2));
    GIVES(broadcast_to, NO_OPTIONS, SNUG_TENSORS(FIRST(column, 1, -2), INTS(two, 2, 2)), RESULT(square, 1, 1, -2, -2));
    GIVES(mirror_pad, NO_OPTIONS, SNUG_TENSORS(FIRST(two, 1, -2), INTS(top.shape, 1, 1)), RESULT(four, -2, 1, -2, 1));
    GIVES(reduce_max, NO_OPTIONS, SNUG_TENSORS(x, INTS(one, 1)), RESULT(two, 1, 8));
    GIVES(reduce_min, NO_OPTIONS, SNUG_TENSORS(x, INTS(one, 1)), RESULT(two, -2, 3));
    GIVES(topk_v2, NO_OPTIONS, SNUG_TENSORS(flat, INTS(SNUG_SCALAR, 2)), RESULT(two, 8, 3),
          SNUG_TENSOR(int32_t, two, 3, 2));
    if (type == SNUG_INT8)
        GIVES(scatter_nd, NO_OPTIONS,
              SNUG_TENSORS(INTS(column, 3, 0), scaled_by(type, two, SNUG_REALS(1, -2), 1, 0), INTS(one, 4)),
              RESULT(four, -2, 0, 0, 1));
}

static void check_images(snug_type type) {
    snug_test_shape pixel = SNUG_SHAPE(1, 1, 1, 1), deep = SNUG_SHAPE(1, 1, 1, 4), batch = SNUG_SHAPE(4, 1, 1, 1);
    snug_test_tensor x = FIRST(SNUG_SHAPE(1, 2, 2, 1), 1, -2, 3, 8), same = RESULT(x.shape, 1, -2, 3, 8);
    snug_test_tensor blocks = INTS(SNUG_SHAPE(2), 2, 2), size = INTS(SNUG_SHAPE(2), 1, 4);
    snug_test_tensor pair = FIRST(SNUG_SHAPE(1, 1, 2, 1), 1, 8), borders = INTS(SNUG_SHAPE(2, 2), 0, 0, 0, 0);
    snug_test_fields by_two = SNUG_OPTIONS(snug_test_option(0, 2));
    snug_test_fields window = SNUG_OPTIONS(snug_test_option(0, VALID), snug_test_option(1, 1), snug_test_option(2, 1),
                                           snug_test_option(3, 2), snug_test_option(4, 2), snug_test_option(5, RELU6));
    GIVES(average_pool_2d, window, SNUG_TENSORS(x), RESULT(pixel, 2.5f));
    GIVES(max_pool_2d, window, SNUG_TENSORS(x), RESULT(pixel, 6));
    GIVES(resize_bilinear, NO_OPTIONS, SNUG_TENSORS(pair, size), RESULT(SNUG_SHAPE(1, 1, 4, 1), 1, 4.5f, 8, 8));
    GIVES(resize_nearest_neighbor, NO_OPTIONS, SNUG_TENSORS(pair, size), RESULT(SNUG_SHAPE(1, 1, 4, 1), 1, 1, 8, 8));
    GIVES(space_to_depth, by_two, SNUG_TENSORS(x), RESULT(deep, 1, -2, 3, 8));
    GIVES(depth_to_space, by_two, SNUG_TENSORS(FIRST(deep, 1, -2, 3, 8)), same);
    GIVES(batch_to_space_nd, NO_OPTIONS, SNUG_TENSORS(FIRST(batch, 1, -2, 3, 8), blocks, borders), same);
    GIVES(space_to_batch_nd, NO_OPTIONS, SNUG_TENSORS(pair, blocks, INTS(borders.shape, 1, 0, 0, 0)),
          RESULT(batch, 0, 0, 1, 8));
}

static void check_mixtures(snug_type type) {
    snug_test_shape one = SNUG_SHAPE(1), two = SNUG_SHAPE(2), four = SNUG_SHAPE(4), square = SNUG_SHAPE(2, 2);
    snug_test_tensor a = FIRST(two, 1, 8), b = SECOND(two, 3, -2), borders = INTS(SNUG_SHAPE(1, 2), 1, 1);
    snug_test_tensor value = snug_test_constant(SECOND(SNUG_SCALAR, 5)), choice = SNUG_TENSOR(bool, two, false, true);
    GIVES(concatenation, NO_OPTIONS, SNUG_TENSORS(a, b), RESULT(four, 1, 8, 3, -2));
    GIVES(pack, SNUG_OPTIONS(snug_test_option(0, 2), snug_test_option(1, 1)), SNUG_TENSORS(a, b),
          RESULT(square, 1, 3, 8, -2));
    GIVES(maximum, NO_OPTIONS, SNUG_TENSORS(a, b), RESULT(two, 3, 8));
    GIVES(minimum, NO_OPTIONS, SNUG_TENSORS(a, snug_test_constant(b)), RESULT(two, 1, -2));
    GIVES(select, NO_OPTIONS, SNUG_TENSORS(choice, a, b), RESULT(two, 3, 8));
    GIVES(select_v2, NO_OPTIONS, SNUG_TENSORS(choice, a, value), RESULT(two, 5, 8));
    GIVES(pad, NO_OPTIONS, SNUG_TENSORS(a, borders), RESULT(four, 0, 1, 8, 0));
    GIVES(padv2, NO_OPTIONS, SNUG_TENSORS(a, borders, value), RESULT(four, 5, 1, 8, 5));
    GIVES(fill, NO_OPTIONS, SNUG_TENSORS(INTS(one, 2), value), RESULT(two, 5, 5));
    GIVES(dynamic_update_slice, NO_OPTIONS, SNUG_TENSORS(a, SECOND(one, 3), INTS(one, 1)), RESULT(two, 1, 3));
    GIVES(one_hot, SNUG_OPTIONS(snug_test_option(0, -1)),
          SNUG_TENSORS(SNUG_TENSOR(int32_t, two, 1, 0), INTS(SNUG_SCALAR, 2), value,
                       snug_test_constant(FIRST(SNUG_SCALAR, 0))),
          RESULT(square, 0, 5, 5, 0));
}

static void check_saturation(snug_type type) {
    snug_test_tensor x = FIRST(SNUG_SHAPE(4), 0.5f, -0.5f, 0, 60);
    GIVES(reverse_v2, NO_OPTIONS, SNUG_TENSORS(x, INTS(SNUG_SHAPE(1), 0)),
          scaled_by(type, x.shape, SNUG_REALS(1, 0, -1, 1), 1e-9f, 5));
}

static void moved_values_keep_their_meaning(void **state) {
    (void)state;
    for_each_type(check_moves);
    for_each_type(check_images);
    for_each_type(check_mixtures);
    for_each_type(check_saturation);
}

static void what_cannot_be_converted_is_refused(void **state) {
    (void)state;
    enum { PIECES = 17 };
    snug_type type = SNUG_INT8;
    snug_test_tensor pieces[PIECES], packed = scaled_by(type, SNUG_SHAPE(PIECES), NULL, 1, 0);
    for (int i = 0; i < PIECES; i++) pieces[i] = scaled_by(type, SNUG_SCALAR, NULL, 2, 0);
    snug_test test = {.op = &snug_op_pack, .inputs = {pieces, PIECES}, .outputs = {&packed, 1}};
    assert_refused(&test, SNUG_ERROR_UNSUPPORTED, "tensors 16 and 17 need the same scale and zero point");

    float scales[2];
    snug_test_tensor channels = snug_test_per_channel(type, SNUG_SHAPE(2, 1), SNUG_REALS(1, 2), 0, scales);
    test = (snug_test){.op = &snug_op_squeeze,
                       .inputs = SNUG_TENSORS(snug_test_constant(channels)),
                       .outputs = SNUG_TENSORS(RESULT(SNUG_SHAPE(2), 1, 2))};
    assert_refused(&test, SNUG_ERROR_UNSUPPORTED, "need the same scale");

    test = (snug_test){.op = &snug_op_circular_buffer,
                       .inputs = SNUG_TENSORS(FIRST(SNUG_SHAPE(1, 1, 1, 1), 1)),
                       .outputs = SNUG_TENSORS(RESULT(SNUG_SHAPE(1, 2, 1, 1), 0, 1))};
    assert_refused(&test, SNUG_ERROR_UNSUPPORTED, "need the same scale");
}

/* Runs a model whose input 0 holds the stored values 4 and 10. Returns the last stored value of output 0. */
static int32_t run_or_refuse(const snug_draft_subgraph *graphs, size_t count, const char *refusal) {
    block model = write_model(&(snug_draft_model){.subgraphs = graphs, .subgraph_count = count}),
          arena = junk_block(1 << 14);
    snug_error error;
    snug_net *net;
    snug_status status =
        snug_load(model.data, model.bytes, &(snug_options){.error = &error}, arena.data, arena.bytes, &net);
    assert_int_equal(status, refusal ? SNUG_ERROR_UNSUPPORTED : SNUG_OK);
    int32_t last = 0;
    if (refusal) {
        assert_contains(error.message, refusal);
    } else {
        int16_t *input = snug_input(net, 0).data;
        input[0] = 4;
        input[1] = 10;
        assert_int_equal(snug_invoke(net), SNUG_OK);
        snug_tensor output = snug_output(net, 0);
        last = ((const int16_t *)output.data)[snug_element_count(&output) - 1];
    }
    free(arena.data);
    free(model.data);
    return last;
}

static snug_test_tensor pair_scaled_by(float scale) { return scaled_by(SNUG_INT16, SNUG_SHAPE(2), NULL, scale, 0); }

static void other_readers_see_a_converted_input_as_it_was(void **state) {
    (void)state;
    snug_draft_subgraph graph = {
        .tensors = SNUG_TENSORS(pair_scaled_by(1), pair_scaled_by(0.5f), pair_scaled_by(0.25f)),
        .inputs = SNUG_INDICES(0),
        .outputs = SNUG_INDICES(2),
        .operators =
            SNUG_DRAFT_OPERATORS({.op = &snug_op_maximum, .inputs = SNUG_INDICES(0, 0), .outputs = SNUG_INDICES(1)},
                                 {.op = &snug_op_add, .inputs = SNUG_INDICES(0, 1), .outputs = SNUG_INDICES(2)})};
    assert_int_equal(run_or_refuse(&graph, 1, NULL), 80);
}

static void a_pad_that_changes_the_scale_is_not_folded(void **state) {
    (void)state;
    snug_type type = SNUG_INT16;
    snug_draft_subgraph graph = {
        .tensors =
            SNUG_TENSORS(SECOND(SNUG_SHAPE(1, 1, 2, 1), 0, 0), INTS(SNUG_SHAPE(4, 2), 0, 0, 0, 0, 1, 0, 0, 0),
                         FIRST(SNUG_SHAPE(1, 1, 3, 1), 0, 0, 0),
                         snug_test_constant(scaled_by(SNUG_INT8, SNUG_SHAPE(1, 1, 3, 1), SNUG_REALS(7, 1, 2), 1, 0)),
                         RESULT(SNUG_SHAPE(1, 1, 1, 1), 0)),
        .inputs = SNUG_INDICES(0),
        .outputs = SNUG_INDICES(4),
        .operators = SNUG_DRAFT_OPERATORS(
            {.op = &snug_op_pad, .inputs = SNUG_INDICES(0, 1), .outputs = SNUG_INDICES(2)},
            {.op = &snug_op_conv_2d,
             .options = SNUG_OPTIONS(snug_test_option(0, VALID), snug_test_option(1, 1), snug_test_option(2, 1)),
             .inputs = SNUG_INDICES(2, 3),
             .outputs = SNUG_INDICES(4)})};
    assert_int_equal(run_or_refuse(&graph, 1, NULL), (4 + 2 * 10) * 4);
}

static void layers_of_different_scales_share_only_a_bias_of_zeros(void **state) {
    (void)state;
    float bias[] = {0, 0};
    snug_draft_subgraph graph = {
        .tensors =
            SNUG_TENSORS(scaled_by(SNUG_INT16, SNUG_SHAPE(1, 2), NULL, 1, 0),
                         snug_test_constant(scaled_by(SNUG_INT8, SNUG_SHAPE(2, 2), SNUG_REALS(1, 0, 0, 2), 1, 0)),
                         snug_test_constant(snug_test_quantized(SNUG_INT64, SNUG_SHAPE(2), bias, 1, 0)),
                         scaled_by(SNUG_INT16, SNUG_SHAPE(1, 2), NULL, 0.5f, 0),
                         scaled_by(SNUG_INT16, SNUG_SHAPE(1, 2), NULL, 1, 0)),
        .inputs = SNUG_INDICES(0),
        .outputs = SNUG_INDICES(4),
        .operators = SNUG_DRAFT_OPERATORS(
            {.op = &snug_op_fully_connected, .inputs = SNUG_INDICES(0, 1, 2), .outputs = SNUG_INDICES(3)},
            {.op = &snug_op_fully_connected, .inputs = SNUG_INDICES(3, 1, 2), .outputs = SNUG_INDICES(4)})};
    assert_int_equal(run_or_refuse(&graph, 1, NULL), 40);
    bias[1] = 1;
    run_or_refuse(&graph, 1,
                  "operator 1 (FULLY_CONNECTED): it shares its bias, tensor 2, with a layer of another scale");
    graph.tensors.at[3].scale = 1;
    assert_int_equal(run_or_refuse(&graph, 1, NULL), 43);
}

static void a_variable_has_one_quantization_but_zeros_suit_any_scale(void **state) {
    (void)state;
    enum { FRESH, HANDLE, START, READ };
    float start[] = {0, 0};
    snug_draft_subgraph graph = {
        .tensors =
            SNUG_TENSORS(pair_scaled_by(1), {.type = SNUG_RESOURCE},
                         snug_test_constant(scaled_by(SNUG_INT16, SNUG_SHAPE(2), start, 0.5f, 0)), pair_scaled_by(1)),
        .inputs = SNUG_INDICES(FRESH),
        .outputs = SNUG_INDICES(READ),
        .operators = SNUG_DRAFT_OPERATORS(
            {.op = &snug_op_var_handle, .outputs = SNUG_INDICES(HANDLE)},
            {.op = &snug_op_assign_variable, .inputs = SNUG_INDICES(HANDLE, START)},
            {.op = &snug_op_assign_variable, .inputs = SNUG_INDICES(HANDLE, FRESH)},
            {.op = &snug_op_read_variable, .inputs = SNUG_INDICES(HANDLE), .outputs = SNUG_INDICES(READ)})};
    assert_int_equal(run_or_refuse(&graph, 1, NULL), 10);
    graph.tensors.at[READ].zero_point = 1;
    run_or_refuse(&graph, 1, "tensor 3 needs the same scale and zero point as its variable");
    graph.tensors.at[READ] = pair_scaled_by(2);
    run_or_refuse(&graph, 1, "tensor 3 needs the same scale");
    start[1] = 1;
    run_or_refuse(&graph, 1, "tensor 0 needs the same scale");
}

static void subgraphs_take_and_give_values_as_they_are_stored(void **state) {
    (void)state;
    snug_test_tensor no = snug_test_constant(SNUG_TENSOR(bool, SNUG_SCALAR, false));
    snug_test_fields callees = SNUG_OPTIONS(snug_test_option(0, 1), snug_test_option(1, 2));
    snug_draft_operator copy = {.op = &snug_op_quantize, .inputs = SNUG_INDICES(0), .outputs = SNUG_INDICES(1)};
    snug_draft_operator calls[] = {
        {.op = &snug_op_if, .options = callees, .inputs = SNUG_INDICES(2, 0), .outputs = SNUG_INDICES(1)},
        {.op = &snug_op_while, .options = callees, .inputs = SNUG_INDICES(0), .outputs = SNUG_INDICES(1)}};
    for (int32_t loops = 0; loops < 2; loops++) {
        snug_test_tensor tensors[3][3];
        snug_draft_subgraph graphs[3];
        const int32_t indices[] = {0, 1, 2};
        for (int g = 0; g < 3; g++) {
            tensors[g][0] = tensors[g][1] = pair_scaled_by(1);
            tensors[g][2] = no;
            graphs[g] = (snug_draft_subgraph){
                {tensors[g], 3}, {indices, 1}, {&indices[1 + (loops && g == 1)], 1}, {g ? &copy : &calls[loops], 1}};
        }
        assert_int_equal(run_or_refuse(graphs, 3, NULL), 10);
        for (int changed = 0; changed < 6; changed++) {
            if (loops && changed == 3) continue; /* the condition's own business */
            tensors[changed / 2][changed % 2].scale = 2;
            run_or_refuse(graphs, 3, "need the same scale and zero point");
            tensors[changed / 2][changed % 2].scale = 1;
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moved_values_keep_their_meaning),
        cmocka_unit_test(what_cannot_be_converted_is_refused),
        cmocka_unit_test(layers_of_different_scales_share_only_a_bias_of_zeros),
        cmocka_unit_test(other_readers_see_a_converted_input_as_it_was),
        cmocka_unit_test(a_pad_that_changes_the_scale_is_not_folded),
        cmocka_unit_test(a_variable_has_one_quantization_but_zeros_suit_any_scale),
        cmocka_unit_test(subgraphs_take_and_give_values_as_they_are_stored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
