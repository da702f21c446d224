/* Custom operators among other nodes: order, sizes, the external context and reservations. */
#include "builder/custom.h"
#include "load/load.h"
#include "runtime/context.h"
#include "support/files.h"
#include "support/kit.h"

#include <stdlib.h>
#include <string.h>

enum { WIDTH = 24 };
static const snug_reservation needs = {.persistent_bytes = 48, .scratch_bytes = 112, .temporary_bytes = 4000};
static _Alignas(16) uint8_t working[64 * 1024], arena[16 * 1024];

/* The external context. Each hook writes its initial and its node's name, which is the node's options. */
typedef struct diary {
    char text[64];
    char failing_node;
} diary;

static snug_status note(snug_context *context, char hook) {
    diary *diary = snug_external_context(context);
    char node = *(const char *)snug_context_options(context, NULL);
    if (!diary) return SNUG_OK;
    memcpy(strchr(diary->text, 0), (char[]){hook, node, ' ', 0}, 4);
    return hook == 'v' && node == diary->failing_node ? snug_context_fail(context, "told to fail") : SNUG_OK;
}

static snug_status init(snug_context *context) {
    snug_context_set_data(context, snug_context_persistent(context, 1));
    return note(context, 'i');
}

static snug_status prepare(snug_context *context) {
    snug_context_persistent(context, 17);
    snug_context_request_scratch(context, 100);
    snug_context_release(context, snug_context_temporary(context, 3990));
    return note(context, 'p');
}

/* Adds how many times it has run since the last reset. */
static snug_status invoke(snug_context *context) {
    uint8_t *count = snug_context_data(context), *output = snug_context_output(context, 0).data;
    const uint8_t *input = snug_context_input(context, 0).data;
    assert_int_equal((uintptr_t)input % 16, 0);
    memset(snug_context_scratch(context, 0), 0xff, 100);
    ++*count;
    for (size_t i = 0; i < WIDTH; i++) output[i] = (uint8_t)(input[i] + *count);
    return note(context, 'v');
}

static snug_status reset(snug_context *context) {
    *(uint8_t *)snug_context_data(context) = 0;
    return note(context, 'r');
}

static const snug_custom_operator counter = {"CIRCULAR_BUFFER", init, prepare, invoke, reset};
static const snug_custom_operator *const registered[] = {&counter};

static snug_status start_counter(const snug_call *call) { return snug_start_custom(call, &counter); }

/* Nodes a and c are a chain. Nothing reads b's output. The name is also a built-in operator's. */
static int make_model(void **state) {
    snug_test_tensor tensor = snug_test_stored(SNUG_UINT8, SNUG_SHAPE(WIDTH), NULL);
    snug_draft_operator nodes[3];
    static const int32_t inputs[] = {0, 0, 1}, outputs[] = {1, 2, 3};
    for (size_t i = 0; i < 3; i++)
        nodes[i] = (snug_draft_operator){.custom_name = counter.name,
                                         .inputs = {&inputs[i], 1},
                                         .outputs = {&outputs[i], 1},
                                         .custom_options = &"abc"[i],
                                         .custom_options_bytes = 1};
    static block model;
    model = write_graph(&(snug_draft_subgraph){
        SNUG_TENSORS(tensor, tensor, tensor, tensor), SNUG_INDICES(0), SNUG_INDICES(3), {nodes, 3}});
    *state = &model;
    return 0;
}

static int free_model(void **state) {
    free(((block *)*state)->data);
    return 0;
}

static snug_status load(const block *model, snug_options options, void *memory, size_t bytes, snug_net **net) {
    options.custom_operators = registered;
    options.custom_operator_count = 1;
    return snug_load(model->data, model->bytes, &options, memory, bytes, net);
}

static const snug_program *build_reserved(const block *model, snug_reservation reserved, bool compile) {
    static snug_reserved_operator stand_in;
    static snug_built built;
    stand_in = snug_reserve_operator(counter.name, "start_counter", reserved);
    stand_in.start = start_counter;
    snug_build_request request = {
        .model = model->data,
        .model_bytes = model->bytes,
        .options = {.custom_operators = (const snug_custom_operator *[]){&stand_in.custom}, .custom_operator_count = 1},
        .operators = snug_all_operators,
        .operator_count = snug_all_operator_count,
        .target = snug_native_target(),
        .compile = compile};
    assert_int_equal(snug_build(&request, working, sizeof working, &built), SNUG_OK);
    return built.program;
}

static void assert_adds(snug_net *net, uint8_t added) {
    uint8_t expected[WIDTH];
    memset(snug_input(net, 0).data, 10, WIDTH);
    assert_int_equal(snug_invoke(net), SNUG_OK);
    assert_memory_equal(snug_output(net, 0).data, memset(expected, 10 + added, WIDTH), WIDTH);
}

static void assert_life_cycle(snug_net *net, diary *diary) {
    assert_string_equal(diary->text, "ia pa ib pb ic pc ra rb rc ");
    diary->text[0] = 0;
    assert_adds(net, 2);
    assert_adds(net, 4);
    assert_int_equal(snug_reset(net), SNUG_OK);
    assert_adds(net, 2);
    assert_string_equal(diary->text, "va vb vc va vb vc ra rb rc va vb vc ");
}

static void hooks_run_in_order_loaded_and_compiled(void **state) {
    diary loaded = {0}, compiled = {0};
    snug_net *net;
    assert_int_equal(load(*state, (snug_options){.external_context = &loaded}, arena, sizeof arena, &net), SNUG_OK);
    assert_life_cycle(net, &loaded);
    snug_options options = {.external_context = &compiled};
    assert_int_equal(snug_start_with(build_reserved(*state, needs, true), &options, arena, sizeof arena, &net),
                     SNUG_OK);
    assert_life_cycle(net, &compiled);
}

static void a_slice_is_aligned_before_a_custom_operator_reads_it(void **state) {
    (void)state;
    static const int32_t begin[] = {4}, size[] = {WIDTH};
    snug_test_tensor part = snug_test_stored(SNUG_UINT8, SNUG_SHAPE(WIDTH), NULL);
    block model = write_graph(&(snug_draft_subgraph){
        SNUG_TENSORS(snug_test_stored(SNUG_UINT8, SNUG_SHAPE(2 * WIDTH), NULL),
                     snug_test_constant(snug_test_stored(SNUG_INT32, SNUG_SHAPE(1), begin)),
                     snug_test_constant(snug_test_stored(SNUG_INT32, SNUG_SHAPE(1), size)), part, part),
        SNUG_INDICES(0), SNUG_INDICES(4),
        SNUG_DRAFT_OPERATORS({.op = &snug_op_slice, .inputs = SNUG_INDICES(0, 1, 2), .outputs = SNUG_INDICES(3)},
                             {.custom_name = counter.name,
                              .inputs = SNUG_INDICES(3),
                              .outputs = SNUG_INDICES(4),
                              .custom_options = "a",
                              .custom_options_bytes = 1})});
    snug_net *net;
    assert_int_equal(load(&model, (snug_options){0}, arena, sizeof arena, &net), SNUG_OK);
    for (int i = 0; i < 2 * WIDTH; i++) ((uint8_t *)snug_input(net, 0).data)[i] = (uint8_t)i;
    assert_int_equal(snug_invoke(net), SNUG_OK);
    for (int i = 0; i < WIDTH; i++) assert_int_equal(((uint8_t *)snug_output(net, 0).data)[i], begin[0] + i + 1);
    free(model.data);
}

static void an_invoke_stops_at_the_first_failing_node(void **state) {
    diary diary = {.failing_node = 'b'};
    snug_error at_load, at_run;
    snug_net *net;
    assert_int_equal(load(*state, (snug_options){.error = &at_load}, arena, sizeof arena, &net), SNUG_OK);
    assert_int_equal(snug_set_external_context(net, &diary), SNUG_OK);
    assert_int_equal(snug_invoke(net), SNUG_ERROR_KERNEL);
    assert_string_equal(diary.text, "va vb ");
    assert_int_equal(snug_failed_operator(net), 1);

    snug_hooks hooks = {.error = &at_run};
    snug_set_hooks(net, &hooks);
    assert_int_equal(snug_invoke(net), SNUG_ERROR_KERNEL);
    assert_int_equal(at_run.status, SNUG_ERROR_KERNEL);
    assert_string_equal(at_run.message, "operator 1 (CIRCULAR_BUFFER): told to fail");
    assert_int_equal(at_load.status, SNUG_OK);
}

static void the_external_context_is_set_once(void **state) {
    diary first = {0}, second = {0};
    snug_net *net;
    assert_int_equal(snug_start(build_reserved(*state, needs, true), arena, sizeof arena, &net), SNUG_OK);
    assert_int_equal(snug_set_external_context(net, NULL), SNUG_ERROR_ARGUMENT);
    assert_int_equal(snug_set_external_context(NULL, &first), SNUG_ERROR_ARGUMENT);
    assert_int_equal(snug_set_external_context(net, &first), SNUG_OK);
    assert_int_equal(snug_set_external_context(net, &second), SNUG_ERROR_ARGUMENT);
    assert_adds(net, 2);
    assert_string_equal(first.text, "va vb vc ");
    assert_int_equal(load(*state, (snug_options){.external_context = &first}, arena, sizeof arena, &net), SNUG_OK);
    assert_int_equal(snug_set_external_context(net, &second), SNUG_ERROR_ARGUMENT);
}

static void a_reservation_predicts_the_exact_arena(void **state) {
    size_t predicted = build_reserved(*state, needs, false)->layout->arena_bytes;
    for (size_t bytes = 0; bytes <= predicted; bytes += 16) {
        block memory = junk_block(bytes);
        snug_error error;
        snug_net *net;
        snug_status status = load(*state, (snug_options){.error = &error}, memory.data, bytes, &net);
        assert_int_equal(status, bytes < predicted ? SNUG_ERROR_ARENA : SNUG_OK);
        if (net)
            assert_adds(net, 2);
        else
            assert_in_range(error.needed_bytes, bytes + 1, predicted);
        free(memory.data);
    }
}

static void a_compiled_arena_is_exact(void **state) {
    const snug_program *program = build_reserved(*state, needs, true);
    block memory = junk_block(program->layout->arena_bytes);
    snug_error error;
    snug_net *net;
    assert_int_equal(snug_start_with(program, &(snug_options){.error = &error}, memory.data, memory.bytes - 16, &net),
                     SNUG_ERROR_ARENA);
    assert_int_equal(error.needed_bytes, memory.bytes);
    assert_int_equal(snug_start_with(program, NULL, memory.data, memory.bytes, &net), SNUG_OK);
    assert_adds(net, 2);
    free(memory.data);
}

static void a_small_reservation_fails_the_start(void **state) {
    static const struct {
        snug_reservation reserved;
        const char *text;
    } cases[] = {
        {{0, 112, 4000}, "init asked for 1 persistent bytes, and 0 are left"},
        {{32, 112, 4000}, "prepare asked for 17 persistent bytes, and 16 are left"},
        {{48, 96, 4000}, "112 scratch bytes, and 96 are reserved"},
        {{48, 112, 3984}, "3990 temporary bytes, and 3984 are left"},
        {{48, 112, 0}, "3990 temporary bytes, and 0 are left"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const snug_program *program = build_reserved(*state, cases[i].reserved, true);
        snug_error error;
        snug_net *net;
        assert_int_equal(snug_start_with(program, &(snug_options){.error = &error}, arena, sizeof arena, &net),
                         SNUG_ERROR_LIMIT);
        assert_null(net);
        assert_contains(error.message, "operator 0 (CIRCULAR_BUFFER): ");
        assert_contains(error.message, cases[i].text);
        assert_int_equal(snug_start(program, arena, sizeof arena, &net), SNUG_ERROR_LIMIT);
    }
}

static void persistent_buffers_and_scratch_are_recorded(void **state) {
    snug_usage usage;
    snug_net *net;
    assert_int_equal(load(*state, (snug_options){.usage = &usage}, arena, sizeof arena, &net), SNUG_OK);
    snug_tally persistent = usage.categories[SNUG_CATEGORY_PERSISTENT],
               scratch = usage.categories[SNUG_CATEGORY_SCRATCH];
    assert_int_equal(persistent.count, 6);
    assert_int_equal(persistent.requested_bytes, 3 * 18);
    assert_int_equal(persistent.used_bytes, 3 * needs.persistent_bytes);
    assert_int_equal(scratch.count, 3);
    assert_int_equal(scratch.requested_bytes, 3 * needs.scratch_bytes);
    assert_int_equal(scratch.used_bytes, needs.scratch_bytes);
    assert_true(usage.peak_bytes >= needs.temporary_bytes + persistent.used_bytes);
}

/* Subgraph 0 chooses between nodes t and e. The signature "else" runs e alone. */
static block make_branching_model(void) {
    snug_test_tensor tensor = snug_test_stored(SNUG_UINT8, SNUG_SHAPE(WIDTH), NULL);
    snug_draft_operator choice = {.op = &snug_op_if,
                                  .options = SNUG_OPTIONS(snug_test_option(0, 1), snug_test_option(1, 2)),
                                  .inputs = SNUG_INDICES(2, 0),
                                  .outputs = SNUG_INDICES(1)};
    snug_draft_indices first = SNUG_INDICES(0), second = SNUG_INDICES(1);
    snug_draft_operator then = {.custom_name = counter.name,
                                .inputs = first,
                                .outputs = second,
                                .custom_options = "t",
                                .custom_options_bytes = 1};
    snug_draft_operator otherwise = then;
    otherwise.custom_options = "e";
    snug_draft_subgraph graphs[] = {
        {SNUG_TENSORS(tensor, tensor, snug_test_bool(SNUG_SHAPE(1), NULL)), SNUG_INDICES(0, 2), second, {&choice, 1}},
        {SNUG_TENSORS(tensor, tensor), first, second, {&then, 1}},
        {SNUG_TENSORS(tensor, tensor), first, second, {&otherwise, 1}},
    };
    snug_draft_signature signature = {"else", 2, first, second, (const char *[]){"x"}, (const char *[]){"y"}};
    return write_model(&(snug_draft_model){graphs, 3, &(snug_draft_metadata){"note", "text", 4}, 1, &signature, 1});
}

static void assert_branches(snug_net *net, const diary *diary) {
    static const bool conditions[] = {true, true, false};
    for (size_t i = 0; i < 3; i++) {
        *(bool *)snug_input(net, 1).data = conditions[i];
        assert_adds(net, i == 1 ? 2 : 1);
    }
    assert_int_equal(snug_reset(net), SNUG_OK);
    assert_string_equal(diary->text, "it pt ie pe rt re vt vt ve rt re ");
}

static void a_node_in_a_branch_is_set_up_once_and_runs_when_chosen(void **state) {
    (void)state;
    block model = make_branching_model();
    diary loaded = {0}, compiled = {0}, alone = {0};
    snug_net *net;
    assert_int_equal(load(&model, (snug_options){.external_context = &loaded}, arena, sizeof arena, &net), SNUG_OK);
    assert_branches(net, &loaded);
    snug_options options = {.external_context = &compiled};
    assert_int_equal(snug_start_with(build_reserved(&model, needs, true), &options, arena, sizeof arena, &net),
                     SNUG_OK);
    assert_branches(net, &compiled);

    options = (snug_options){.external_context = &alone, .signature = "else"};
    assert_int_equal(load(&model, options, arena, sizeof arena, &net), SNUG_OK);
    assert_adds(net, 1);
    assert_string_equal(alone.text, "ie pe re ve ");
    free(model.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hooks_run_in_order_loaded_and_compiled),
        cmocka_unit_test(a_slice_is_aligned_before_a_custom_operator_reads_it),
        cmocka_unit_test(an_invoke_stops_at_the_first_failing_node),
        cmocka_unit_test(the_external_context_is_set_once),
        cmocka_unit_test(a_reservation_predicts_the_exact_arena),
        cmocka_unit_test(a_compiled_arena_is_exact),
        cmocka_unit_test(a_small_reservation_fails_the_start),
        cmocka_unit_test(persistent_buffers_and_scratch_are_recorded),
        cmocka_unit_test(a_node_in_a_branch_is_set_up_once_and_runs_when_chosen),
    };
    return cmocka_run_group_tests(tests, make_model, free_model);
}
