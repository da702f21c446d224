#include "testing/runner.h"

#include "load/load.h"
#include "testing/model_writer.h"
#include "testing/tensors.h"
#include <string.h>

enum { TEST_GUARD_BYTES = 64 };

static snug_status kit_memory_ran_out(snug_error *error) {
    return snug_fail(error, SNUG_ERROR_ARENA, "the kit's memory is too small for this test");
}

static snug_status check_test_tensors(snug_test_tensors tensors, const char *role, size_t *largest, snug_error *error) {
    for (size_t i = 0; i < tensors.count; i++) {
        if (!snug_test_is_sound(&tensors.at[i]))
            return snug_fail(error, SNUG_ERROR_ARGUMENT,
                             "the shape of the test's %s %zu does not fit its values or scales", role, i);
        size_t bytes = tensors.at[i].kind == SNUG_TEST_ACTIVATION ? snug_test_bytes(&tensors.at[i]) : 0;
        if (bytes > *largest) *largest = bytes;
    }
    return SNUG_OK;
}

/* Adds the tensors that are not omitted to the graph, and writes the index of each. */
static snug_draft_indices add_test_tensors(snug_draft_subgraph *graph, snug_test_tensors tensors, int32_t **indices) {
    snug_draft_indices added = {*indices, tensors.count};
    for (size_t i = 0; i < tensors.count; i++) {
        bool omitted = tensors.at[i].kind == SNUG_TEST_OMITTED;
        *(*indices)++ = omitted ? -1 : (int32_t)graph->tensors.count;
        if (!omitted) graph->tensors.at[graph->tensors.count++] = tensors.at[i];
    }
    return added;
}

/* Leaves the model as the arena's only temporary. */
static snug_status write_test_model(const snug_test *test, snug_arena *arena, size_t *model_bytes) {
    size_t total = test->inputs.count + test->outputs.count + test->intermediates.count;
    size_t tail_mark = arena->tail_bytes;
    snug_draft_subgraph graph = {0};
    graph.tensors.at = snug_arena_persistent(arena, total * sizeof(snug_test_tensor), 16, SNUG_CATEGORY_RUNTIME);
    int32_t *indices = snug_arena_persistent(arena, 2 * total * sizeof *indices, 16, SNUG_CATEGORY_RUNTIME);
    if (!graph.tensors.at || !indices) return SNUG_ERROR_ARENA;

    snug_draft_operator draft = {.op = test->op,
                                 .custom_name = test->custom ? test->custom->name : NULL,
                                 .options = test->options,
                                 .custom_options = test->custom_options,
                                 .custom_options_bytes = test->custom_options_bytes};
    draft.inputs = add_test_tensors(&graph, test->inputs, &indices);
    graph.outputs = draft.outputs = add_test_tensors(&graph, test->outputs, &indices);
    draft.intermediates = add_test_tensors(&graph, test->intermediates, &indices);
    graph.operators = (snug_draft_operators){&draft, 1};
    graph.inputs.at = indices;
    for (size_t i = 0; i < test->inputs.count; i++)
        if (test->inputs.at[i].kind == SNUG_TEST_ACTIVATION) indices[graph.inputs.count++] = draft.inputs.at[i];

    snug_draft_model model = {.subgraphs = &graph, .subgraph_count = 1};
    SNUG_TRY(snug_write_model(&model, arena->head, arena->head_capacity - arena->tail_bytes, model_bytes));
    arena->tail_bytes = tail_mark;
    return snug_arena_push(arena, *model_bytes) ? SNUG_OK : SNUG_ERROR_ARENA;
}

static void *note_down(snug_test_runner *runner, const void *data, size_t bytes) {
    void *copy = snug_arena_push(&runner->notes, bytes);
    return copy ? memcpy(copy, data, bytes) : NULL;
}

static void note_plan(void *user, const snug_graph *graph, const snug_program *program) {
    (void)program;
    snug_test_runner *runner = user;
    snug_graph *plan = &runner->plan;
    snug_arena_pop(&runner->notes, 0);
    *plan = *graph;
    plan->values = note_down(runner, graph->values, graph->value_count * sizeof *graph->values);
    plan->steps = note_down(runner, graph->steps, graph->step_count * sizeof *graph->steps);
    plan->uses = note_down(runner, graph->uses, graph->use_count * sizeof *graph->uses);
    plan->slots = note_down(runner, graph->slots, (graph->step_count + 1) * sizeof *graph->slots);
    plan->spans = note_down(runner, graph->spans, graph->span_count * sizeof *graph->spans);
    if (!plan->values || !plan->steps || !plan->uses || !plan->spans) plan->slots = NULL;
}

static snug_status start_tested_custom(const snug_call *call) {
    const snug_test_runner *runner = ((const snug_net *)call->net)->hooks->user;
    return snug_start_custom(call, runner->test->custom);
}

/* The net gets the bottom of the memory, whose top holds the program. */
static snug_status start_compiled_test(snug_test_runner *runner, const snug_built *built, uint8_t *memory) {
    runner->program = *built->program;
    size_t bytes = runner->program.layout->arena_bytes;
    if (bytes > (size_t)((const uint8_t *)runner->program.kernels - memory))
        return kit_memory_ran_out(runner->hooks.error);
    memset(memory, 0xa7, bytes);
    return snug_start_hooked(&runner->program, &runner->hooks, runner->test->load.external_context, memory, bytes,
                             &runner->net);
}

static snug_status load_test_model(snug_test_runner *runner, snug_arena *arena, size_t model_bytes) {
    const snug_test *test = runner->test;
    const snug_custom_operator *custom = test->custom;
    if (custom && runner->mode.compiled) {
        runner->stand_in = snug_reserve_operator(custom->name, "start_tested_custom", runner->mode.reservation);
        runner->stand_in.start = start_tested_custom;
        custom = &runner->stand_in.custom;
    }
    snug_build_request request = {.model = arena->head,
                                  .model_bytes = model_bytes,
                                  .options = test->load,
                                  .operators = &test->op,
                                  .operator_count = test->op != NULL,
                                  .target = snug_native_target(),
                                  .compile = runner->mode.compiled,
                                  .guard_bytes = runner->mode.planned ? 0 : TEST_GUARD_BYTES,
                                  .observe = note_plan,
                                  .user = runner};
    request.options.error = runner->hooks.error;
    request.options.optimize = runner->mode.for_speed ? SNUG_OPTIMIZE_SPEED : SNUG_OPTIMIZE_RAM;
    request.options.custom_operators = &custom;
    request.options.custom_operator_count = custom != NULL;
    if (runner->mode.portable) request.target.backend = SNUG_PORTABLE;

    uint8_t *rest = arena->head + arena->temporary_bytes;
    snug_built built;
    SNUG_TRY(snug_build(&request, rest, arena->head_capacity - snug_arena_used_bytes(arena), &built));
    if (!runner->plan.slots) return kit_memory_ran_out(runner->hooks.error);
    runner->net = built.net;
    if (runner->mode.compiled) SNUG_TRY(start_compiled_test(runner, &built, rest));
    snug_set_hooks(runner->net, &runner->hooks);
    return SNUG_OK;
}

snug_status snug_test_open_as(const snug_test *test, snug_test_mode mode, void *memory, size_t bytes, snug_error *error,
                              snug_test_runner **runner) {
    if (!runner) return snug_fail(error, SNUG_ERROR_ARGUMENT, "`runner` is NULL");
    *runner = NULL;
    if (!test || !test->op == !test->custom || (test->custom && !test->custom->name))
        return snug_fail(error, SNUG_ERROR_ARGUMENT, "a test needs one operator: `op`, or `custom` with a name");
    size_t largest = 0;
    SNUG_TRY(check_test_tensors(test->inputs, "input", &largest, error));
    SNUG_TRY(check_test_tensors(test->outputs, "output", &largest, error));
    SNUG_TRY(check_test_tensors(test->intermediates, "intermediate", &largest, error));

    /* From the bottom: the runner, its notes, room for a tensor, the model, and the net's arena. */
    snug_arena arena;
    snug_arena_init(&arena, memory, bytes, NULL);
    snug_test_runner *opened = snug_arena_push(&arena, sizeof *opened);
    void *notes = snug_arena_push(&arena, bytes / 8);
    /* A tensor too large to hold is left for the loader to refuse, which gives a better reason. */
    void *room = snug_arena_push(&arena, largest);
    if (!opened || !notes) return kit_memory_ran_out(error);
    *opened = (snug_test_runner){.test = test, .mode = mode, .hooks = {.user = opened, .error = error}, .room = room};
    snug_arena_init(&opened->notes, notes, bytes / 8, NULL);
    snug_arena_init(&arena, arena.head + arena.temporary_bytes, arena.head_capacity - arena.temporary_bytes, NULL);

    size_t model_bytes;
    snug_status status = write_test_model(test, &arena, &model_bytes);
    if (status == SNUG_ERROR_ARENA) return kit_memory_ran_out(error);
    if (status != SNUG_OK)
        return snug_fail(error, status, "the test has a constant or an option that cannot be stored");
    SNUG_TRY(load_test_model(opened, &arena, model_bytes));
    if (!room) return kit_memory_ran_out(error);
    *runner = opened;
    return SNUG_OK;
}

snug_status snug_test_open(const snug_test *test, void *memory, size_t bytes, snug_error *error,
                           snug_test_runner **runner) {
    snug_test_mode mode = {.portable = test && test->backend == SNUG_TEST_PORTABLE,
                           .for_speed = test && test->load.optimize == SNUG_OPTIMIZE_SPEED};
    return snug_test_open_as(test, mode, memory, bytes, error, runner);
}

/* Writes the inputs that are activations, or checks that they still hold what was written. */
static snug_status visit_test_inputs(snug_test_runner *runner, bool writes) {
    snug_test_tensors inputs = runner->test->inputs;
    for (size_t i = 0, position = 0; i < inputs.count; i++) {
        if (inputs.at[i].kind != SNUG_TEST_ACTIVATION) continue;
        snug_tensor input = snug_input(runner->net, position++);
        if (!input.data || !input.bytes) continue;
        if (snug_test_bytes(&inputs.at[i]) != input.bytes ||
            snug_test_store(&inputs.at[i], writes ? input.data : runner->room) != SNUG_OK)
            return snug_fail(runner->hooks.error, SNUG_ERROR_ARGUMENT,
                             "the values of input %zu do not fit the tensor that was loaded", i);
        if (!writes && memcmp(runner->room, input.data, input.bytes) != 0)
            return snug_fail(runner->hooks.error, SNUG_ERROR_OVERRUN, "the operator wrote to input %zu", i);
    }
    return SNUG_OK;
}

snug_status snug_test_invoke(snug_test_runner *runner) {
    if (!runner) return SNUG_ERROR_ARGUMENT;
    snug_error *error = runner->hooks.error;
    snug_fail(error, SNUG_OK, "%s", "");
    snug_test_paint(runner, 0, runner->plan.head_bytes);
    SNUG_TRY(visit_test_inputs(runner, true));
    snug_status status = runner->mode.by_rows ? snug_test_invoke_by_rows(runner) : snug_invoke(runner->net);
    if (status != SNUG_OK && error && error->status != status) snug_fail(error, status, "%s", snug_status_text(status));
    if (runner->mode.planned) return status;
    SNUG_TRY(snug_test_check_guards(runner));
    return status == SNUG_OK ? visit_test_inputs(runner, false) : status;
}

bool snug_test_matches(snug_test_runner *runner) {
    for (size_t i = 0; runner && i < runner->test->outputs.count; i++) {
        snug_tensor output = snug_output(runner->net, i);
        if (!snug_test_compare(&runner->test->outputs.at[i], &output, runner->room, i, runner->hooks.error))
            return false;
    }
    return runner != NULL;
}

snug_net *snug_test_net(const snug_test_runner *runner) { return runner ? runner->net : NULL; }

snug_reservation snug_test_reservation(const snug_test_runner *runner) {
    const snug_custom_state *state = runner ? snug_test_custom_state(runner) : NULL;
    return state ? snug_custom_needs(state) : (snug_reservation){0};
}
