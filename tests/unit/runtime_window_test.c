/* Slices whose bounds are computed as the model runs. The fixtures named window_* have the converter's own forms. */
#include "support/files.h"
#include "support/kit.h"
#include <stdlib.h>
#include <string.h>

enum { EXTENT = 7, ARENA_BYTES = 4096 };
enum { SIGNAL, POSITION, OTHER, SPAN, ZERO, STEPS, FLAT_SHAPE, END, BEGINS, ENDS, WINDOW, FLAT };
enum { BEGIN_MASK_SLOT, END_MASK_SLOT };

/* x[:, i:end:step], where `end` is i + span, or another input. The window may then be reshaped. */
typedef struct window_case {
    int32_t span, step;
    bool end_is_input;
    int32_t declared_extent, reshaped_count; /* 0 for none */
} window_case;

static block write_window(window_case given) {
    snug_test_tensor scalar = {.type = SNUG_INT32}, pair = {.type = SNUG_INT32, .shape = SNUG_SHAPE(2)};
    snug_draft_subgraph graph = {
        .tensors = SNUG_TENSORS(
            {.type = SNUG_INT16, .shape = SNUG_SHAPE(2, EXTENT)}, scalar, scalar,
            snug_test_constant(SNUG_TENSOR(int32_t, SNUG_SCALAR, given.span)),
            snug_test_constant(SNUG_TENSOR(int32_t, SNUG_SCALAR, 0)),
            snug_test_constant(SNUG_TENSOR(int32_t, SNUG_SHAPE(2), 1, given.step)),
            snug_test_constant(SNUG_TENSOR(int32_t, SNUG_SHAPE(1), given.reshaped_count)), scalar, pair, pair,
            {.type = SNUG_INT16, .shape = given.declared_extent ? SNUG_SHAPE(2, given.declared_extent) : SNUG_SCALAR},
            {.type = SNUG_INT16, .shape = SNUG_SHAPE(given.reshaped_count)}),
        .inputs = SNUG_INDICES(SIGNAL, POSITION, OTHER),
        .outputs = SNUG_INDICES(given.reshaped_count ? FLAT : WINDOW),
        .operators = SNUG_DRAFT_OPERATORS(
            {.op = &snug_op_add, .inputs = SNUG_INDICES(POSITION, SPAN), .outputs = SNUG_INDICES(END)},
            {.op = &snug_op_pack,
             .inputs = SNUG_INDICES(ZERO, POSITION),
             .outputs = SNUG_INDICES(BEGINS),
             .options = SNUG_OPTIONS(snug_test_option(0, 2))},
            {.op = &snug_op_pack,
             .inputs = SNUG_INDICES(ZERO, given.end_is_input ? OTHER : END),
             .outputs = SNUG_INDICES(ENDS),
             .options = SNUG_OPTIONS(snug_test_option(0, 2))},
            {.op = &snug_op_strided_slice,
             .inputs = SNUG_INDICES(SIGNAL, BEGINS, ENDS, STEPS),
             .outputs = SNUG_INDICES(WINDOW),
             .options = SNUG_OPTIONS(snug_test_option(BEGIN_MASK_SLOT, 1), snug_test_option(END_MASK_SLOT, 1))},
            {.op = &snug_op_reshape, .inputs = SNUG_INDICES(WINDOW, FLAT_SHAPE), .outputs = SNUG_INDICES(FLAT)})};
    return write_graph(&graph);
}

/* Lists the indices that Python's x[begin:end:step] selects, and returns how many there are. */
static int32_t select_indices(int64_t begin, int64_t end, int32_t step, int32_t indices[EXTENT]) {
    if (begin < 0) begin += EXTENT;
    if (end < 0) end += EXTENT;
    if (step > 0 && begin < 0) begin = 0;
    if (step < 0 && begin >= EXTENT) begin = EXTENT - 1;
    int32_t count = 0;
    for (int64_t i = begin; i >= 0 && i < EXTENT && (step > 0 ? i < end : i > end); i += step)
        indices[count++] = (int32_t)i;
    return count;
}

/* The invoke must give the window if it has `kept` indices, and fail otherwise. True if it gave one. */
static bool check_position(snug_net *net, int32_t begin, int32_t end, int32_t step, int32_t kept) {
    int16_t *signal = snug_input(net, SIGNAL).data;
    for (int32_t i = 0; i < 2 * EXTENT; i++) signal[i] = (int16_t)(1000 + i);
    memcpy(snug_input(net, POSITION).data, &begin, sizeof begin);
    memcpy(snug_input(net, OTHER).data, &end, sizeof end);
    int32_t indices[EXTENT];
    bool fits = select_indices(begin, end, step, indices) == kept;
    assert_int_equal(snug_invoke(net), fits ? SNUG_OK : SNUG_ERROR_INDEX);
    const int16_t *window = snug_output(net, 0).data;
    for (int32_t i = 0; fits && i < 2 * kept; i++)
        assert_int_equal(window[i], 1000 + i / kept * EXTENT + indices[i % kept]);
    return fits;
}

static void check_every_position(window_case given, int32_t kept) {
    block model = write_window(given), arena = junk_block(ARENA_BYTES);
    snug_net *net;
    assert_int_equal(snug_load(model.data, model.bytes, NULL, arena.data, arena.bytes, &net), SNUG_OK);
    assert_int_equal(snug_output(net, 0).bytes, 2 * (size_t)kept * sizeof(int16_t));
    int32_t windows = 0;
    for (int32_t begin = -2 * EXTENT; begin <= 2 * EXTENT; begin++) {
        windows += check_position(net, begin, begin + given.span, given.step, kept);
        if (given.end_is_input) check_position(net, begin, EXTENT - 1, given.step, kept);
    }
    assert_true(windows > 0);
    assert_false(check_position(net, INT32_MIN + EXTENT, INT32_MIN + EXTENT + given.span, given.step, kept));
    assert_false(check_position(net, INT32_MAX - EXTENT, INT32_MAX - EXTENT + given.span, given.step, kept));
    free(model.data);
    free(arena.data);
}

static void proved_windows_are_those_of_python(void **state) {
    (void)state;
    for (int32_t step = 1; step <= 3; step++) {
        for (int32_t span = 1; span < EXTENT; span++) {
            check_every_position((window_case){.span = span, .step = step}, (span + step - 1) / step);
            check_every_position((window_case){.span = -span, .step = -step}, (span + step - 1) / step);
        }
    }
}

static void a_declared_size_is_checked_at_each_invoke(void **state) {
    (void)state;
    check_every_position((window_case){.span = 3, .step = 1, .end_is_input = true, .declared_extent = 3}, 3);
    check_every_position((window_case){.span = 4, .step = 2, .end_is_input = true, .reshaped_count = 4}, 2);
}

static void expect_refusal(window_case given, size_t operator_count, snug_status status, const char *text) {
    static const snug_operator *const operators[] = {&snug_op_add, &snug_op_pack, &snug_op_strided_slice,
                                                     &snug_op_reshape, &snug_op_runtime_window};
    block model = write_window(given), arena = junk_block(ARENA_BYTES);
    snug_error error;
    snug_net *net;
    assert_int_equal(snug_load_with(operators, operator_count, model.data, model.bytes,
                                    &(snug_options){.error = &error}, arena.data, arena.bytes, &net),
                     status);
    assert_contains(error.message, text);
    free(model.data);
    free(arena.data);
}

static void other_sizes_are_refused(void **state) {
    (void)state;
    const char *advice = "make its end its begin plus a constant";
    expect_refusal((window_case){.step = 1, .end_is_input = true}, 5, SNUG_ERROR_DYNAMIC_SHAPE, advice);
    expect_refusal((window_case){.span = EXTENT + 1, .step = 1}, 5, SNUG_ERROR_DYNAMIC_SHAPE, advice);
    expect_refusal((window_case){.span = -2, .step = 1}, 5, SNUG_ERROR_DYNAMIC_SHAPE, advice);
    expect_refusal((window_case){.step = 1, .end_is_input = true, .reshaped_count = 5}, 5, SNUG_ERROR_DYNAMIC_SHAPE,
                   advice);
    expect_refusal((window_case){.step = 2, .end_is_input = true, .declared_extent = 5}, 5, SNUG_ERROR_MALFORMED,
                   "5 elements do not fit in axis 1");
    expect_refusal((window_case){.span = 2, .step = 0}, 5, SNUG_ERROR_MALFORMED, "the stride of axis 1 is 0");
    expect_refusal((window_case){.span = 2, .step = 1}, 4, SNUG_ERROR_DYNAMIC_SHAPE, "decides a shape");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(proved_windows_are_those_of_python),
                                       cmocka_unit_test(a_declared_size_is_checked_at_each_invoke),
                                       cmocka_unit_test(other_sizes_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
