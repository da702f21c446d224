/* The SLICE, SLICE and CONCATENATION with which a converted loop stores an item in a list. */
#include "support/files.h"
#include "support/kit.h"
#include <stdlib.h>
#include <string.h>

enum { LIST, ITEM, HEAD_SIZES, TAIL_BEGINS, ZEROS, TO_THE_END, HEAD, TAIL, UPDATED };

typedef struct splice_case {
    int32_t sizes[2], begins[2];
    int32_t item_width, last_piece;
} splice_case;

static snug_status run_splice(splice_case given, int8_t result[6]) {
    snug_test_tensor vector = {.type = SNUG_INT32, .shape = SNUG_SHAPE(2)}, open = {.type = SNUG_INT8};
    snug_draft_subgraph graph = {
        .tensors = SNUG_TENSORS({.type = SNUG_INT8, .shape = SNUG_SHAPE(3, 2)},
                                {.type = SNUG_INT8, .shape = SNUG_SHAPE(1, given.item_width)}, vector, vector,
                                snug_test_constant(SNUG_TENSOR(int32_t, SNUG_SHAPE(2), 0, 0)),
                                snug_test_constant(SNUG_TENSOR(int32_t, SNUG_SHAPE(2), -1, -1)), open, open, open),
        .inputs = SNUG_INDICES(LIST, ITEM, HEAD_SIZES, TAIL_BEGINS),
        .outputs = SNUG_INDICES(UPDATED),
        .operators = SNUG_DRAFT_OPERATORS(
            {.op = &snug_op_slice, .inputs = SNUG_INDICES(LIST, ZEROS, HEAD_SIZES), .outputs = SNUG_INDICES(HEAD)},
            {.op = &snug_op_slice,
             .inputs = SNUG_INDICES(LIST, TAIL_BEGINS, TO_THE_END),
             .outputs = SNUG_INDICES(TAIL)},
            {.op = &snug_op_concatenation,
             .inputs = SNUG_INDICES(HEAD, ITEM, given.last_piece),
             .outputs = SNUG_INDICES(UPDATED)})};
    block model = write_graph(&graph), arena = junk_block(4096);
    snug_net *net;
    snug_status status = snug_load(model.data, model.bytes, NULL, arena.data, arena.bytes, &net);
    if (status == SNUG_OK) {
        memcpy(snug_input(net, LIST).data, (int8_t[]){1, 2, 3, 4, 5, 6}, 6);
        memcpy(snug_input(net, ITEM).data, (int8_t[]){8, 9}, 2);
        memcpy(snug_input(net, HEAD_SIZES).data, given.sizes, sizeof given.sizes);
        memcpy(snug_input(net, TAIL_BEGINS).data, given.begins, sizeof given.begins);
        status = snug_invoke(net);
        memcpy(result, snug_output(net, 0).data, 6);
    }
    free(model.data);
    free(arena.data);
    return status;
}

static void the_item_replaces_any_entry(void **state) {
    (void)state;
    static const int8_t expected[3][6] = {{8, 9, 3, 4, 5, 6}, {1, 2, 8, 9, 5, 6}, {1, 2, 3, 4, 8, 9}};
    for (int32_t i = 0; i < 3; i++) {
        int8_t result[6];
        assert_int_equal(run_splice((splice_case){{i, i ? -1 : 2}, {i + 1, 0}, 2, TAIL}, result), SNUG_OK);
        assert_memory_equal(result, expected[i], sizeof result);
    }
}

static void slices_that_do_not_make_up_the_list_fail(void **state) {
    (void)state;
    static const splice_case wrong[] = {{{3, -1}, {4, 0}, 2, TAIL}, {{-1, -1}, {0, 0}, 2, TAIL},
                                        {{1, -1}, {1, 0}, 2, TAIL}, {{1, 1}, {2, 0}, 2, TAIL},
                                        {{1, -1}, {2, 1}, 2, TAIL}, {{INT32_MAX, -1}, {INT32_MIN, 0}, 2, TAIL}};
    int8_t result[6];
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        assert_int_equal(run_splice(wrong[i], result), SNUG_ERROR_INDEX);
}

static void other_joins_of_varying_slices_are_refused(void **state) {
    (void)state;
    static const splice_case other[] = {{.item_width = 3, .last_piece = TAIL},
                                        {.item_width = 2, .last_piece = HEAD},
                                        {.item_width = 2, .last_piece = ITEM}};
    int8_t result[6];
    for (size_t i = 0; i < sizeof other / sizeof *other; i++)
        assert_int_equal(run_splice(other[i], result), SNUG_ERROR_DYNAMIC_SHAPE);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_item_replaces_any_entry),
                                       cmocka_unit_test(slices_that_do_not_make_up_the_list_fail),
                                       cmocka_unit_test(other_joins_of_varying_slices_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
