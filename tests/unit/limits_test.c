/* Each stated limit is reached in little time and memory, and a model past one is refused by name. */
#include "support/kit.h"
#include "support/large.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

/* Far more than all of this takes, and far less than one load whose time grew with the square of its size. */
enum { PROCESSOR_SECONDS = 120 };

static _Alignas(16) uint8_t arena[8 << 20];

/* Frees the model. */
static void assert_outcome(block model, size_t arena_bytes, snug_options options, snug_status status,
                           const char *text) {
    snug_error error = {0};
    snug_net *net;
    options.error = &error;
    snug_load(model.data, model.bytes, &options, arena, arena_bytes, &net);
    assert_contains(error.message, text);
    assert_int_equal(error.status, status);
    if (status == SNUG_OK) assert_int_equal(snug_invoke(net), SNUG_OK);
    free(model.data);
}

static void assert_past_limit(block model, size_t arena_bytes, const char *text) {
    assert_outcome(model, arena_bytes, (snug_options){0}, SNUG_ERROR_LIMIT, text);
}

static void assert_within_limits(block model) { assert_outcome(model, sizeof arena, (snug_options){0}, SNUG_OK, ""); }

static void large_models_load_in_proportion(void **state) {
    (void)state;
    enum { BYTES_EACH = 400 };
    for (large_kind kind = 0; kind < LARGE_NETWORK; kind++) {
        int32_t count = kind == LARGE_VARIABLES ? 16000 : 20000;
        assert_outcome(write_large_model(kind, count), (size_t)count * BYTES_EACH, (snug_options){.keep_tensors = true},
                       SNUG_OK, "");
    }
}

static void counts_are_limited(void **state) {
    (void)state;
    assert_within_limits(write_large_model(LARGE_CHAIN, 32760));
    assert_past_limit(write_large_model(LARGE_CHAIN, 32761), sizeof arena, "limit of 65520 steps, tensors or operands");
    assert_past_limit(write_large_model(LARGE_CHAIN, 65520), 0, "65521 tensors; the limit is 65520");
    assert_past_limit(write_large_model(LARGE_JOIN, 65521), 0, "65521 operator inputs; the limit is 65520");
    assert_past_limit(write_large_model(LARGE_NAMES, 65520), sizeof arena, "65521 tensors are visible");
}

static block write_copies(snug_test_tensor tensor, size_t count) {
    snug_test_tensor tensors[] = {tensor, tensor, tensor, tensor, tensor, tensor, tensor, tensor, tensor};
    snug_draft_indices all = {(const int32_t[]){0, 1, 2, 3, 4, 5, 6, 7, 8}, count};
    return write_graph(&(snug_draft_subgraph){.tensors = {tensors, count}, .inputs = all, .outputs = all});
}

static void sizes_are_limited(void **state) {
    (void)state;
    snug_test_tensor large = snug_test_float(SNUG_SHAPE(1024, 1024, 60), NULL);
    assert_outcome(write_copies(large, 1), 4096, (snug_options){0}, SNUG_ERROR_ARENA, "the model needs 25165");
    assert_past_limit(write_copies(large, 2), 4096, "activations pass the limit of 268435440 bytes");
    assert_past_limit(write_copies(large, 9), 4096, "activations pass the limit of 268435440 bytes");
    assert_past_limit(write_copies(snug_test_variable(large), 2), 4096, "state would pass the limit");

    /* Refused unread, so the bytes need not exist. */
    block model = write_copies(large, 1);
    model.bytes = 268435441;
    assert_past_limit(model, 0, "268435441 bytes; the limit is 268435440");
}

/* Every subgraph but the last calls the next one, `calls` times. */
static block write_nest(size_t depth, size_t calls) {
    enum { MOST = 16 };
    snug_test_field callees[MOST];
    snug_draft_operator operators[MOST][MOST];
    snug_draft_subgraph graphs[MOST];
    for (size_t i = 0; i < depth; i++) {
        callees[i] = snug_test_option(0, (int32_t)i + 1);
        for (size_t call = 0; call < calls; call++)
            operators[i][call] = (snug_draft_operator){.op = &snug_op_call_once, .options = {&callees[i], 1}};
        graphs[i] = (snug_draft_subgraph){.operators = {operators[i], i + 1 < depth ? calls : 0}};
    }
    return write_model(&(snug_draft_model){.subgraphs = graphs, .subgraph_count = depth});
}

static void calls_are_limited(void **state) {
    (void)state;
    assert_within_limits(write_nest(8, 1));
    assert_past_limit(write_nest(9, 1), 4096, "nest deeper than the limit of 8");
    assert_past_limit(write_nest(8, 16), sizeof arena, "limit of 65520");

    /* Operators whose results nobody reads make no steps, but must still be walked at every call. */
    static const int32_t operands[60000];
    snug_draft_operator call = {.op = &snug_op_call_once, .options = SNUG_OPTIONS(snug_test_option(0, 1))};
    snug_draft_subgraph graphs[] = {
        {.operators = SNUG_DRAFT_OPERATORS(call, call, call, call, call)},
        {.tensors = SNUG_TENSORS(snug_test_float(SNUG_SCALAR, NULL)),
         .operators = SNUG_DRAFT_OPERATORS({.op = &snug_op_add_n, .inputs = {operands, 60000}})}};
    assert_past_limit(write_model(&(snug_draft_model){.subgraphs = graphs, .subgraph_count = 2}), 4096,
                      "with every call laid out");
}

static void assert_handles(size_t count, int name_bytes, snug_status status, const char *text) {
    enum { MOST = 1025 };
    static struct {
        snug_test_field option;
        int32_t index;
        char name[MOST + 1];
    } handles[MOST];
    static snug_test_tensor tensors[MOST];
    static snug_draft_operator operators[MOST];
    for (size_t i = 0; i < count; i++) {
        (void)snprintf(handles[i].name, sizeof handles[i].name, "%0*zu", name_bytes, i);
        handles[i].option = snug_test_text_option(1, handles[i].name);
        handles[i].index = (int32_t)i;
        tensors[i] = snug_test_stored(SNUG_RESOURCE, SNUG_SCALAR, NULL);
        operators[i] = (snug_draft_operator){
            .op = &snug_op_var_handle, .outputs = {&handles[i].index, 1}, .options = {&handles[i].option, 1}};
    }
    block model = write_graph(&(snug_draft_subgraph){.tensors = {tensors, count}, .operators = {operators, count}});
    assert_outcome(model, sizeof arena, (snug_options){.keep_tensors = true}, status, text);
}

static void resources_are_limited(void **state) {
    (void)state;
    assert_handles(1024, 4, SNUG_OK, "");
    assert_handles(1025, 4, SNUG_ERROR_LIMIT, "limit of 1024 resource variables");
    assert_handles(2, 1024, SNUG_OK, "");
    assert_handles(2, 1025, SNUG_ERROR_LIMIT, "name passes the limit of 1024 bytes");
}

int main(void) {
    if (setrlimit(RLIMIT_CPU, &(struct rlimit){PROCESSOR_SECONDS, PROCESSOR_SECONDS})) return 1;
    const struct CMUnitTest tests[] = {cmocka_unit_test(large_models_load_in_proportion),
                                       cmocka_unit_test(counts_are_limited), cmocka_unit_test(sizes_are_limited),
                                       cmocka_unit_test(calls_are_limited), cmocka_unit_test(resources_are_limited)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
