/* Tensor lists in hand-made graphs. The fixtures named list_* have the converter's own forms. */
#include "support/files.h"
#include "support/kit.h"
#include <stdlib.h>
#include <string.h>

enum { LENGTH = 50, WIDTH = 64, LIST_BYTES = LENGTH * WIDTH * 4, ARENA_BYTES = 8 * LIST_BYTES };

#define NUMBER(value) snug_test_constant(SNUG_TENSOR(int32_t, SNUG_SCALAR, value))
#define ONE_NODE(name, output, ...) \
    { .op = &snug_op_##name, .inputs = SNUG_INDICES(__VA_ARGS__), .outputs = SNUG_INDICES(output) }

static const snug_test_tensor list = {.type = (snug_type)14}, integers = {.type = SNUG_INT32},
                              item = {.type = SNUG_INT32, .shape = {1, {WIDTH}}};

static _Alignas(16) uint8_t arena[ARENA_BYTES];
static block model;
static snug_error error;
static snug_net *net;

static snug_status load(block written, bool keep_tensors) {
    free(model.data);
    model = written;
    memset(arena, 0xa5, sizeof arena);
    return snug_load(model.data, model.bytes, &(snug_options){.error = &error, .keep_tensors = keep_tensors}, arena,
                     sizeof arena, &net);
}

static void set_input(size_t position, int32_t value) {
    snug_tensor input = snug_input(net, position);
    for (size_t i = 0; i < snug_element_count(&input); i++) ((int32_t *)input.data)[i] = value;
}

static void expect_item(size_t output, size_t index, int32_t value) {
    const int32_t *items = snug_output(net, output).data;
    for (size_t i = 0; i < WIDTH; i++) assert_int_equal(items[index * WIDTH + i], value);
}

/* While i < rounds: a[i] = x + i, and b stays. One list starts both. With `exchanges` the body returns (b, a). */
static block write_loop(bool exchanges) {
    enum { I, ROUNDS, X, A, B, CONSTANT, NEXT, SUM, WRITTEN };
    snug_draft_subgraph graphs[] = {
        {.tensors = SNUG_TENSORS(NUMBER(0), integers, item, NUMBER(LENGTH), list, integers, integers, item, list, list,
                                 integers),
         .inputs = SNUG_INDICES(ROUNDS, X),
         .outputs = SNUG_INDICES(10),
         .operators = SNUG_DRAFT_OPERATORS(ONE_NODE(tensor_list_reserve, 4, I, 3),
                                           {.op = &snug_op_while,
                                            .inputs = SNUG_INDICES(I, ROUNDS, X, 4, 4),
                                            .outputs = SNUG_INDICES(5, 6, 7, 8, 9),
                                            .options = SNUG_OPTIONS(snug_test_option(0, 1), snug_test_option(1, 2))},
                                           ONE_NODE(tensor_list_stack, 10, 8, I))},
        {.tensors = SNUG_TENSORS(integers, integers, item, list, list, {.type = SNUG_BOOL}),
         .inputs = SNUG_INDICES(I, ROUNDS, X, A, B),
         .outputs = SNUG_INDICES(5),
         .operators = SNUG_DRAFT_OPERATORS(ONE_NODE(less, 5, I, ROUNDS))},
        {.tensors = SNUG_TENSORS(integers, integers, item, list, list, NUMBER(1), integers, item, list),
         .inputs = SNUG_INDICES(I, ROUNDS, X, A, B),
         .outputs = SNUG_INDICES(NEXT, ROUNDS, X, exchanges ? B : WRITTEN, exchanges ? WRITTEN : B),
         .operators = SNUG_DRAFT_OPERATORS(ONE_NODE(add, NEXT, I, CONSTANT), ONE_NODE(add, SUM, X, I),
                                           ONE_NODE(tensor_list_set_item, WRITTEN, A, I, SUM))}};
    return write_model(&(snug_draft_model){.subgraphs = graphs, .subgraph_count = 3});
}

static void run_loop(int32_t rounds) {
    set_input(0, rounds);
    set_input(1, 100);
    assert_int_equal(snug_invoke(net), SNUG_OK);
    assert_int_equal(snug_output(net, 0).bytes, LIST_BYTES);
    for (int32_t i = 0; i < LENGTH; i++) expect_item(0, (size_t)i, i < rounds ? 100 + i : 0);
}

static void a_loop_writes_its_list_in_place(void **state) {
    (void)state;
    assert_int_equal(load(write_loop(false), false), SNUG_OK);
    assert_in_range(snug_arena_bytes(net), LIST_BYTES, LIST_BYTES + LIST_BYTES / 4);
    run_loop(LENGTH);
    run_loop(3);
    run_loop(0);
    set_input(0, LENGTH + 1);
    assert_int_equal(snug_invoke(net), SNUG_ERROR_INDEX);
}

static void a_loop_copies_its_list_when_tensors_are_kept(void **state) {
    (void)state;
    assert_int_equal(load(write_loop(false), true), SNUG_OK);
    run_loop(LENGTH);
    run_loop(3);
}

static void a_loop_may_exchange_its_lists(void **state) {
    (void)state;
    assert_int_equal(load(write_loop(true), false), SNUG_OK);
    set_input(0, 5);
    set_input(1, 100);
    assert_int_equal(snug_invoke(net), SNUG_OK);
    for (int32_t i = 0; i < LENGTH; i++) expect_item(0, (size_t)i, i == 1 || i == 3 ? 100 + i : 0);
}

enum { INDEX, FIRST, SECOND, COUNT, BLANK, ONCE, TWICE, NEWER, OLDER, PICKED };

/* once = blank with [0] = first; twice = once with [index] = second. Reads `once` after making `twice`. */
static block write_two_writes(snug_test_tensor count, snug_test_tensor second, int32_t last_output) {
    enum { ZERO = PICKED + 1 };
    return write_graph(&(snug_draft_subgraph){
        .tensors =
            SNUG_TENSORS(integers, item, second, count, list, list, list, integers, integers, integers, NUMBER(0)),
        .inputs = count.kind == SNUG_TEST_CONSTANT ? SNUG_INDICES(INDEX, FIRST, SECOND)
                                                   : SNUG_INDICES(INDEX, FIRST, SECOND, COUNT),
        .outputs = SNUG_INDICES(NEWER, OLDER, last_output),
        .operators = SNUG_DRAFT_OPERATORS(
            ONE_NODE(tensor_list_reserve, BLANK, ZERO, COUNT), ONE_NODE(tensor_list_set_item, ONCE, BLANK, ZERO, FIRST),
            ONE_NODE(tensor_list_set_item, TWICE, ONCE, INDEX, SECOND), ONE_NODE(tensor_list_stack, NEWER, TWICE, ZERO),
            ONE_NODE(tensor_list_stack, OLDER, ONCE, ZERO),
            ONE_NODE(tensor_list_get_item, PICKED, ONCE, INDEX, ZERO))});
}

static void a_write_leaves_the_old_list_as_it_was(void **state) {
    (void)state;
    assert_int_equal(load(write_two_writes(NUMBER(2), item, PICKED), false), SNUG_OK);
    for (int32_t index = -1; index <= 2; index++) {
        set_input(INDEX, index);
        set_input(FIRST, 7);
        set_input(SECOND, 9);
        bool is_inside = index == 0 || index == 1;
        assert_int_equal(snug_invoke(net), is_inside ? SNUG_OK : SNUG_ERROR_INDEX);
        if (!is_inside) continue;
        expect_item(0, 0, index ? 7 : 9);
        expect_item(0, 1, index ? 9 : 0);
        expect_item(1, 0, 7);
        expect_item(1, 1, 0);
        expect_item(2, 0, index ? 0 : 7);
    }
}

static void expect_refusal(block written, snug_status status, const char *text) {
    assert_int_equal(load(written, false), status);
    assert_contains(error.message, text);
}

static void lists_of_no_fixed_form_are_refused(void **state) {
    (void)state;
    snug_test_tensor bytes = {.type = SNUG_INT8, .shape = SNUG_SHAPE(WIDTH)};
    expect_refusal(write_two_writes(integers, item, PICKED), SNUG_ERROR_DYNAMIC_SHAPE, "make it a constant");
    expect_refusal(write_two_writes(NUMBER(0), item, PICKED), SNUG_ERROR_DYNAMIC_SHAPE,
                   "give the TensorArray its full size");
    expect_refusal(write_two_writes(NUMBER(INT32_MAX), item, PICKED), SNUG_ERROR_LIMIT, "its list passes the limit");
    expect_refusal(write_two_writes(NUMBER(2), integers, PICKED), SNUG_ERROR_DYNAMIC_SHAPE,
                   "shape of its items, varies");
    expect_refusal(write_two_writes(NUMBER(2), bytes, PICKED), SNUG_ERROR_DYNAMIC_SHAPE, "shape of its items, varies");
    expect_refusal(write_two_writes(NUMBER(2), snug_test_scaled(bytes, 1, 0), PICKED), SNUG_ERROR_UNSUPPORTED,
                   "is quantized");
    expect_refusal(write_two_writes(NUMBER(2), item, TWICE), SNUG_ERROR_UNSUPPORTED, "of tensor 6 is not supported");
}

static void lists_and_variables_are_not_confused(void **state) {
    (void)state;
    snug_draft_operator handle = {.op = &snug_op_var_handle, .outputs = SNUG_INDICES(1)};
    snug_draft_subgraph graph = {.tensors = SNUG_TENSORS(NUMBER(1), list, item), .outputs = SNUG_INDICES(2)};
    graph.operators = SNUG_DRAFT_OPERATORS(ONE_NODE(tensor_list_reserve, 1, 0, 0), ONE_NODE(read_variable, 2, 1));
    expect_refusal(write_graph(&graph), SNUG_ERROR_MALFORMED, "does not come from a VAR_HANDLE");
    graph.operators = SNUG_DRAFT_OPERATORS(handle, ONE_NODE(tensor_list_stack, 2, 1, 0));
    expect_refusal(write_graph(&graph), SNUG_ERROR_UNSUPPORTED, "tensor 1 is not a list");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_loop_writes_its_list_in_place),
                                       cmocka_unit_test(a_loop_copies_its_list_when_tensors_are_kept),
                                       cmocka_unit_test(a_loop_may_exchange_its_lists),
                                       cmocka_unit_test(a_write_leaves_the_old_list_as_it_was),
                                       cmocka_unit_test(lists_of_no_fixed_form_are_refused),
                                       cmocka_unit_test(lists_and_variables_are_not_confused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
