/* Nets that share an arena, and invokes that pause. */
#include "support/kit.h"
#include "support/random.h"
#include "support/tenants.h"
#include <snug/arena.h>
#include <snug/kernel.h>
#include <snug/operators.h>
#include <stdlib.h>
#include <string.h>

enum { MODELS = 3, AMPLE_BYTES = 1 << 17, KEYWORD = 0, STREAMING = 1, RESNET = 2 };

typedef struct tenant {
    block model, input, output;
    snug_net *net;
} tenant;

static tenant tenants[MODELS];
static _Alignas(16) uint8_t arena[AMPLE_BYTES], other[AMPLE_BYTES];
static snug_shared *shared;
static snug_error error;

static int read_cases(void **state) {
    (void)state;
    static const char *const names[MODELS] = {"keyword_dscnn_int8", "read_variable_int8_stream", "resnet_int8"};
    for (size_t i = 0; i < MODELS; i++)
        tenants[i] = (tenant){read_file("tests/fixtures/cases/%s/model.tflite", names[i]),
                              read_file("tests/fixtures/cases/%s/in0.bin", names[i]),
                              read_file("tests/fixtures/cases/%s/out0.bin", names[i]), NULL};
    return 0;
}

static snug_status load(tenant *loaded) {
    return snug_shared_load(shared, loaded->model.data, loaded->model.bytes, &(snug_options){.error = &error}, NULL,
                            &loaded->net);
}

static snug_status load_all(size_t arena_bytes) {
    snug_status status = snug_shared_create(arena, arena_bytes, &shared);
    for (size_t i = 0; status == SNUG_OK && i < MODELS; i++) status = load(&tenants[i]);
    return status;
}

static size_t used_bytes(void) { return snug_shared_working_bytes(shared) + snug_shared_persistent_bytes(shared); }

static void write_frame(const tenant *running, size_t frame) {
    assert_int_equal(snug_claim(running->net), SNUG_OK);
    snug_tensor input = snug_input(running->net, 0);
    memcpy(input.data, running->input.data + frame * input.bytes % running->input.bytes, input.bytes);
}

static void expect_frame(const tenant *running, size_t frame) {
    snug_tensor output = snug_output(running->net, 0);
    assert_non_null(output.data);
    assert_memory_equal(output.data, running->output.data + frame * output.bytes % running->output.bytes, output.bytes);
}

static void run_frame(const tenant *running, size_t frame) {
    write_frame(running, frame);
    assert_int_equal(snug_invoke(running->net), SNUG_OK);
    expect_frame(running, frame);
}

static void nets_take_turns_in_the_largest_head_and_keep_their_state(void **state) {
    (void)state;
    size_t largest_head = 0, tails = 0;
    for (size_t i = 0; i < MODELS; i++) {
        assert_int_equal(snug_shared_create(arena, sizeof arena, &shared), SNUG_OK);
        if (!i) tails = snug_shared_persistent_bytes(shared);
        tails -= snug_shared_persistent_bytes(shared);
        assert_int_equal(load(&tenants[i]), SNUG_OK);
        tails += snug_shared_persistent_bytes(shared);
        if (snug_shared_working_bytes(shared) > largest_head) largest_head = snug_shared_working_bytes(shared);
    }
    assert_int_equal(load_all(largest_head + tails - 16), SNUG_ERROR_ARENA);
    assert_int_equal(error.needed_bytes, largest_head + tails);
    assert_null(tenants[RESNET].net);
    run_frame(&tenants[KEYWORD], 0);
    assert_int_equal(load_all(largest_head + tails), SNUG_OK);
    for (size_t frame = 0; frame < 4; frame++)
        for (size_t i = 0; i < MODELS; i++) run_frame(&tenants[i], frame);
}

static void a_displaced_net_shows_no_tensors_and_does_not_run(void **state) {
    (void)state;
    assert_int_equal(load_all(sizeof arena), SNUG_OK);
    snug_net *net = tenants[KEYWORD].net;
    run_frame(&tenants[KEYWORD], 0);
    run_frame(&tenants[RESNET], 0);
    assert_null(snug_output(net, 0).data);
    assert_null(snug_input(net, 0).data);
    assert_int_not_equal(snug_output(net, 0).bytes, 0);
    assert_int_equal(snug_invoke(net), SNUG_ERROR_DISPLACED);
    expect_frame(&tenants[RESNET], 0);
    write_frame(&tenants[KEYWORD], 0);
    assert_null(snug_output(net, 0).data);
    assert_null(snug_output(tenants[RESNET].net, 0).data);
    snug_shared_evict(shared);
    assert_int_equal(snug_invoke(net), SNUG_ERROR_DISPLACED);
}

static void an_interrupted_invoke_cannot_go_on(void **state) {
    (void)state;
    assert_int_equal(load_all(sizeof arena), SNUG_OK);
    snug_net *net = tenants[KEYWORD].net;
    for (int asks = 0; asks < 2; asks++) {
        write_frame(&tenants[KEYWORD], 0);
        assert_int_equal(snug_invoke_rows(net, 9), SNUG_PAUSED);
        assert_null(snug_output(net, 0).data);
        run_frame(&tenants[RESNET], 0);
        if (asks) assert_int_equal(snug_invoke_rows(net, 9), SNUG_ERROR_DISPLACED);
        write_frame(&tenants[KEYWORD], 0);
        assert_int_equal(snug_invoke_rows(net, UINT32_MAX), SNUG_OK);
        expect_frame(&tenants[KEYWORD], 0);
    }
}

static void a_replacement_takes_the_room_of_an_unloaded_net(void **state) {
    (void)state;
    assert_int_equal(load_all(sizeof arena), SNUG_OK);
    size_t exact = used_bytes();
    assert_int_equal(load_all(exact), SNUG_OK);
    for (size_t frame = 0; frame < 4; frame++) {
        run_frame(&tenants[STREAMING], frame);
        tenant *replaced = &tenants[frame % 2 ? KEYWORD : RESNET];
        snug_net *old = replaced->net;
        assert_int_equal(snug_shared_unload(shared, old), SNUG_OK);
        assert_int_equal(snug_shared_unload(shared, old), SNUG_ERROR_ARGUMENT);
        assert_int_equal(load(replaced), SNUG_OK);
        assert_null(snug_output(tenants[STREAMING].net, 0).data);
        assert_int_equal(used_bytes(), exact);
        run_frame(replaced, frame);
    }
    assert_int_equal(snug_shared_unload(shared, tenants[STREAMING].net), SNUG_OK);
    assert_int_equal(load(&(tenant){.model = tenants[RESNET].model}), SNUG_ERROR_ARENA);
    assert_int_equal(snug_shared_unload(shared, tenants[KEYWORD].net), SNUG_OK);
    assert_int_equal(load(&tenants[STREAMING]), SNUG_OK);
    assert_int_equal(load(&tenants[KEYWORD]), SNUG_OK);
    for (size_t i = 0; i < MODELS; i++) run_frame(&tenants[i], 0);
}

static void working_memory_may_be_lost_between_invokes(void **state) {
    (void)state;
    snug_region working = {arena + 3, sizeof arena - 3}, persistent = {other + 5, sizeof other - 5};
    assert_int_equal(snug_shared_create_regions(&working, 1, &persistent, &shared), SNUG_OK);
    for (size_t i = 0; i < MODELS; i++) assert_int_equal(load(&tenants[i]), SNUG_OK);
    uint64_t seed = 1;
    for (size_t frame = 0; frame < 4; frame++) {
        snug_shared_evict(shared);
        random_bytes(&seed, arena, sizeof arena);
        run_frame(&tenants[STREAMING], frame);
    }
    working = (snug_region){arena, snug_shared_working_bytes(shared) - 16};
    assert_int_equal(snug_shared_create_regions(&working, 1, &persistent, &shared), SNUG_OK);
    assert_true(load(&tenants[KEYWORD]) == SNUG_ERROR_ARENA || load(&tenants[RESNET]) == SNUG_ERROR_ARENA);
    assert_contains(error.message, "the working memory");
    for (int side = 0; side < 2; side++) {
        working.bytes = side ? sizeof arena : 160;
        persistent.bytes = side ? 320 : sizeof other - 5;
        assert_int_equal(snug_shared_create_regions(&working, 1, &persistent, &shared), SNUG_OK);
        assert_int_equal(load(&tenants[KEYWORD]), SNUG_ERROR_ARENA);
        assert_true(error.needed_is_lower_bound);
        assert_contains(error.message, side ? "the persistent memory " : "the working memory has 160");
    }
}

static void every_smaller_arena_is_refused_without_harm(void **state) {
    (void)state;
    assert_int_equal(snug_shared_create(arena, sizeof arena, &shared), SNUG_OK);
    assert_int_equal(load(&tenants[STREAMING]), SNUG_OK);
    for (size_t exact = used_bytes(), bytes = 1; bytes < exact; bytes += 24) {
        block small = junk_block(bytes);
        if (snug_shared_create(small.data, bytes, &shared) == SNUG_OK) {
            assert_int_equal(load(&tenants[STREAMING]), SNUG_ERROR_ARENA);
            assert_in_range(error.needed_bytes, error.needed_is_lower_bound ? bytes + 1 : exact, exact);
        }
        free(small.data);
    }
}

static void regions_must_be_distinct(void **state) {
    (void)state;
    snug_region regions[5] = {{arena, 512}, {arena + 511, 512}, {other, 512}};
    assert_int_equal(snug_shared_create_regions(regions, 2, NULL, &shared), SNUG_ERROR_ARGUMENT);
    assert_int_equal(snug_shared_create_regions(regions, 1, regions + 1, &shared), SNUG_ERROR_ARGUMENT);
    assert_int_equal(snug_shared_create_regions(regions + 2, 2, NULL, &shared), SNUG_ERROR_ARGUMENT);
    assert_int_equal(snug_shared_create_regions(regions, 0, NULL, &shared), SNUG_ERROR_ARGUMENT);
    assert_int_equal(snug_shared_create_regions(regions, 5, NULL, &shared), SNUG_ERROR_ARGUMENT);
    assert_null(shared);
    assert_int_equal(snug_shared_create_regions(regions + 1, 2, NULL, &shared), SNUG_OK);
}

/* One input is read by three operators, and the other by one. */
static void the_most_used_bytes_go_to_the_fastest_region(void **state) {
    (void)state;
    snug_test_tensor tensor = snug_test_float(SNUG_SHAPE(64), NULL);
    for (int32_t hot = 0; hot < 2; hot++) {
        block model = write_graph(&(snug_draft_subgraph){
            .tensors = SNUG_TENSORS(tensor, tensor, tensor, tensor, tensor),
            .inputs = SNUG_INDICES(0, 1),
            .outputs = SNUG_INDICES(2, 3, 4),
            .operators =
                SNUG_DRAFT_OPERATORS({.op = &snug_op_add, .inputs = SNUG_INDICES(0, 1), .outputs = SNUG_INDICES(2)},
                                     {.op = &snug_op_neg, .inputs = SNUG_INDICES(hot), .outputs = SNUG_INDICES(3)},
                                     {.op = &snug_op_abs, .inputs = SNUG_INDICES(hot), .outputs = SNUG_INDICES(4)})});
        snug_region regions[] = {{other, 256}, {arena, sizeof arena}};
        assert_int_equal(snug_shared_create_regions(regions, 2, NULL, &shared), SNUG_OK);
        snug_net *net;
        assert_int_equal(
            snug_shared_load(shared, model.data, model.bytes, &(snug_options){.keep_inputs = true}, NULL, &net),
            SNUG_OK);
        assert_ptr_equal(snug_input(net, (size_t)hot).data, other);
        free(model.data);
    }
}

static void external_tensors_take_no_room_and_must_exist(void **state) {
    (void)state;
    block model = pair_model();
    snug_usage usage;
    snug_options options = {.error = &error, .usage = &usage};
    snug_net *net;
    assert_int_equal(snug_shared_create(arena, sizeof arena, &shared), SNUG_OK);
    assert_int_equal(snug_shared_load(shared, model.data, model.bytes, &options, &(snug_externals){3, 3}, &net),
                     SNUG_OK);
    assert_int_equal(usage.head_bytes, 0);
    assert_int_equal(snug_shared_load(shared, model.data, model.bytes, &options, &(snug_externals){0, 4}, &net),
                     SNUG_ERROR_ARGUMENT);
    assert_contains(error.message, "output 2 cannot be external");
    options.stream_input = true;
    assert_int_equal(snug_shared_load(shared, model.data, model.bytes, &options, &(snug_externals){1, 0}, &net),
                     SNUG_ERROR_ARGUMENT);
    assert_contains(error.message, "streamed");
    free(model.data);
}

static void outputs_that_are_an_input_a_constant_or_each_other_are_copied(void **state) {
    (void)state;
    snug_test_tensor tensor = snug_test_float(SNUG_SHAPE(1), NULL);
    block model = write_graph(&(snug_draft_subgraph){
        .tensors = SNUG_TENSORS(tensor, snug_test_constant(snug_test_float(SNUG_SHAPE(1), SNUG_REALS(7))), tensor),
        .inputs = SNUG_INDICES(0),
        .outputs = SNUG_INDICES(0, 1, 2, 2),
        .operators =
            SNUG_DRAFT_OPERATORS({.op = &snug_op_neg, .inputs = SNUG_INDICES(0), .outputs = SNUG_INDICES(2)})});
    for (uint32_t mask = 0; mask < 32; mask++) {
        const float expected[5] = {3, 3, 7, -3, -3};
        float values[5] = {3};
        snug_argument arguments[5] = {0};
        for (uint32_t i = 0; i < 5; i++)
            if (mask >> i & 1) arguments[i] = (snug_argument){.memory = &values[i], .bytes = sizeof(float)};
        snug_net *net;
        assert_int_equal(snug_shared_create(arena, sizeof arena, &shared), SNUG_OK);
        assert_int_equal(
            snug_shared_load(shared, model.data, model.bytes, NULL, &(snug_externals){mask & 1, mask >> 1}, &net),
            SNUG_OK);
        assert_int_equal(snug_bind_request(net, &(snug_request){NULL, arguments, 1, arguments + 1, 4}, NULL), SNUG_OK);
        *(float *)snug_input(net, 0).data = 3;
        assert_int_equal(snug_invoke(net), SNUG_OK);
        for (uint32_t i = 1; i < 5; i++)
            assert_true((mask >> i & 1 ? values[i] : *(float *)snug_output(net, i - 1).data) == expected[i]);
    }
    free(model.data);
}

static snug_status prepare_total(snug_context *context) {
    snug_context_set_data(context, snug_context_persistent(context, sizeof(float)));
    return SNUG_OK;
}

static snug_status add_to_total(snug_context *context) {
    float *total = snug_context_data(context);
    *(float *)snug_context_output(context, 0).data = *total += *(const float *)snug_context_input(context, 0).data;
    return SNUG_OK;
}

static void a_custom_operator_keeps_its_memory_and_its_alignment(void **state) {
    (void)state;
    static const snug_custom_operator total = {.name = "Total", .prepare = prepare_total, .invoke = add_to_total};
    snug_test_tensor tensor = snug_test_float(SNUG_SHAPE(1), NULL);
    block model = write_graph(&(snug_draft_subgraph){
        .tensors = SNUG_TENSORS(tensor, tensor),
        .inputs = SNUG_INDICES(0),
        .outputs = SNUG_INDICES(1),
        .operators =
            SNUG_DRAFT_OPERATORS({.custom_name = "Total", .inputs = SNUG_INDICES(0), .outputs = SNUG_INDICES(1)})});
    snug_options options = {.custom_operators = &(const snug_custom_operator *){&total}, .custom_operator_count = 1};
    snug_net *net;
    assert_int_equal(load_all(sizeof arena), SNUG_OK);
    assert_int_equal(snug_shared_unload(shared, tenants[KEYWORD].net), SNUG_OK);
    assert_int_equal(snug_shared_load(shared, model.data, model.bytes, &options, &(snug_externals){1, 0}, &net),
                     SNUG_OK);
    _Alignas(16) float values[2] = {2, 2};
    for (int round = 1; round <= 3; round++) {
        snug_argument input = {.memory = values + 1, .bytes = sizeof(float)};
        snug_request request = {.inputs = &input, .input_count = 1};
        assert_int_equal(snug_bind_request(net, &request, &error), SNUG_ERROR_ARGUMENT);
        assert_contains(error.message, "not aligned to 16");
        input.memory = values;
        assert_int_equal(snug_bind_request(net, &request, NULL), SNUG_OK);
        assert_int_equal(snug_invoke(net), SNUG_OK);
        assert_int_equal((int)*(float *)snug_output(net, 0).data, 2 * round);
        run_frame(&tenants[RESNET], 0);
    }
    free(model.data);
}

static void a_whole_invoke_gives_up_a_paused_one(void **state) {
    (void)state;
    tenant alone = tenants[KEYWORD];
    assert_int_equal(snug_load(alone.model.data, alone.model.bytes, NULL, arena, sizeof arena, &alone.net), SNUG_OK);
    assert_int_equal(snug_invoke_rows(alone.net, 0), SNUG_ERROR_ARGUMENT);
    assert_int_equal(snug_invoke_rows(NULL, 1), SNUG_ERROR_ARGUMENT);
    assert_int_equal(snug_invoke_rows(alone.net, 5), SNUG_PAUSED);
    run_frame(&alone, 0);
    write_frame(&alone, 0);
    assert_int_equal(snug_invoke_rows(alone.net, UINT32_MAX), SNUG_OK);
    expect_frame(&alone, 0);
}

static void the_loop_limit_holds_across_pauses(void **state) {
    (void)state;
    tenant looping = {.model = read_file("tests/fixtures/cases/while_float32_nested/model.tflite"),
                      .input = read_file("tests/fixtures/cases/while_float32_nested/in0.bin")};
    assert_int_equal(snug_load(looping.model.data, looping.model.bytes, &(snug_options){.loop_limit = 2}, arena,
                               sizeof arena, &looping.net),
                     SNUG_OK);
    write_frame(&looping, 0);
    snug_status status = SNUG_PAUSED;
    while (status == SNUG_PAUSED) status = snug_invoke_rows(looping.net, 1);
    assert_int_equal(status, SNUG_ERROR_LOOP_LIMIT);
    assert_int_not_equal(snug_failed_operator(looping.net), -1);
    free(looping.model.data);
    free(looping.input.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nets_take_turns_in_the_largest_head_and_keep_their_state),
        cmocka_unit_test(a_displaced_net_shows_no_tensors_and_does_not_run),
        cmocka_unit_test(an_interrupted_invoke_cannot_go_on),
        cmocka_unit_test(a_replacement_takes_the_room_of_an_unloaded_net),
        cmocka_unit_test(working_memory_may_be_lost_between_invokes),
        cmocka_unit_test(every_smaller_arena_is_refused_without_harm),
        cmocka_unit_test(regions_must_be_distinct),
        cmocka_unit_test(the_most_used_bytes_go_to_the_fastest_region),
        cmocka_unit_test(external_tensors_take_no_room_and_must_exist),
        cmocka_unit_test(outputs_that_are_an_input_a_constant_or_each_other_are_copied),
        cmocka_unit_test(a_custom_operator_keeps_its_memory_and_its_alignment),
        cmocka_unit_test(a_whole_invoke_gives_up_a_paused_one),
        cmocka_unit_test(the_loop_limit_holds_across_pauses),
    };
    return cmocka_run_group_tests(tests, read_cases, NULL);
}
