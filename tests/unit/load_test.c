/* What a caller can ask of a load: budgets, signatures, kept and streamed tensors, listed operators, the model's own
 * plan. */
#include "model/schema.h"
#include "support/files.h"
#include "support/kit.h"
#include <math.h>
#include <snug/arena.h>
#include <stdlib.h>
#include <string.h>

static _Alignas(16) uint8_t arena[1 << 17];
static snug_error error;

static snug_status load(block model, snug_options options, snug_net **net) {
    options.error = &error;
    return snug_load(model.data, model.bytes, &options, arena, sizeof arena, net);
}

static snug_test_tensor named_floats(const char *name) {
    snug_test_tensor tensor = snug_test_float(SNUG_SHAPE(1, 4), NULL);
    tensor.name = name;
    return tensor;
}

/* x -> negated -> product, with the model's own plan if `offsets` has any. */
static block chain_model(const int32_t *offsets, size_t words) {
    snug_draft_subgraph graph = {
        .tensors = SNUG_TENSORS(named_floats("x"), named_floats("negated"), named_floats("product")),
        .inputs = SNUG_INDICES(0),
        .outputs = SNUG_INDICES(2),
        .operators =
            SNUG_DRAFT_OPERATORS({.op = &snug_op_neg, .inputs = SNUG_INDICES(0), .outputs = SNUG_INDICES(1)},
                                 {.op = &snug_op_mul, .inputs = SNUG_INDICES(1, 0), .outputs = SNUG_INDICES(2)})};
    snug_draft_metadata plan = {"OfflineMemoryAllocation", offsets, words * sizeof *offsets};
    return write_model(
        &(snug_draft_model){.subgraphs = &graph, .subgraph_count = 1, .metadata = &plan, .metadata_count = words != 0});
}

static const float x_values[] = {1, -2, 3, 4}, negated_values[] = {-1, 2, -3, -4}, product_values[] = {-1, -4, -9, -16};

static void expect_chain_result(snug_net *net) {
    snug_tensor input = snug_input(net, 0);
    assert_int_equal(snug_quantize(&input, x_values, 4), SNUG_OK);
    assert_int_equal(snug_invoke(net), SNUG_OK);
    assert_memory_equal(snug_output(net, 0).data, product_values, sizeof product_values);
}

static void kept_tensors_are_found_by_name_and_position(void **state) {
    (void)state;
    block model = chain_model(NULL, 0);
    snug_net *net;
    assert_int_equal(load(model, (snug_options){0}, &net), SNUG_OK);
    assert_int_equal(snug_tensor_count(net), 2);
    assert_null(snug_tensor_named(net, "negated").data);
    assert_null(snug_input(net, 1).data);
    assert_null(snug_output(net, 1).data);

    assert_int_equal(load(model, (snug_options){.keep_tensors = true}, &net), SNUG_OK);
    expect_chain_result(net);
    assert_memory_equal(snug_tensor_named(net, "x").data, x_values, sizeof x_values);
    assert_memory_equal(snug_tensor_named(net, "negated").data, negated_values, sizeof negated_values);
    assert_int_equal(snug_tensor_at(net, 2).index, 1);
    free(model.data);
}

static void only_listed_operators_are_used(void **state) {
    (void)state;
    block model = chain_model(NULL, 0);
    const snug_operator *const operators[] = {&snug_op_add, &snug_op_neg, &snug_op_mul};
    snug_options options = {.error = &error};
    snug_net *net;
    assert_int_equal(snug_load_with(operators, 1, model.data, model.bytes, &options, arena, sizeof arena, &net),
                     SNUG_ERROR_MISSING_OPERATOR);
    assert_contains(error.message, "NEG, MUL");
    assert_null(net);
    assert_int_equal(snug_load_with(operators, 3, model.data, model.bytes, &options, arena, sizeof arena, &net),
                     SNUG_OK);
    expect_chain_result(net);
    free(model.data);
}

static void the_basic_loader_refuses_the_options_that_it_lacks(void **state) {
    (void)state;
    block model = chain_model(NULL, 0);
    const snug_operator *const operators[] = {&snug_op_add, &snug_op_neg, &snug_op_mul};
    snug_usage usage;
    const snug_options rich[] = {{.usage = &usage}, {.budget_bytes = sizeof arena}, {.offline_plan = true}};
    snug_net *net;
    for (size_t i = 0; i < sizeof rich / sizeof *rich; i++)
        assert_int_equal(
            snug_load_with_basic_options(operators, 3, model.data, model.bytes, &rich[i], arena, sizeof arena, &net),
            SNUG_ERROR_ARGUMENT);
    assert_int_equal(snug_load_with(operators, 3, model.data, model.bytes, &rich[0], arena, sizeof arena, &net),
                     SNUG_OK);
    assert_int_equal(
        snug_load_with_basic_options(operators, 3, model.data, model.bytes, NULL, arena, sizeof arena, &net), SNUG_OK);
    assert_int_equal(snug_arena_bytes(net), usage.peak_bytes);
    expect_chain_result(net);
    free(model.data);
}

static void foreign_operators_are_named_with_a_remedy(void **state) {
    (void)state;
    block model = write_graph(&(snug_draft_subgraph){
        .tensors = SNUG_TENSORS(named_floats("a"), named_floats("b"), named_floats("c"), named_floats("d")),
        .inputs = SNUG_INDICES(0),
        .outputs = SNUG_INDICES(3),
        .operators =
            SNUG_DRAFT_OPERATORS({.custom_name = "FlexErf", .inputs = SNUG_INDICES(0), .outputs = SNUG_INDICES(1)},
                                 {.custom_name = "ethos-u", .inputs = SNUG_INDICES(1), .outputs = SNUG_INDICES(2)},
                                 {.custom_name = "FlexErf", .inputs = SNUG_INDICES(2), .outputs = SNUG_INDICES(3)})});
    snug_net *net;
    assert_int_equal(load(model, (snug_options){0}, &net), SNUG_ERROR_MISSING_OPERATOR);
    assert_contains(error.message, ": FlexErf, ethos-u;");
    assert_contains(error.message, "SELECT_TF_OPS");
    assert_contains(error.message, "Vela");
    free(model.data);
}

static void a_budget_that_cannot_be_met_names_the_least(void **state) {
    (void)state;
    block model = read_file("tests/fixtures/cases/resnet_int8/model.tflite");
    snug_net *net;
    assert_int_equal(load(model, (snug_options){.budget_bytes = 100}, &net), SNUG_ERROR_BUDGET);
    size_t least = error.needed_bytes;
    assert_int_equal(load(model, (snug_options){0}, &net), SNUG_OK);
    assert_int_equal(snug_arena_bytes(net), least);
    assert_int_equal(load(model, (snug_options){.budget_bytes = least}, &net), SNUG_OK);
    assert_in_range(snug_arena_bytes(net), 1, least);
    assert_int_equal(load(model, (snug_options){.budget_bytes = 3 * least}, &net), SNUG_OK);
    assert_in_range(snug_arena_bytes(net), least + 1, 3 * least);
    free(model.data);
}

static void signatures_choose_the_subgraph(void **state) {
    (void)state;
    snug_test_tensors tensors = SNUG_TENSORS(named_floats("x"), named_floats("y"));
    snug_draft_indices first = SNUG_INDICES(0), second = SNUG_INDICES(1);
    snug_draft_subgraph graphs[] = {
        {tensors, first, second, SNUG_DRAFT_OPERATORS({.op = &snug_op_abs, .inputs = first, .outputs = second})},
        {tensors, first, second, SNUG_DRAFT_OPERATORS({.op = &snug_op_neg, .inputs = first, .outputs = second})}};
    const char *const names[] = {"value"};
    snug_draft_signature signatures[] = {{"absolute", 0, first, second, names, names},
                                         {"negate", 1, first, second, names, names}};
    block model = write_model(
        &(snug_draft_model){.subgraphs = graphs, .subgraph_count = 2, .signatures = signatures, .signature_count = 2});
    snug_net *net;
    assert_int_equal(load(model, (snug_options){.signature = "negate"}, &net), SNUG_OK);
    memcpy(snug_input(net, 0).data, x_values, sizeof x_values);
    assert_int_equal(snug_invoke(net), SNUG_OK);
    assert_memory_equal(snug_output(net, 0).data, negated_values, sizeof negated_values);
    assert_int_equal(load(model, (snug_options){.signature = "other"}, &net), SNUG_ERROR_ARGUMENT);
    assert_contains(error.message, "\"absolute\", \"negate\"");
    free(model.data);
}

static snug_status load_with_plan(const int32_t *words, size_t count, bool follow, block *model, snug_net **net) {
    free(model->data);
    *model = chain_model(words, count);
    return load(*model, (snug_options){.offline_plan = follow}, net);
}

static void an_offline_plan_is_validated_and_followed_on_request(void **state) {
    (void)state;
    block model = {0};
    snug_net *net;
    assert_int_equal(load_with_plan((int32_t[]){1, 1, 3, 4096, -1, 32}, 6, true, &model, &net), SNUG_OK);
    assert_ptr_equal(snug_input(net, 0).data, arena + 4096);
    assert_ptr_equal(snug_output(net, 0).data, arena + 32);
    expect_chain_result(net);
    assert_int_equal(load(model, (snug_options){0}, &net), SNUG_OK);
    assert_in_range(snug_arena_bytes(net), 1, 4096);

    assert_int_equal(load_with_plan((int32_t[]){1, 1, 3, 0, 16, 16}, 6, true, &model, &net), SNUG_OK);
    expect_chain_result(net);
    assert_int_equal(load_with_plan((int32_t[]){1, 1, 3, 0, 0, 16}, 6, true, &model, &net), SNUG_ERROR_MALFORMED);
    assert_contains(error.message, "live together");
    assert_int_equal(load_with_plan((int32_t[]){1, 1, 3, 0, 20, 48}, 6, true, &model, &net), SNUG_ERROR_MALFORMED);
    assert_contains(error.message, "multiple of 16");
    assert_int_equal(load_with_plan((int32_t[]){1, 1, 3, 0, -2, 48}, 6, false, &model, &net), SNUG_ERROR_MALFORMED);
    assert_int_equal(load_with_plan((int32_t[]){1, 1, 3, 0, 16}, 5, false, &model, &net), SNUG_ERROR_MALFORMED);
    assert_int_equal(load_with_plan(NULL, 0, true, &model, &net), SNUG_ERROR_ARGUMENT);
    free(model.data);
}

static void integer_io_needs_no_conversions_listed(void **state) {
    (void)state;
    snug_test_tensor integers = snug_test_scaled(snug_test_stored(SNUG_INT8, SNUG_SHAPE(1, 4), NULL), 0.5F, 2);
    snug_draft_subgraph graph = {
        .tensors = SNUG_TENSORS(named_floats("x"), integers, integers, named_floats("y")),
        .inputs = SNUG_INDICES(0),
        .outputs = SNUG_INDICES(3),
        .operators =
            SNUG_DRAFT_OPERATORS({.op = &snug_op_quantize, .inputs = SNUG_INDICES(0), .outputs = SNUG_INDICES(1)},
                                 {.op = &snug_op_relu, .inputs = SNUG_INDICES(1), .outputs = SNUG_INDICES(2)},
                                 {.op = &snug_op_dequantize, .inputs = SNUG_INDICES(2), .outputs = SNUG_INDICES(3)})};
    block model = write_graph(&graph);
    const snug_operator *const operators[] = {&snug_op_relu};
    snug_options options = {.edges = &snug_integer_io};
    snug_net *net;
    assert_int_equal(snug_load_with(operators, 1, model.data, model.bytes, &options, arena, sizeof arena, &net),
                     SNUG_OK);
    assert_int_equal(snug_input(net, 0).index, 1);
    assert_int_equal(snug_output(net, 0).index, 2);
    memcpy(snug_input(net, 0).data, (int8_t[]){-9, 1, 3, 90}, 4);
    assert_int_equal(snug_invoke(net), SNUG_OK);
    assert_memory_equal(snug_output(net, 0).data, ((int8_t[]){2, 2, 3, 90}), 4);
    free(model.data);
}

static bool refuse_rows(void *user, uint32_t first_row, uint32_t row_count, void *rows, size_t bytes) {
    (void)user, (void)first_row, (void)row_count, (void)rows, (void)bytes;
    return false;
}

static void a_stream_without_rows_fails_the_invoke(void **state) {
    (void)state;
    block model = chain_model(NULL, 0);
    snug_net *net;
    assert_int_equal(load(model, (snug_options){.stream_input = true, .keep_inputs = true}, &net), SNUG_ERROR_ARGUMENT);
    assert_int_equal(load(model, (snug_options){.stream_input = true}, &net), SNUG_OK);
    assert_null(snug_input(net, 0).data);
    assert_int_equal(snug_invoke(net), SNUG_ERROR_STREAM);
    snug_hooks hooks = {.read_rows = refuse_rows};
    snug_set_hooks(net, &hooks);
    assert_int_equal(snug_invoke(net), SNUG_ERROR_STREAM);
    free(model.data);
}

static void note_event(void *user, const snug_step_event *event) {
    uint32_t **next = user;
    *(*next)++ = 2 * event->builtin_code + event->finished;
}

static void the_step_hook_brackets_each_call(void **state) {
    (void)state;
    block model = chain_model(NULL, 0);
    snug_net *net;
    assert_int_equal(load(model, (snug_options){0}, &net), SNUG_OK);
    uint32_t events[4] = {0}, *next = events,
             expected[] = {2 * SNUG_CODE_NEG, 2 * SNUG_CODE_NEG + 1, 2 * SNUG_CODE_MUL, 2 * SNUG_CODE_MUL + 1};
    snug_hooks hooks = {.user = &next, .step = note_event};
    snug_set_hooks(net, &hooks);
    expect_chain_result(net);
    assert_memory_equal(events, expected, sizeof expected);
    free(model.data);
}

static void real_numbers_round_saturate_and_come_back(void **state) {
    (void)state;
    int8_t stored[5];
    snug_tensor tensor = {.data = stored,
                          .bytes = 5,
                          .type = SNUG_INT8,
                          .rank = 1,
                          .dims = (int32_t[]){5},
                          .scale = 0.5f,
                          .zero_point = -3};
    assert_int_equal(snug_quantize(&tensor, (float[]){0.25f, -0.25f, 1e9f, -INFINITY, NAN}, 5), SNUG_OK);
    assert_memory_equal(stored, ((int8_t[]){-2, -4, 127, -128, -3}), 5);
    float real[5];
    assert_int_equal(snug_dequantize(&tensor, real, 5), SNUG_OK);
    assert_memory_equal(real, ((float[]){0.5f, -0.5f, 65, -62.5f, 0}), sizeof real);
    assert_int_equal(snug_dequantize(&tensor, real, 4), SNUG_ERROR_ARGUMENT);
}

/* The variables (count, limit) become (count + 1, limit) while count < limit. */
static block counting_loop(int32_t body_subgraph) {
    snug_test_tensor number = snug_test_stored(SNUG_INT32, SNUG_SHAPE(1), NULL);
    snug_draft_indices both = SNUG_INDICES(0, 1), third = SNUG_INDICES(2);
    snug_draft_subgraph graphs[] = {
        {SNUG_TENSORS(number, number, number, number), both, third,
         SNUG_DRAFT_OPERATORS({.op = &snug_op_while,
                               .inputs = both,
                               .outputs = SNUG_INDICES(2, 3),
                               .options = SNUG_OPTIONS(snug_test_option(0, 1), snug_test_option(1, body_subgraph))})},
        {SNUG_TENSORS(number, number, snug_test_bool(SNUG_SHAPE(1), NULL)), both, third,
         SNUG_DRAFT_OPERATORS({.op = &snug_op_less, .inputs = both, .outputs = third})},
        {SNUG_TENSORS(number, number, number, snug_test_constant(SNUG_TENSOR(int32_t, SNUG_SHAPE(1), 1))), both,
         SNUG_INDICES(2, 1),
         SNUG_DRAFT_OPERATORS({.op = &snug_op_add, .inputs = SNUG_INDICES(0, 3), .outputs = third})}};
    return write_model(&(snug_draft_model){.subgraphs = graphs, .subgraph_count = 3});
}

static snug_status count_to(snug_net *net, int32_t limit) {
    *(int32_t *)snug_input(net, 0).data = 0;
    *(int32_t *)snug_input(net, 1).data = limit;
    return snug_invoke(net);
}

static void a_loop_stops_at_its_limit(void **state) {
    (void)state;
    block model = counting_loop(2);
    snug_net *net;
    assert_int_equal(load(model, (snug_options){.loop_limit = 10}, &net), SNUG_OK);
    assert_int_equal(count_to(net, 11), SNUG_ERROR_LOOP_LIMIT);
    assert_int_equal(snug_failed_operator(net), 0);
    assert_int_equal(count_to(net, 10), SNUG_OK);
    assert_int_equal(snug_failed_operator(net), -1);
    assert_int_equal(*(int32_t *)snug_output(net, 0).data, 10);
    free(model.data);
}

static void a_subgraph_may_not_call_itself_or_a_missing_one(void **state) {
    (void)state;
    const char *const causes[] = {[0] = "calls itself", [1] = "expected 2 and 2", [3] = "subgraph 3 of 3"};
    for (int32_t body = 0; body < 4; body++) {
        if (!causes[body]) continue;
        block model = counting_loop(body);
        snug_net *net;
        assert_int_equal(load(model, (snug_options){0}, &net), SNUG_ERROR_MALFORMED);
        assert_contains(error.message, causes[body]);
        free(model.data);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(kept_tensors_are_found_by_name_and_position),
                                       cmocka_unit_test(only_listed_operators_are_used),
                                       cmocka_unit_test(the_basic_loader_refuses_the_options_that_it_lacks),
                                       cmocka_unit_test(foreign_operators_are_named_with_a_remedy),
                                       cmocka_unit_test(a_budget_that_cannot_be_met_names_the_least),
                                       cmocka_unit_test(signatures_choose_the_subgraph),
                                       cmocka_unit_test(an_offline_plan_is_validated_and_followed_on_request),
                                       cmocka_unit_test(integer_io_needs_no_conversions_listed),
                                       cmocka_unit_test(a_stream_without_rows_fails_the_invoke),
                                       cmocka_unit_test(the_step_hook_brackets_each_call),
                                       cmocka_unit_test(real_numbers_round_saturate_and_come_back),
                                       cmocka_unit_test(a_loop_stops_at_its_limit),
                                       cmocka_unit_test(a_subgraph_may_not_call_itself_or_a_missing_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
