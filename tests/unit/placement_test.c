/* Pauses, regions and external tensors change no result: over every fixture and over random graphs, in memory of
 * exactly the planned sizes. Give a number to try that many graphs, or a pattern to try those cases. */
#include "load/placement.h"
#include "planning/checker.h"
#include "runtime/externals.h"
#include "sharing/tenant.h"
#include "support/graphs.h"
#include "support/kit.h"
#include "support/random.h"
#include <glob.h>
#include <snug/buffers.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TENSORS = 32, MAX_CHECKED_BYTES = 1 << 16 };

static uint32_t graph_count = 40;
static const char *case_pattern = SNUG_FIXTURES "/cases/*";

typedef struct trial {
    const char *name;
    uint64_t seed;
    snug_build_request request;
    block inputs[MAX_TENSORS], expected[MAX_TENSORS];
    snug_status expected_status;
    size_t input_count, output_count;
    uint32_t rows_in_call, rows_in_all, steps_in_call;
} trial;

static block copy_block(const void *data, size_t bytes) {
    block copy = junk_block(bytes);
    if (bytes) memcpy(copy.data, data, bytes);
    return copy;
}

static void write_inputs(const trial *tried, const snug_net *net) {
    for (size_t i = 0; i < tried->input_count; i++) {
        snug_tensor input = snug_input(net, i);
        if (input.data && input.bytes) memcpy(input.data, tried->inputs[i].data, input.bytes);
    }
}

static void expect_same(const trial *tried, const void *data, block expected) {
    if (tried->expected_status == SNUG_OK && expected.bytes && memcmp(data, expected.data, expected.bytes) != 0)
        fail_msg("%s: a tensor differs", tried->name);
}

static void count_rows(void *user, const snug_step_event *event) {
    trial *tried = user;
    if (!event->finished) return;
    tried->rows_in_call += event->end_row - event->first_row;
    tried->rows_in_all += event->end_row - event->first_row;
    tried->steps_in_call++;
}

/* Returns how many rows ran. Only a step on its own may pass the bound. */
static uint32_t invoke_in_pieces(trial *tried, snug_net *net, uint32_t most_rows) {
    snug_hooks hooks = {.user = tried, .step = count_rows};
    snug_set_hooks(net, &hooks);
    tried->rows_in_all = 0;
    snug_status status = most_rows ? SNUG_PAUSED : snug_invoke(net);
    while (status == SNUG_PAUSED) {
        uint32_t rows = (uint32_t)random_between(&tried->seed, 1, (int32_t)most_rows);
        tried->rows_in_call = tried->steps_in_call = 0;
        status = snug_invoke_rows(net, rows);
        assert_true(tried->rows_in_call <= rows || tried->steps_in_call == 1);
        assert_true(tried->rows_in_call || status != SNUG_PAUSED);
    }
    snug_set_hooks(net, NULL);
    assert_int_equal(status, tried->expected_status);
    return tried->rows_in_all;
}

static void take_reference(trial *tried, snug_net *net, const char *folder) {
    tried->input_count = snug_input_count(net);
    tried->output_count = snug_output_count(net);
    assert_true(tried->input_count <= MAX_TENSORS && tried->output_count <= MAX_TENSORS);
    for (size_t i = 0; i < tried->input_count; i++) {
        tried->inputs[i] = folder ? read_file("%s/in%zu.bin", folder, i) : junk_block(snug_input(net, i).bytes);
        if (!folder) random_bytes(&tried->seed, tried->inputs[i].data, tried->inputs[i].bytes);
        tried->inputs[i].bytes = snug_input(net, i).bytes;
    }
    write_inputs(tried, net);
    tried->expected_status = snug_invoke(net);
    for (size_t i = 0; i < tried->output_count; i++)
        tried->expected[i] = copy_block(snug_output(net, i).data, snug_output(net, i).bytes);
}

static void try_pauses(trial *tried, snug_net *net) {
    uint32_t all_rows = 0;
    for (uint32_t most_rows = 0; most_rows < 20; most_rows = 4 * most_rows + 1) {
        write_inputs(tried, net);
        (void)snug_invoke_rows(net, 2);
        snug_cancel(net);
        assert_int_equal(snug_reset(net), SNUG_OK);
        write_inputs(tried, net);
        uint32_t rows = invoke_in_pieces(tried, net, most_rows);
        if (!most_rows) all_rows = rows;
        assert_int_equal(rows, all_rows);
        for (size_t i = 0; i < tried->output_count; i++)
            expect_same(tried, snug_output(net, i).data, tried->expected[i]);
    }
}

static void plan_and_prove(const trial *tried, const snug_build_request *request, planned_model *planned) {
    declared_model *declared;
    if (!plan_for_checking(request, planned, &declared) ||
        (planned->arena_bytes < MAX_CHECKED_BYTES && !check_paused_program(declared, planned->built.program, 1)))
        fail_msg("%s: %s", tried->name, failure_message());
}

static void run_request(trial *tried, snug_net *net, const snug_extras *wanted) {
    snug_argument arguments[2 * MAX_TENSORS] = {0}, *outputs = arguments + tried->input_count;
    size_t count = tried->input_count + tried->output_count;
    block blocks[2 * MAX_TENSORS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (!snug_is_external(net->program->layout, wanted, i)) continue;
        snug_tensor tensor = snug_tensor_at(net, i);
        assert_null(tensor.data);
        size_t least_aligned = snug_type_bytes(tensor.type) == 8 ? 8 : 4;
        blocks[i] = junk_block(least_aligned + tensor.bytes);
        arguments[i] = (snug_argument){.memory = blocks[i].data + least_aligned, .bytes = tensor.bytes};
    }
    snug_request request = {NULL, arguments, tried->input_count, outputs, tried->output_count};
    assert_int_equal(snug_bind_request(net, &request, NULL), SNUG_OK);
    write_inputs(tried, net);
    invoke_in_pieces(tried, net, (uint32_t)random_between(&tried->seed, 0, 3));
    for (size_t i = 0; i < tried->input_count; i++)
        if (arguments[i].memory) expect_same(tried, arguments[i].memory, tried->inputs[i]);
    for (size_t i = 0; i < tried->output_count; i++)
        expect_same(tried, outputs[i].memory ? outputs[i].memory : snug_output(net, i).data, tried->expected[i]);
    for (size_t i = 0; i < count; i++) free(blocks[i].data);
}

static snug_region junk_region(size_t bytes) { return (snug_region){junk_block(bytes ? bytes : 1).data, bytes}; }

/* The arena is `missing` bytes short of what was planned. */
static void run_shared(trial *tried, const snug_placement *placement, const planned_model *planned, size_t missing) {
    const snug_build_request *request = &tried->request;
    const snug_extras *wanted = &placement->wanted;
    snug_rent rent = request->compile ? snug_rent_for(planned->built.program->layout, 0, 0)
                                      : snug_rent_for(planned->built.program->layout, placement->planning_bytes,
                                                      placement->program_bytes);
    bool split = random_between(&tried->seed, 0, 1);
    size_t tail_bytes = rent.tail_bytes + SNUG_SHARED_BYTES(sizeof(void *)) - missing;
    snug_region regions[SNUG_MAX_REGIONS], persistent = junk_region(tail_bytes);
    for (uint32_t i = 0; i < wanted->region_count; i++) regions[i] = junk_region(wanted->region_bytes[i]);
    regions[wanted->region_count] = junk_region(rent.working_bytes + (split ? 0 : tail_bytes));
    snug_shared *shared;
    assert_int_equal(
        snug_shared_create_regions(regions, wanted->region_count + 1u, split ? &persistent : NULL, &shared), SNUG_OK);
    snug_net *net;
    snug_error error;
    snug_options options = request->options;
    options.error = &error;
    snug_externals externals = {wanted->external_inputs, wanted->external_outputs};
    snug_status status =
        request->compile ? snug_shared_start(shared, planned->built.program, &options, &net)
                         : snug_shared_load(shared, request->model, request->model_bytes, &options, &externals, &net);
    if (status != (missing ? SNUG_ERROR_ARENA : SNUG_OK)) fail_msg("%s: %d %s", tried->name, status, error.message);
    if (missing)
        assert_int_equal(error.needed_bytes, (split ? persistent : regions[wanted->region_count]).bytes + missing);
    if (!missing) run_request(tried, net, wanted);
    for (uint32_t i = 0; i <= wanted->region_count; i++) free(regions[i].memory);
    free(persistent.memory);
}

static uint32_t random_positions(trial *tried, size_t count) {
    uint32_t all = (uint32_t)(((uint64_t)1 << count) - 1);
    return random_between(&tried->seed, 0, 1) ? all : all & random_bits(&tried->seed);
}

/* A loaded model may get other float kernels than a compiled one, which round differently. Its integers may not differ.
 */
static void take_loaded_floats(trial *tried) {
    snug_net *net;
    assert_true(load_model(&tried->request, NULL, &net));
    write_inputs(tried, net);
    assert_int_equal(snug_invoke(net), tried->expected_status);
    for (size_t i = 0; i < tried->output_count; i++) {
        snug_tensor output = snug_output(net, i);
        if (output.type == SNUG_FLOAT32 && output.bytes) memcpy(tried->expected[i].data, output.data, output.bytes);
    }
}

static void try_placement(trial *tried, uint32_t head_bytes) {
    snug_placement placement = snug_new_placement();
    snug_extras *wanted = &placement.wanted;
    wanted->external_inputs = random_positions(tried, tried->input_count);
    wanted->external_outputs = random_positions(tried, tried->output_count);
    wanted->region_count = (uint16_t)random_between(&tried->seed, 0, SNUG_MAX_FAST_REGIONS);
    for (uint32_t i = 0; i < wanted->region_count; i++)
        wanted->region_bytes[i] = snug_align(random_bits(&tried->seed) % (head_bytes / 2 + 1));
    tried->request.compile = random_between(&tried->seed, 0, 1);
    if (!tried->request.compile) take_loaded_floats(tried);
    snug_build_request request = tried->request;
    request.placer = &placement.placer;
    planned_model planned;
    plan_and_prove(tried, &request, &planned);
    const snug_extras *given = snug_extras_of(planned.built.program->layout);
    for (uint32_t i = 0; i < wanted->region_count; i++) assert_true(given->region_bytes[i] <= wanted->region_bytes[i]);
    run_shared(tried, &placement, &planned, SNUG_ALIGNMENT);
    run_shared(tried, &placement, &planned, 0);
    release(planned.memory);
}

/* `folder` holds the inputs, or is NULL for noise. */
static void try_model(const char *name, block model, const char *folder, uint64_t seed) {
    for (snug_optimize goal = SNUG_OPTIMIZE_RAM; goal <= SNUG_OPTIMIZE_SPEED; goal++) {
        trial tried = {.name = name,
                       .seed = 2 * seed + goal,
                       .request = {.model = model.data,
                                   .model_bytes = model.bytes,
                                   .options.optimize = goal,
                                   .operators = snug_all_operators,
                                   .operator_count = snug_all_operator_count,
                                   .target = snug_native_target(),
                                   .compile = true}};
        planned_model planned;
        plan_and_prove(&tried, &tried.request, &planned);
        block arena = junk_block(planned.arena_bytes);
        snug_net *net;
        assert_int_equal(snug_start(planned.built.program, arena.data, arena.bytes, &net), SNUG_OK);
        take_reference(&tried, net, folder);
        try_pauses(&tried, net);
        try_placement(&tried, planned.built.program->layout->head_bytes);
        free(arena.data);
        for (size_t i = 0; i < MAX_TENSORS; i++) free(tried.inputs[i].data), free(tried.expected[i].data);
    }
    free(model.data);
    release_everything();
}

static void fixtures_give_the_same_bytes(void **state) {
    (void)state;
    glob_t folders;
    assert_int_equal(glob(case_pattern, 0, NULL, &folders), 0);
    for (size_t i = 0; i < folders.gl_pathc; i++)
        try_model(folders.gl_pathv[i], read_file("%s/model.tflite", folders.gl_pathv[i]), folders.gl_pathv[i], i);
    globfree(&folders);
}

static void random_graphs_give_the_same_bytes(void **state) {
    (void)state;
    for (uint32_t seed = 1; seed <= graph_count; seed++)
        try_model(format_text("graph %u", seed), random_graph(seed, 2 + seed % 15), NULL, seed);
}

int main(int count, char **words) {
    if (count > 1 && *words[1] == '/') case_pattern = words[1];
    if (count > 1) graph_count = (uint32_t)strtoul(words[1], NULL, 10);
    const struct CMUnitTest tests[] = {cmocka_unit_test(fixtures_give_the_same_bytes),
                                       cmocka_unit_test(random_graphs_give_the_same_bytes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
