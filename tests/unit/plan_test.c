/* Properties of every plan, over random graphs. Give a number to try that many graphs instead of the usual few. */
#include "builder/lists.h"
#include "planning/checker.h"
#include "support/graph_maker.h"
#include "support/graphs.h"
#include "support/kit.h"
#include "support/random.h"
#include "support/request.h"
#include <stdlib.h>
#include <string.h>

static uint32_t graph_count = 60;

typedef struct frame_source {
    const uint8_t *frame;
    uint32_t next_row;
    size_t offset;
} frame_source;

static bool supply_rows(void *user, uint32_t first_row, uint32_t row_count, void *rows, size_t bytes) {
    frame_source *source = user;
    assert_int_equal(first_row, source->next_row);
    memcpy(rows, source->frame + source->offset, bytes);
    source->next_row += row_count;
    source->offset += bytes;
    return true;
}

/* All outputs end to end, from an arena of exactly the planned size that held noise before. */
static buffer run_plan(const snug_build_request *request, const planned_model *planned, uint64_t noise_seed) {
    block arena = junk_block(planned->arena_bytes);
    random_bytes(&noise_seed, arena.data, arena.bytes);
    snug_built built = {0};
    assert_int_equal(request->compile ? snug_start(planned->built.program, arena.data, arena.bytes, &built.net)
                                      : snug_build(request, arena.data, arena.bytes, &built),
                     SNUG_OK);
    snug_net *net = built.net;
    uint8_t *inputs[2] = {0};
    for (uint64_t i = 0; i < snug_input_count(net); i++) {
        snug_tensor input = snug_input(net, i);
        uint64_t seed = i;
        random_bytes(&seed, inputs[i] = allocate(input.bytes, 1), input.bytes);
        if (input.data) memcpy(input.data, inputs[i], input.bytes);
    }
    frame_source source = {.frame = inputs[0]};
    snug_hooks hooks = {.user = &source, .read_rows = supply_rows};
    snug_set_hooks(net, &hooks);
    assert_int_equal(snug_invoke(net), SNUG_OK);
    assert_int_equal(source.offset, request->options.stream_input ? snug_input(net, 0).bytes : 0);
    for (size_t i = 0; request->options.keep_inputs && i < snug_input_count(net); i++)
        assert_memory_equal(snug_input(net, i).data, inputs[i], snug_input(net, i).bytes);
    buffer outputs = {0};
    for (size_t i = 0; i < snug_output_count(net); i++)
        append(&outputs, snug_output(net, i).data, snug_output(net, i).bytes);
    free(arena.data);
    return outputs;
}

static void plan_soundly(const snug_build_request *request, uint64_t seed, planned_model *planned) {
    declared_model *declared;
    if (!plan_for_checking(request, planned, &declared) || !check_program(declared, planned->built.program))
        fail_msg("graph %u: %s", (unsigned)seed, failure_message());
}

static size_t expect_plain_result(const snug_build_request *request, uint64_t seed, buffer expected) {
    planned_model planned;
    plan_soundly(request, seed, &planned);
    buffer outputs = run_plan(request, &planned, seed);
    if (outputs.size != expected.size || memcmp(text_of(&outputs), text_of(&expected), expected.size) != 0)
        fail_msg("graph %u: outputs differ", (unsigned)seed);
    release(planned.memory);
    return planned.arena_bytes;
}

static void try_graph(block (*make)(uint64_t, uint32_t), uint64_t seed) {
    uint64_t choices = seed;
    block model = make(seed, (uint32_t)random_between(&choices, 2, 16));
    snug_build_request plainest = request_for(model);
    plainest.target.backend = SNUG_PORTABLE;
    plainest.skipped_passes = SNUG_ALL_PASSES;
    plainest.options.keep_tensors = true;
    planned_model planned;
    plan_soundly(&plainest, seed, &planned);
    buffer expected = run_plan(&plainest, &planned, ~seed);

    snug_build_request request = request_for(model);
    if (random_between(&choices, 0, 1)) request.target.backend = SNUG_PORTABLE;
    request.compile = random_between(&choices, 0, 2);
    request.options.keep_inputs = !random_between(&choices, 0, 3);
    request.options.stream_input = !request.options.keep_inputs && !random_between(&choices, 0, 2);
    size_t least = expect_plain_result(&request, seed, expected);

    request.options.optimize = SNUG_OPTIMIZE_SPEED;
    size_t fastest = expect_plain_result(&request, seed, expected);

    request.options.budget_bytes = least + (fastest > least ? random_bits(&choices) % (fastest - least) : 0);
    assert_in_range(expect_plain_result(&request, seed, expected), 0, request.options.budget_bytes);

    request.options = (snug_options){0};
    request.skipped_passes = random_bits(&choices) & SNUG_ALL_PASSES;
    expect_plain_result(&request, seed, expected);
    free(model.data);
    release_everything();
}

static void every_plan_is_sound_and_gives_the_plainest_ones_bytes(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= graph_count; seed++) try_graph(random_graph, seed);
}

static void so_does_every_plan_that_advances_in_blocks(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= graph_count / 3; seed++) try_graph(random_signal_graph, seed);
}

static void so_does_every_plan_over_planes(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= graph_count / 3; seed++) try_graph(random_planar_graph, seed);
}

static void count_steps(void *user, const snug_builder *builder) {
    *(uint32_t *)user = snug_declared_graph(builder).step_count;
}

static void recomputing_saves_memory_and_changes_no_byte(void **state) {
    (void)state;
    uint32_t recomputed = 0;
    for (uint64_t seed = 1; seed <= graph_count; seed++) {
        block model = random_gated_graph(seed, 3 + (uint32_t)seed % 10);
        uint32_t plain_steps, steps;
        snug_build_request request = request_for(model);
        request.compile = true;
        request.observe_steps = count_steps;
        request.user = &plain_steps;
        request.skipped_passes = SNUG_PASS_FUSE;
        planned_model plain, planned;
        assert_true(plan_model(&request, &plain));
        request.user = &steps;
        request.skipped_passes = 0;
        assert_true(plan_model(&request, &planned));
        if (steps > plain_steps) {
            recomputed++;
            assert_true(expect_plain_result(&request, seed, run_plan(&request, &plain, seed)) < plain.arena_bytes);
        }
        free(model.data);
        release_everything();
    }
    assert_true(recomputed >= graph_count / 10);
}

static size_t planar_arena_bytes(bool input_is_output) {
    graph_maker maker = open_maker(1, 2);
    int32_t input = add_activation(&maker, SNUG_SHAPE(1, 3, 64, 64));
    int32_t order = add_ints(&maker, SNUG_SHAPE(4), (int32_t[]){0, 2, 3, 1});
    int32_t image =
        add_operator(&maker, &snug_op_transpose, SNUG_INDICES(input, order), NO_OPTIONS, SNUG_SHAPE(1, 64, 64, 3));
    block model =
        close_maker(&maker, SNUG_INDICES(input), input_is_output ? SNUG_INDICES(image, input) : SNUG_INDICES(image));
    snug_build_request request = request_for(model);
    planned_model planned;
    plan_soundly(&request, 0, &planned);
    free(model.data);
    release_everything();
    return planned.arena_bytes;
}

static void planes_are_transposed_over_themselves(void **state) {
    (void)state;
    enum { IMAGE_BYTES = 3 * 64 * 64, SPARE_BYTES = 1024 };
    assert_in_range(planar_arena_bytes(false), IMAGE_BYTES, IMAGE_BYTES + SPARE_BYTES);
    assert_in_range(planar_arena_bytes(true), 2 * IMAGE_BYTES, 2 * IMAGE_BYTES + SPARE_BYTES);
}

static int32_t add_part(graph_maker *maker, int32_t input, int32_t first, int32_t count) {
    int32_t begins = add_ints(maker, SNUG_SHAPE(2), (int32_t[]){0, first});
    int32_t sizes = add_ints(maker, SNUG_SHAPE(2), (int32_t[]){1, count});
    return add_operator(maker, &snug_op_slice, SNUG_INDICES(input, begins, sizes), NO_OPTIONS, SNUG_SHAPE(1, count));
}

/* The gates of a recurrent cell: parts of an input, of a result and of other parts, some of them outputs. */
static block random_cell(uint64_t seed, uint32_t operators) {
    graph_maker maker = open_maker(seed, 4 * operators + 1);
    int32_t input = add_activation(&maker, SNUG_SHAPE(1, 128)), whole = input, state = add_part(&maker, input, 0, 32);
    int32_t part = state;
    for (uint32_t i = 0; i < operators; i++) {
        if (pick(&maker, 0, 1))
            whole = add_operator(&maker, &snug_op_sub, SNUG_INDICES(whole, input), NO_OPTIONS, SNUG_SHAPE(1, 128));
        part = add_part(&maker, add_part(&maker, whole, 8 * pick(&maker, 0, 8), 64), 16 * pick(&maker, 0, 2), 32);
        state = add_operator(&maker, &snug_op_sub, SNUG_INDICES(part, state), NO_OPTIONS, SNUG_SHAPE(1, 32));
    }
    return close_maker(&maker, SNUG_INDICES(input), SNUG_INDICES(state, part));
}

static void small_slices_take_no_step_when_loaded(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= graph_count / 3; seed++) try_graph(random_cell, seed);
    block model = random_cell(1, 0);
    uint32_t steps = 1;
    snug_build_request request = request_for(model);
    request.observe_steps = count_steps;
    request.user = &steps;
    planned_model planned;
    assert_true(plan_model(&request, &planned));
    assert_int_equal(steps, 0);
    free(model.data);
    release_everything();
}

/* Frees the model. */
static size_t compiled_arena_bytes(block model) {
    snug_build_request request = request_for(model);
    request.target.backend = SNUG_PORTABLE;
    request.compile = true;
    planned_model planned, whole;
    request.options.keep_tensors = true;
    plan_soundly(&request, 0, &whole);
    buffer expected = run_plan(&request, &whole, 0);
    request.options.keep_tensors = false;
    plan_soundly(&request, 0, &planned);
    expect_plain_result(&request, 0, expected);
    free(model.data);
    release_everything();
    return planned.arena_bytes;
}

static int32_t add_pointwise(graph_maker *maker, int32_t input, int32_t channels) {
    snug_test_shape shape = shape_of(maker, input);
    int32_t filter = add_weights(maker, SNUG_SHAPE(channels, 1, 1, shape.dims[3]), (size_t)shape.dims[3]);
    shape.dims[3] = channels;
    return add_operator(maker, &snug_op_conv_2d, SNUG_INDICES(input, filter), SNUG_OPTIONS(OPTION(1, 1), OPTION(2, 1)),
                        shape);
}

static int32_t add_head_swap(graph_maker *maker, int32_t input) {
    snug_test_shape in = shape_of(maker, input);
    int32_t order = add_ints(maker, SNUG_SHAPE(4), (int32_t[]){0, 2, 1, 3});
    return add_operator(maker, &snug_op_transpose, SNUG_INDICES(input, order), NO_OPTIONS,
                        SNUG_SHAPE(1, in.dims[2], in.dims[1], in.dims[3]));
}

static void attention_keeps_only_a_few_rows_of_scores(void **state) {
    (void)state;
    enum { TOKENS = 96, HEADS = 3, DEPTH = 20, TENSOR_BYTES = TOKENS * HEADS * DEPTH };
    graph_maker maker = open_maker(1, 12);
    int32_t input = add_activation(&maker, SNUG_SHAPE(1, TOKENS, HEADS, DEPTH)), parts[3];
    for (size_t i = 0; i < COUNT_OF(parts); i++) parts[i] = add_head_swap(&maker, add_pointwise(&maker, input, DEPTH));
    int32_t scores = add_operator(&maker, &snug_op_batch_matmul, SNUG_INDICES(parts[0], parts[1]),
                                  SNUG_OPTIONS(OPTION(1, 1)), SNUG_SHAPE(1, HEADS, TOKENS, TOKENS));
    int32_t mixed = add_operator(&maker, &snug_op_batch_matmul, SNUG_INDICES(scores, parts[2]), NO_OPTIONS,
                                 SNUG_SHAPE(1, HEADS, TOKENS, DEPTH));
    block model = close_maker(&maker, SNUG_INDICES(input), SNUG_INDICES(mixed));
    assert_in_range(compiled_arena_bytes(model), 3 * TENSOR_BYTES, 3 * TENSOR_BYTES + TOKENS * TOKENS / 4);
}

static void a_long_skip_from_the_input_is_made_again(void **state) {
    (void)state;
    enum { SIDE = 32, CHANNELS = 16, LAYERS = 40 };
    graph_maker maker = open_maker(1, LAYERS + 8);
    int32_t input = add_activation(&maker, SNUG_SHAPE(1, SIDE, SIDE, 1));
    int32_t skip = add_pointwise(&maker, input, CHANNELS), inner = add_pointwise(&maker, skip, 1);
    /* Turning the image makes the skip connection wait for all of it, and the layers make the wait long. */
    inner = add_head_swap(&maker, inner);
    for (int i = 0; i < LAYERS; i++) inner = add_pointwise(&maker, inner, 1);
    int32_t sum = add_operator(&maker, &snug_op_add, SNUG_INDICES(skip, add_pointwise(&maker, inner, CHANNELS)),
                               NO_OPTIONS, shape_of(&maker, skip));
    block model = close_maker(&maker, SNUG_INDICES(input), SNUG_INDICES(add_pointwise(&maker, sum, 1)));
    assert_in_range(compiled_arena_bytes(model), 1, SIDE * SIDE * CHANNELS / 2);
}

static void plans_for_other_targets_are_sound(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= graph_count / 2; seed++) {
        block model = random_graph(~seed, 24);
        snug_build_request request = request_for(model);
        request.target = (snug_target){seed % 2 ? SNUG_ARM_DSP : SNUG_HELIUM, 4};
        request.compile = seed % 3;
        planned_model planned;
        plan_soundly(&request, seed, &planned);
        free(model.data);
        release_everything();
    }
}

/* Has each group slide too few bytes, or start its second step a row too soon; returns how many it changed. */
static uint32_t spoil_runs(const snug_program *program, bool slide_less) {
    const snug_entry *entries = snug_table_data(program, program->layout->entries_at);
    uint32_t spoiled = 0;
    for (uint32_t i = 0; i < program->layout->entry_count; i++) {
        if ((entries[i] & (SNUG_ENTRY_KINDS - 1)) != SNUG_ENTRY_GROUP) continue;
        snug_fused_group *group = (void *)snug_table_data(program, entries[i] & -SNUG_ENTRY_KINDS);
        snug_group_step *first = (void *)snug_group_steps(group);
        if (slide_less && group->slide_bytes) {
            group->slide_bytes -= SNUG_ALIGNMENT;
            spoiled += group->slide_from != group->slide_to;
        } else if (!slide_less && group->step_count > 1 && first->batch_rows < first->rows) {
            snug_link *links = (void *)(first + group->step_count);
            links[0].start -= links[0].divisor;
            spoiled++;
        }
    }
    return spoiled;
}

static void the_checker_rejects_spoiled_plans(void **state) {
    (void)state;
    static const char *const fixtures[] = {"conv_chain_int8", "resnet_int8"};
    uint32_t rejected = 0;
    for (size_t i = 0; i < 2 * COUNT_OF(fixtures); i++) {
        block model = read_file("tests/fixtures/cases/%s/model.tflite", fixtures[i / 2]);
        snug_build_request request = request_for(model);
        request.compile = true;
        request.skipped_passes = i % 2 ? SNUG_PASS_FUSE : 0;
        planned_model planned;
        declared_model *declared;
        assert_true(plan_for_checking(&request, &planned, &declared));
        assert_true(check_program(declared, planned.built.program));
        assert_int_not_equal(spoil_runs(planned.built.program, i % 2), 0);
        rejected += !check_program(declared, planned.built.program);
        assert_contains(failure_message(), "is not there when it is needed");
        free(model.data);
        release_everything();
    }
    assert_int_equal(rejected, 2 * COUNT_OF(fixtures));
}

int main(int count, char **words) {
    if (count > 1) graph_count = (uint32_t)strtoul(words[1], NULL, 10);
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_plan_is_sound_and_gives_the_plainest_ones_bytes),
                                       cmocka_unit_test(so_does_every_plan_that_advances_in_blocks),
                                       cmocka_unit_test(so_does_every_plan_over_planes),
                                       cmocka_unit_test(recomputing_saves_memory_and_changes_no_byte),
                                       cmocka_unit_test(planes_are_transposed_over_themselves),
                                       cmocka_unit_test(small_slices_take_no_step_when_loaded),
                                       cmocka_unit_test(attention_keeps_only_a_few_rows_of_scores),
                                       cmocka_unit_test(a_long_skip_from_the_input_is_made_again),
                                       cmocka_unit_test(plans_for_other_targets_are_sound),
                                       cmocka_unit_test(the_checker_rejects_spoiled_plans)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
