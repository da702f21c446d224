/* Hops against whole windows. Give a number to try that many graphs instead of the usual few, and after it any models
 * to try in the fixtures' place. */
#include "planning/checker.h"
#include "planning/schedule.h"
#include "planning/targets.h"
#include "runtime/hop.h"
#include "support/graph_maker.h"
#include "support/graphs.h"
#include "support/kit.h"
#include "support/random.h"
#include "support/request.h"
#include <glob.h>
#include <snug/sharing.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_HOPS = 60, HOPS_AFTER_RESET = 3 };

static uint32_t graph_count = 60;
static char **model_paths;

/* In an arena of exactly the planned size, which held noise before. */
static snug_net *start_planned(const snug_build_request *request, const planned_model *planned, block *arena) {
    uint64_t seed = planned->arena_bytes;
    *arena = junk_block(planned->arena_bytes);
    random_bytes(&seed, arena->data, arena->bytes);
    snug_built built = {0};
    assert_int_equal(request->compile ? snug_start(planned->built.program, arena->data, arena->bytes, &built.net)
                                      : snug_build(request, arena->data, arena->bytes, &built),
                     SNUG_OK);
    return built.net;
}

/* Small integers are likely to be valid indices and counts. */
static void fill_at_random(const snug_tensor *tensor, uint64_t *seed) {
    if (tensor->type == SNUG_FLOAT32) {
        random_reals(seed, tensor->data, snug_element_count(tensor), -1, 1);
    } else if (tensor->scale > 0) {
        random_bytes(seed, tensor->data, tensor->bytes);
    } else {
        memset(tensor->data, 0, tensor->bytes);
        for (size_t i = 0, count = snug_element_count(tensor); i < count; i++)
            ((uint8_t *)tensor->data)[i * (tensor->bytes / count)] = (uint8_t)random_between(seed, 0, 1);
    }
}

static snug_status invoke_in_pauses(snug_net *net, uint32_t rows) {
    snug_status status = SNUG_PAUSED;
    while (status == SNUG_PAUSED) status = rows ? snug_invoke_rows(net, rows) : snug_invoke(net);
    return status;
}

/* Both nets are fresh or reset. The test keeps the window for `whole` itself. */
static void compare_hops(snug_net *hopping, snug_net *whole, uint32_t hops, uint64_t seed, const char *name) {
    snug_tensor window = snug_input(whole, 0);
    size_t count = snug_element_count(&window);
    window.data = allocate(window.bytes, 1);
    if (window.scale > 0) assert_int_equal(snug_quantize(&window, allocate(count, sizeof(float)), count), SNUG_OK);
    for (uint32_t hop = 0; hop < hops; hop++) {
        snug_claim(hopping);
        for (size_t i = 0; i < snug_input_count(whole); i++) {
            snug_tensor given = snug_input(hopping, i);
            if (!given.bytes) continue;
            fill_at_random(&given, &seed);
            if (i) {
                memcpy(snug_input(whole, i).data, given.data, given.bytes);
                continue;
            }
            memmove(window.data, (uint8_t *)window.data + given.bytes, window.bytes - given.bytes);
            memcpy((uint8_t *)window.data + window.bytes - given.bytes, given.data, given.bytes);
            memcpy(snug_input(whole, 0).data, window.data, window.bytes);
        }
        snug_status status = snug_invoke(whole);
        assert_int_equal(invoke_in_pauses(hopping, hop % 3), status);
        for (size_t i = 0; status == SNUG_OK && i < snug_output_count(whole); i++) {
            snug_tensor made = snug_output(hopping, i), expected = snug_output(whole, i);
            assert_int_equal(made.bytes, expected.bytes);
            if (made.bytes && memcmp(made.data, expected.data, made.bytes) != 0)
                fail_msg("%s: output %zu differs at hop %u", name, i, hop);
        }
    }
}

static uint32_t count_parts(const planned_model *planned) {
    step_list invoked = invoked_steps(planned->built.program);
    uint32_t parts = 0;
    for (size_t i = 0; i < invoked.count; i++) parts += whole_step_of(planned, invoked.steps[i]) != invoked.steps[i];
    return parts;
}

typedef struct hop_trial {
    size_t arena_bytes;
    uint32_t parts;
} hop_trial;

/* The whole window gets the same kernels, so that floats are equal too. */
static hop_trial try_hop(snug_build_request request, uint32_t steps, uint64_t seed, const char *name) {
    name = format_text("%s, hop %u", name, steps);
    snug_build_request plain = request;
    plain.options.budget_bytes = 0;
    snug_hop hop = snug_make_hop(steps);
    request.options.hop = &hop;
    planned_model planned, whole_planned;
    declared_model *declared;
    assert_true(plan_model(&plain, &whole_planned));
    if (!plan_for_checking(&request, &planned, &declared) || !check_program(declared, planned.built.program))
        fail_msg("%s: %s", name, failure_message());
    block arenas[2];
    snug_net *hopping = start_planned(&request, &planned, &arenas[0]);
    snug_net *whole = start_planned(&plain, &whole_planned, &arenas[1]);
    size_t hops = snug_input(whole, 0).bytes / snug_input(hopping, 0).bytes + 2;
    compare_hops(hopping, whole, hops < MOST_HOPS ? (uint32_t)hops : MOST_HOPS, seed, name);
    assert_int_equal(snug_reset(hopping), SNUG_OK);
    assert_int_equal(snug_reset(whole), SNUG_OK);
    compare_hops(hopping, whole, HOPS_AFTER_RESET, ~seed, name);
    hop_trial trial = {planned.arena_bytes, count_parts(&planned)};
    free(arenas[0].data);
    free(arenas[1].data);
    release(planned.memory);
    release(whole_planned.memory);
    return trial;
}

/* 0 for a model that cannot hop, or that Snug refuses. */
static uint32_t window_steps(const snug_build_request *request) {
    planned_model planned;
    if (!plan_model(request, &planned)) return 0;
    const snug_layout *layout = planned.built.program->layout;
    const snug_tensor_record *record = snug_table_data(planned.built.program, layout->tensors_at);
    if (!layout->input_count || !record->bytes || snug_ref_region(record->data) != SNUG_REGION_HEAD) return 0;
    snug_tensor input = planned_tensor(planned.built.program, 0);
    for (int32_t axis = 0; axis < input.rank; axis++)
        if (input.dims[axis] > 1) return (uint32_t)input.dims[axis];
    return 1;
}

/* Mostly one that suits common strides. */
static uint32_t pick_hop(uint64_t *seed, uint32_t steps) {
    static const uint32_t suited[] = {1, 2, 2, 3, 4, 4, 6, 6, 12};
    uint32_t hop = suited[random_bits(seed) % COUNT_OF(suited)];
    return hop <= steps && random_between(seed, 0, 7) ? hop : (uint32_t)random_between(seed, 1, (int32_t)steps);
}

/* Returns the parts of its plan for speed. */
static uint32_t try_graph(block (*make)(uint64_t, uint32_t), uint64_t seed) {
    uint64_t choices = seed;
    block model = make(seed, (uint32_t)random_between(&choices, 2, 14));
    const char *name = format_text("graph %u", (unsigned)seed);
    snug_build_request request = request_for(model);
    if (random_between(&choices, 0, 1)) request.target.backend = SNUG_PORTABLE;
    request.compile = random_between(&choices, 0, 1);
    request.options.keep_inputs = !random_between(&choices, 0, 5);
    uint32_t steps = window_steps(&request);
    if (!steps) fail_msg("%s: %s", name, failure_message());
    uint32_t hop = pick_hop(&choices, steps);
    size_t least = try_hop(request, hop, seed, name).arena_bytes;
    request.options.optimize = SNUG_OPTIMIZE_SPEED;
    hop_trial fastest = try_hop(request, hop, seed, name);
    request.options.budget_bytes = least + random_bits(&choices) % (2 * fastest.arena_bytes);
    assert_in_range(try_hop(request, hop, seed, name).arena_bytes, 0, request.options.budget_bytes);
    free(model.data);
    release_everything();
    return fastest.parts;
}

static void hops_over_random_graphs_give_the_whole_windows_bytes(void **state) {
    (void)state;
    uint32_t reusing = 0;
    for (uint64_t seed = 1; seed <= graph_count; seed++) reusing += try_graph(random_sliding_graph, seed) > 0;
    assert_in_range(reusing, graph_count / 2, graph_count);
    for (uint64_t seed = 1; seed <= graph_count / 6; seed++) try_graph(random_graph, seed);
    for (uint64_t seed = 1; seed <= graph_count / 30; seed++) try_graph(random_signal_graph, seed);
    for (uint64_t seed = 1; seed <= graph_count / 30; seed++) try_graph(random_gated_graph, seed);
}

/* They have floats, state, control flow and several inputs. */
static void so_do_hops_over_the_fixtures(void **state) {
    (void)state;
    glob_t found = {0};
    if (!*model_paths) assert_int_equal(glob(SNUG_FIXTURES "/cases/*/model.tflite", 0, NULL, &found), 0);
    uint64_t seed = 0;
    uint32_t tried = 0, reusing = 0;
    for (char **path = *model_paths ? model_paths : found.gl_pathv; *path; path++) {
        block model = read_file("%s", *path);
        snug_build_request request = request_for(model);
        request.compile = ++seed % 2;
        request.options.optimize = SNUG_OPTIMIZE_SPEED;
        uint32_t steps = window_steps(&request), hop = steps / 32 * 4;
        if (!hop) hop = steps >= 12 ? 4 : steps >= 6 ? 2 : 1;
        if (steps) reusing += try_hop(request, hop, seed, *path).parts > 0;
        tried += steps > 0;
        free(model.data);
        release_everything();
    }
    print_message("%u models, of which %u reuse rows\n", tried, reusing);
    assert_true(reusing > 0);
    globfree(&found);
}

/* Both sums are operator 0 of their subgraph, but only the first treats every moment alike. */
static void a_composites_step_is_not_taken_for_the_main_subgraphs(void **state) {
    (void)state;
    enum { MOMENTS = 200, DECOMPOSITION_SLOT = 1 };
    float positions[MOMENTS];
    uint64_t seed = 1;
    random_reals(&seed, positions, MOMENTS, -1, 1);
    snug_test_tensor signal = snug_test_float(SNUG_SHAPE(1, MOMENTS, 8), NULL);
    snug_draft_operator sum = {.op = &snug_op_add, .inputs = SNUG_INDICES(0, 1), .outputs = SNUG_INDICES(2)};
    snug_draft_subgraph graphs[] = {
        {.tensors = SNUG_TENSORS(signal, snug_test_constant(SNUG_TENSOR(float, SNUG_SCALAR, 3)), signal, signal),
         .inputs = SNUG_INDICES(0),
         .outputs = SNUG_INDICES(3),
         .operators = SNUG_DRAFT_OPERATORS(sum, {.op = &snug_op_stablehlo_composite,
                                                 .options = SNUG_OPTIONS(OPTION(DECOMPOSITION_SLOT, 1)),
                                                 .inputs = SNUG_INDICES(2),
                                                 .outputs = SNUG_INDICES(3)})},
        {.tensors =
             SNUG_TENSORS(signal, snug_test_constant(snug_test_float(SNUG_SHAPE(MOMENTS, 1), positions)), signal),
         .inputs = SNUG_INDICES(0),
         .outputs = SNUG_INDICES(2),
         .operators = {&sum, 1}}};
    block model = write_model(&(snug_draft_model){.subgraphs = graphs, .subgraph_count = 2});
    snug_build_request request = request_for(model);
    request.options.budget_bytes = 1 << 20;
    assert_int_equal(try_hop(request, 20, seed, "composite").parts, 1);
    free(model.data);
    release_everything();
}

static block keyword_model(void) { return read_file("tests/fixtures/cases/keyword_dscnn_int8/model.tflite"); }

static void a_net_hops_in_a_shared_arena_while_another_uses_the_head(void **state) {
    (void)state;
    block model = keyword_model(), memory = junk_block(1 << 18), arena;
    snug_hop hop = snug_make_hop(2);
    snug_shared *shared;
    snug_net *hopping, *other;
    assert_int_equal(snug_shared_create(memory.data, memory.bytes, &shared), SNUG_OK);
    snug_options options = {.optimize = SNUG_OPTIMIZE_SPEED, .hop = &hop};
    assert_int_equal(snug_shared_load(shared, model.data, model.bytes, &options, NULL, &hopping), SNUG_OK);
    assert_int_equal(snug_shared_load(shared, model.data, model.bytes, NULL, NULL, &other), SNUG_OK);
    snug_claim(other);
    assert_int_equal(snug_invoke(other), SNUG_OK);
    snug_build_request request = request_for(model);
    planned_model planned;
    assert_true(plan_model(&request, &planned));
    compare_hops(hopping, start_planned(&request, &planned, &arena), 30, 1, "shared");
    free(arena.data);
    free(memory.data);
    free(model.data);
    release_everything();
}

static void expect_refusal(block model, snug_options options, uint32_t steps, const char *cause) {
    block arena = junk_block(1 << 18);
    snug_error error;
    snug_hop hop = snug_make_hop(steps);
    snug_net *net;
    options.error = &error;
    options.hop = &hop;
    assert_int_equal(snug_load(model.data, model.bytes, &options, arena.data, arena.bytes, &net), SNUG_ERROR_ARGUMENT);
    assert_contains(error.message, cause);
    free(arena.data);
    free(model.data);
}

static block model_with_input(snug_test_tensor input, size_t input_count) {
    static const int32_t first = 0;
    return write_graph(&(snug_draft_subgraph){
        .tensors = SNUG_TENSORS(input), .inputs = {&first, input_count}, .outputs = SNUG_INDICES(0)});
}

static void bad_hops_are_refused_with_their_cause(void **state) {
    (void)state;
    const snug_options none = {0};
    snug_test_tensor signal = snug_test_float(SNUG_SHAPE(1, 5, 2), NULL);
    expect_refusal(model_with_input(signal, 1), none, 0, "the hop is 0 steps, but must be from 1 to 5");
    expect_refusal(model_with_input(signal, 1), none, 6, "the hop is 6 steps, but must be from 1 to 5");
    expect_refusal(model_with_input(signal, 1), (snug_options){.stream_input = true}, 1, "a streamed input");
    expect_refusal(model_with_input(signal, 1), (snug_options){.offline_plan = true}, 1, "the model's own plan");
    expect_refusal(model_with_input(snug_test_variable(signal), 1), none, 1, "input 0 is a variable");
    expect_refusal(model_with_input(snug_test_float(SNUG_SHAPE(4, 0), NULL), 1), none, 1, "input 0 is empty");
    expect_refusal(model_with_input(snug_test_constant(SNUG_TENSOR(float, SNUG_SCALAR, 1)), 0), none, 1, "no input");
}

/* The first check sees only parts that use their memory whole, so it is the second that must notice. */
static void the_checker_rejects_a_row_that_is_stale_or_misplaced(void **state) {
    (void)state;
    block model = keyword_model();
    snug_hop hop = snug_make_hop(2);
    snug_build_request request = request_for(model);
    request.options = (snug_options){.optimize = SNUG_OPTIMIZE_SPEED, .hop = &hop};
    planned_model planned;
    declared_model *declared;
    assert_true(plan_for_checking(&request, &planned, &declared));
    step_list invoked = invoked_steps(planned.built.program);
    uint32_t spoiled = 0;
    for (size_t i = 0; i < invoked.count; i++) {
        const snug_step *step = invoked.steps[i];
        uint32_t *word = whole_step_of(&planned, step) != step
                             ? &((snug_part_params *)snug_step_params(step))->origins[1]
                         : !strcmp(planned.kernel_names[step->kernel], "snug_shift_kept")
                             ? &((snug_kept_params *)snug_step_params(step))->kept_bytes
                             : NULL;
        if (!word) continue;
        --*word;
        assert_false(check_program(declared, planned.built.program));
        ++*word;
        spoiled++;
    }
    assert_in_range(spoiled, 8, 100);
    assert_true(check_program(declared, planned.built.program));
    free(model.data);
    release_everything();
}

static void hops_for_other_targets_are_sound(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= graph_count / 3; seed++) {
        static const char *const targets[] = {"cortex-m0", "cortex-m4", "cortex-m55"};
        named_target target;
        assert_true(find_target(targets[seed % COUNT_OF(targets)], &target));
        block model = random_sliding_graph(seed, 10);
        snug_hop hop = snug_make_hop(seed % 2 ? 2 : 6);
        snug_build_request request = request_for(model);
        request.options = (snug_options){.optimize = SNUG_OPTIMIZE_SPEED, .hop = &hop};
        request.target = target.machine;
        request.compile = seed % 4;
        planned_model planned;
        declared_model *declared;
        if (!plan_for_checking(&request, &planned, &declared) ||
            !check_paused_program(declared, planned.built.program, 3))
            fail_msg("graph %u: %s", (unsigned)seed, failure_message());
        free(model.data);
        release_everything();
    }
}

int main(int count, char **words) {
    if (count > 1) graph_count = (uint32_t)strtoul(words[1], NULL, 10);
    model_paths = words + (count > 1 ? 2 : 1);
    const struct CMUnitTest tests[] = {cmocka_unit_test(hops_over_random_graphs_give_the_whole_windows_bytes),
                                       cmocka_unit_test(so_do_hops_over_the_fixtures),
                                       cmocka_unit_test(a_composites_step_is_not_taken_for_the_main_subgraphs),
                                       cmocka_unit_test(a_net_hops_in_a_shared_arena_while_another_uses_the_head),
                                       cmocka_unit_test(bad_hops_are_refused_with_their_cause),
                                       cmocka_unit_test(the_checker_rejects_a_row_that_is_stale_or_misplaced),
                                       cmocka_unit_test(hops_for_other_targets_are_sound)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
