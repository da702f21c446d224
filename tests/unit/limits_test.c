/* Each stated limit is reached in little time and memory, and a model past one is refused by name. */
#include "builder/custom.h"
#include "load/load.h"
#include "support/kit.h"
#include "support/large.h"

#include <snug/sharing.h>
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

static void assert_loads_over_regions(large_kind kind, int32_t count, int times) {
    static _Alignas(16) uint8_t fast[SNUG_MAX_REGIONS - 1][128];
    const snug_region regions[] = {
        {fast[0], sizeof *fast}, {fast[1], sizeof *fast}, {fast[2], sizeof *fast}, {arena, sizeof arena}};
    block model = write_large_model(kind, count);
    while (times--) {
        snug_shared *shared;
        snug_net *net;
        assert_int_equal(snug_shared_create_regions(regions, SNUG_MAX_REGIONS, NULL, &shared), SNUG_OK);
        assert_int_equal(snug_shared_load(shared, model.data, model.bytes, NULL, NULL, &net), SNUG_OK);
        assert_int_equal(snug_invoke(net), SNUG_OK);
    }
    free(model.data);
}

static void large_models_share_an_arena_in_proportion(void **state) {
    (void)state;
    for (large_kind kind = 0; kind < LARGE_NETWORK; kind++) assert_loads_over_regions(kind, 8000, 1);
    /* Often enough that comparing each output with each other would pass the cap. */
    assert_loads_over_regions(LARGE_NAMES, 65519, 30);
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

    /* Each fits, but not both. */
    snug_test_tensor parts[] = {large, snug_test_variable(large)};
    snug_draft_subgraph both = {.tensors = {parts, 2}, .inputs = SNUG_INDICES(0, 1)};
    assert_past_limit(write_graph(&both), 4096, "the limit is 268435440");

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

static void assert_lists(size_t subgraphs, size_t operators, size_t outputs, snug_status status, const char *text) {
    enum { MOST = 65521 };
    static const int32_t zeros[MOST];
    static snug_draft_subgraph graphs[MOST];
    static snug_draft_operator nodes[MOST];
    /* Nothing calls the last subgraph, so it is only verified. */
    snug_test_tensor scalar = snug_test_float(SNUG_SCALAR, NULL);
    nodes[0].outputs = (snug_draft_indices){zeros, outputs};
    graphs[subgraphs - 1] = (snug_draft_subgraph){.tensors = {&scalar, 1}, .operators = {nodes, operators}};
    block model = junk_block(16 << 20);
    snug_draft_model draft = {.subgraphs = graphs, .subgraph_count = subgraphs};
    assert_int_equal(snug_write_model(&draft, model.data, model.bytes, &model.bytes), SNUG_OK);
    graphs[subgraphs - 1] = (snug_draft_subgraph){0};
    assert_outcome(model, 4096, (snug_options){0}, status, text);
}

static void lists_are_limited(void **state) {
    (void)state;
    assert_lists(65520, 65520, 65520, SNUG_OK, "");
    assert_lists(65521, 1, 1, SNUG_ERROR_LIMIT, "65521 subgraphs; the limit is 65520");
    assert_lists(2, 65521, 1, SNUG_ERROR_LIMIT, "65521 operators; the limit is 65520");
    assert_lists(2, 1, 65521, SNUG_ERROR_LIMIT, "65521 operator outputs; the limit is 65520");
}

/* A chain through `count` tensors, which take turns at two offsets. */
static void assert_offline_chain(int32_t count, bool follow, snug_status status, const char *text) {
    enum { MOST = 8193, HEADER = 3 };
    static int32_t plan[HEADER + MOST], indices[MOST];
    static snug_test_tensor tensors[MOST];
    static snug_draft_operator operators[MOST];
    plan[HEADER - 1] = count;
    for (int32_t i = 0; i < count; i++) {
        plan[HEADER + i] = i % 2 * 16;
        indices[i] = i;
        tensors[i] = snug_test_float(SNUG_SHAPE(4), NULL);
        operators[i] =
            (snug_draft_operator){.op = &snug_op_neg, .inputs = {indices + i, 1}, .outputs = {indices + i + 1, 1}};
    }
    snug_draft_subgraph graph = {.tensors = {tensors, (size_t)count},
                                 .inputs = {indices, 1},
                                 .outputs = {indices + count - 1, 1},
                                 .operators = {operators, (size_t)count - 1}};
    snug_draft_metadata metadata = {"OfflineMemoryAllocation", plan, (size_t)(HEADER + count) * sizeof *plan};
    block model = junk_block(4 << 20);
    snug_draft_model draft = {.subgraphs = &graph, .subgraph_count = 1, .metadata = &metadata, .metadata_count = 1};
    assert_int_equal(snug_write_model(&draft, model.data, model.bytes, &model.bytes), SNUG_OK);
    assert_outcome(model, sizeof arena, (snug_options){.offline_plan = follow}, status, text);
}

static void offline_plans_are_limited(void **state) {
    (void)state;
    assert_offline_chain(8192, true, SNUG_OK, "");
    assert_offline_chain(8193, true, SNUG_ERROR_LIMIT, "followed for at most 8192 tensors");
    assert_offline_chain(8193, false, SNUG_OK, "");
}

/* Each compiled custom operator has a kernel that starts it, and all share two more. */
static void assert_kernels(size_t kernels, snug_status status, const char *text) {
    enum { SHARED_KERNELS = 2 };
    static char names[SNUG_MAX_KERNELS][8];
    static snug_reserved_operator reserved[SNUG_MAX_KERNELS];
    static const snug_custom_operator *customs[SNUG_MAX_KERNELS];
    static snug_draft_operator operators[SNUG_MAX_KERNELS];
    size_t count = kernels - SHARED_KERNELS;
    for (size_t i = 0; i < count; i++) {
        (void)snprintf(names[i], sizeof names[i], "op%u", (uint8_t)i);
        reserved[i] = snug_reserve_operator(names[i], names[i], (snug_reservation){0});
        customs[i] = &reserved[i].custom;
        operators[i] = (snug_draft_operator){.custom_name = names[i]};
    }
    block model = write_graph(&(snug_draft_subgraph){.operators = {operators, count}});
    snug_error error = {0};
    snug_build_request request = {
        .model = model.data,
        .model_bytes = model.bytes,
        .options = {.error = &error, .custom_operators = customs, .custom_operator_count = count},
        .target = {SNUG_PORTABLE, 4},
        .compile = true};
    snug_built built;
    assert_int_equal(snug_build(&request, arena, sizeof arena, &built), status);
    assert_contains(error.message, text);
    if (status == SNUG_OK) assert_int_equal(built.kernel_count, kernels);
    free(model.data);
}

static void kernels_are_limited(void **state) {
    (void)state;
    assert_kernels(256, SNUG_OK, "");
    assert_kernels(257, SNUG_ERROR_LIMIT, "limit of 256 different kernels");
}

int main(void) {
    if (setrlimit(RLIMIT_CPU, &(struct rlimit){PROCESSOR_SECONDS, PROCESSOR_SECONDS})) return 1;
    const struct CMUnitTest tests[] = {cmocka_unit_test(large_models_load_in_proportion),
                                       cmocka_unit_test(large_models_share_an_arena_in_proportion),
                                       cmocka_unit_test(lists_are_limited),
                                       cmocka_unit_test(offline_plans_are_limited),
                                       cmocka_unit_test(kernels_are_limited),
                                       cmocka_unit_test(counts_are_limited),
                                       cmocka_unit_test(sizes_are_limited),
                                       cmocka_unit_test(calls_are_limited),
                                       cmocka_unit_test(resources_are_limited)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
