/* The read, slice, concatenation and assignment with which a streaming model keeps its recent inputs. */
#include "support/files.h"
#include "support/kit.h"
#include "support/random.h"
#include <snug/arena.h>
#include <stdlib.h>
#include <string.h>

enum { FRESH, HANDLE, OTHER_HANDLE, READ, WINDOW, END, BEGIN, STOP, STRIDES, RESULT, EXTRA };
enum { INVOKES = 6, MOST_BYTES = 4096 };

/* Each but the first keeps the four from being one step. */
typedef enum line_twist {
    NO_TWIST,
    KEEPS_THE_START,
    PUTS_FRESH_FIRST,
    JOINS_SEVERAL_STREAMS,
    SHOWS_THE_OLD_VALUE,
    USES_THE_WINDOW_EARLY,
    ASSIGNS_AGAIN,
    ASSIGNS_AGAIN_BY_NAME,
    TWIST_COUNT
} line_twist;

typedef struct line_case {
    bool slices_first;
    int32_t history, fresh, width;
    line_twist twist;
} line_case;

static snug_test_tensor frames_of(const line_case *line, int32_t frames) {
    return snug_test_float(SNUG_SHAPE(line->twist == JOINS_SEVERAL_STREAMS ? 2 : 1, frames, line->width), NULL);
}

static block write_line(const line_case *line) {
    int32_t kept = line->slices_first ? line->history - line->fresh : line->history;
    int32_t begin[] = {0, line->twist == KEEPS_THE_START ? 0 : line->fresh, 0};
    int32_t stop[] = {2, begin[1] + kept, line->width}, strides[] = {1, 1, 1};
    int32_t past = line->slices_first ? END : READ, sliced = line->slices_first ? READ : WINDOW;
    int32_t assigned = line->slices_first ? WINDOW : END;
    snug_test_fields name = SNUG_OPTIONS(snug_test_text_option(1, "line"));
    snug_draft_operator slice = {.op = &snug_op_strided_slice,
                                 .inputs = SNUG_INDICES(sliced, BEGIN, STOP, STRIDES),
                                 .outputs = SNUG_INDICES(END)},
                        join = {.op = &snug_op_concatenation,
                                .options = SNUG_OPTIONS(snug_test_option(0, 1)),
                                .inputs = line->twist == PUTS_FRESH_FIRST ? SNUG_INDICES(FRESH, past)
                                                                          : SNUG_INDICES(past, FRESH),
                                .outputs = SNUG_INDICES(WINDOW)},
                        assign = {.op = &snug_op_assign_variable, .inputs = SNUG_INDICES(HANDLE, assigned)},
                        use = {.op = &snug_op_neg, .inputs = SNUG_INDICES(WINDOW), .outputs = SNUG_INDICES(RESULT)},
                        handle = {.op = &snug_op_var_handle, .options = name, .outputs = SNUG_INDICES(OTHER_HANDLE)},
                        square = {.op = &snug_op_square,
                                  .inputs = SNUG_INDICES(assigned),
                                  .outputs = SNUG_INDICES(EXTRA)},
                        again = {.op = &snug_op_assign_variable,
                                 .inputs = SNUG_INDICES(line->twist == ASSIGNS_AGAIN ? HANDLE : OTHER_HANDLE, EXTRA)};
    snug_draft_operator operators[9] = {
        {.op = &snug_op_var_handle, .options = name, .outputs = SNUG_INDICES(HANDLE)},
        {.op = &snug_op_read_variable, .inputs = SNUG_INDICES(HANDLE), .outputs = SNUG_INDICES(READ)},
        line->slices_first ? slice : join,
        line->slices_first ? join : slice};
    size_t count = 4;
    if (line->twist == USES_THE_WINDOW_EARLY) operators[count++] = use;
    operators[count++] = assign;
    if (line->twist == ASSIGNS_AGAIN_BY_NAME) operators[count++] = handle;
    if (line->twist >= ASSIGNS_AGAIN) {
        operators[count++] = square;
        operators[count++] = again;
    }
    if (line->twist != USES_THE_WINDOW_EARLY) operators[count++] = use;

    snug_test_tensor resource = {.type = SNUG_RESOURCE}, window = frames_of(line, kept + line->fresh);
    return write_graph(&(snug_draft_subgraph){
        .tensors =
            SNUG_TENSORS(frames_of(line, line->fresh), resource, resource, frames_of(line, line->history), window,
                         frames_of(line, kept), snug_test_constant(snug_test_stored(SNUG_INT32, SNUG_SHAPE(3), begin)),
                         snug_test_constant(snug_test_stored(SNUG_INT32, SNUG_SHAPE(3), stop)),
                         snug_test_constant(snug_test_stored(SNUG_INT32, SNUG_SHAPE(3), strides)), window,
                         frames_of(line, line->history)),
        .inputs = SNUG_INDICES(FRESH),
        .outputs = line->twist == SHOWS_THE_OLD_VALUE ? SNUG_INDICES(RESULT, READ) : SNUG_INDICES(RESULT),
        .operators = {operators, count}});
}

static void note_operator(void *user, const snug_step_event *event) {
    *(uint32_t *)user |= 1u << event->operator_index;
}

/* Returns a bit for each operator that had a step. */
static uint32_t run_line(block model, bool keep_tensors, uint8_t results[INVOKES][MOST_BYTES]) {
    block arena = junk_block(1 << 15);
    snug_net *net;
    assert_int_equal(snug_load(model.data, model.bytes, &(snug_options){.keep_tensors = keep_tensors}, arena.data,
                               arena.bytes, &net),
                     SNUG_OK);
    uint32_t operators = 0;
    snug_hooks hooks = {.step = note_operator, .user = &operators};
    snug_set_hooks(net, &hooks);
    uint64_t seed = 7;
    memset(results, 0, (size_t)INVOKES * MOST_BYTES);
    for (int i = 0; i < INVOKES; i++) {
        if (i == INVOKES - 2) assert_int_equal(snug_reset(net), SNUG_OK);
        snug_tensor input = snug_input(net, 0);
        for (size_t k = 0; k < input.bytes / sizeof(float); k++) ((float *)input.data)[k] = random_real(&seed, -1, 1);
        assert_int_equal(snug_invoke(net), SNUG_OK);
        memcpy(results[i], snug_output(net, 0).data, snug_output(net, 0).bytes);
    }
    free(arena.data);
    return operators;
}

static void only_a_true_line_is_one_step_and_results_never_change(void **state) {
    (void)state;
    static uint8_t expected[INVOKES][MOST_BYTES], actual[INVOKES][MOST_BYTES];
    uint64_t seed = 1;
    for (int round = 0; round < 20 * TWIST_COUNT; round++) {
        line_case line = {.slices_first = random_between(&seed, 0, 1),
                          .history = random_between(&seed, 2, 9),
                          .width = random_between(&seed, 1, 12),
                          .twist = (line_twist)(round % TWIST_COUNT)};
        line.fresh = random_between(&seed, 1, line.slices_first ? line.history - 1 : 5);
        block model = write_line(&line);
        run_line(model, true, expected);
        bool reads_variable = run_line(model, false, actual) >> 1 & 1;
        assert_int_equal(reads_variable, line.twist != NO_TWIST);
        assert_memory_equal(actual, expected, sizeof expected);
        free(model.data);
    }
}

static void a_window_that_is_the_variable_takes_no_memory(void **state) {
    (void)state;
    block model = write_line(&(line_case){.slices_first = true, .history = 100, .fresh = 1, .width = 8});
    block arena = junk_block(1 << 15);
    snug_usage usage;
    snug_net *net;
    snug_options options = {.optimize = SNUG_OPTIMIZE_SPEED, .usage = &usage};
    assert_int_equal(snug_load(model.data, model.bytes, &options, arena.data, arena.bytes, &net), SNUG_OK);
    assert_int_equal(usage.categories[SNUG_CATEGORY_ACTIVATIONS].requested_bytes,
                     snug_input(net, 0).bytes + snug_output(net, 0).bytes);
    free(model.data);
    free(arena.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_a_true_line_is_one_step_and_results_never_change),
                                       cmocka_unit_test(a_window_that_is_the_variable_takes_no_memory)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
