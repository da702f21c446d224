/* The rules of the context, as one node sees them. */
#include "support/kit.h"

#include <string.h>

enum { INIT, PREPARE, INVOKE, RESET, PHASE_COUNT };
static const char *const phase_names[] = {"init", "prepare", "invoke", "reset"};

/* What the scripted operator does in each phase. Its hooks succeed whatever happens, unless `result` says otherwise. */
typedef struct script {
    void (*in[PHASE_COUNT])(snug_context *context);
    snug_status result[PHASE_COUNT];
} script;

static snug_status play(snug_context *context, int phase) {
    const script *script = snug_external_context(context);
    if (script->in[phase]) script->in[phase](context);
    return script->result[phase];
}

static snug_status play_init(snug_context *context) { return play(context, INIT); }
static snug_status play_prepare(snug_context *context) { return play(context, PREPARE); }
static snug_status play_invoke(snug_context *context) { return play(context, INVOKE); }
static snug_status play_reset(snug_context *context) { return play(context, RESET); }
static const snug_custom_operator scripted = {"Scripted", play_init, play_prepare, play_invoke, play_reset};

static snug_test test_of(script *script) {
    static snug_test_tensor tensor = {.type = SNUG_INT8, .shape = {1, {5}}};
    return (snug_test){
        .custom = &scripted, .inputs = {&tensor, 1}, .outputs = {&tensor, 1}, .load.external_context = script};
}

static void assert_script_passes(script script) {
    snug_test test = test_of(&script);
    assert_passes(&test);
}

#define assert_script_refused(status, text, ...) \
    do {                                         \
        script written = __VA_ARGS__;            \
        snug_test test = test_of(&written);      \
        assert_refused(&test, status, text);     \
    } while (0)

static void keep(snug_context *context) { snug_context_persistent(context, 8); }
static void set_data(snug_context *context) { snug_context_set_data(context, NULL); }
static void request(snug_context *context) { snug_context_request_scratch(context, 8); }
static void fetch(snug_context *context) { snug_context_scratch(context, 0); }
static void borrow(snug_context *context) { snug_context_release(context, snug_context_temporary(context, 8)); }

static void each_call_is_legal_only_in_its_phases(void **state) {
    (void)state;
    static const struct {
        void (*call)(snug_context *context);
        const char *name;
        bool legal[PHASE_COUNT];
    } rules[] = {
        {keep, "snug_context_persistent", {[INIT] = true, [PREPARE] = true}},
        {set_data, "snug_context_set_data", {[INIT] = true, [PREPARE] = true}},
        {request, "snug_context_request_scratch", {[PREPARE] = true}},
        {fetch, "snug_context_scratch", {[INVOKE] = true}},
        {borrow, "snug_context_temporary", {[PREPARE] = true}},
    };
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++) {
        for (int phase = 0; phase < PHASE_COUNT; phase++) {
            script calls = {.in[PREPARE] = request};
            calls.in[phase] = rules[i].call;
            if (rules[i].legal[phase]) {
                assert_script_passes(calls);
                continue;
            }
            assert_script_refused(SNUG_ERROR_PHASE, rules[i].name, calls);
            assert_contains(kit_error()->message, phase_names[phase]);
        }
    }
}

static void request_twelve(snug_context *context) {
    for (int i = 0; i < SNUG_MAX_SCRATCH_BUFFERS; i++)
        assert_int_equal(snug_context_request_scratch(context, (size_t)i * 5), i);
}

static void fill_twelve(snug_context *context) {
    for (int i = 0; i < SNUG_MAX_SCRATCH_BUFFERS; i++) {
        uint8_t *scratch = snug_context_scratch(context, i);
        assert_int_equal((uintptr_t)scratch % 16, 0);
        memset(scratch, i, (size_t)i * 5);
    }
    for (int i = 0; i < SNUG_MAX_SCRATCH_BUFFERS; i++)
        for (int at = 0; at < i * 5; at++) assert_int_equal(((uint8_t *)snug_context_scratch(context, i))[at], i);
}

static void request_thirteen(snug_context *context) {
    request_twelve(context);
    assert_int_equal(snug_context_request_scratch(context, 1), -1);
}

static void fetch_second(snug_context *context) { assert_null(snug_context_scratch(context, 1)); }
static void fetch_negative(snug_context *context) { assert_null(snug_context_scratch(context, -1)); }

static void scratch_is_counted_aligned_and_separate(void **state) {
    (void)state;
    assert_script_passes((script){.in = {[PREPARE] = request_twelve, [INVOKE] = fill_twelve}});
    assert_script_refused(SNUG_ERROR_LIMIT, "only 12", {.in[PREPARE] = request_thirteen});
    assert_script_refused(SNUG_ERROR_ARGUMENT, "no scratch buffer 1",
                          {.in = {[PREPARE] = request, [INVOKE] = fetch_second}});
    assert_script_refused(SNUG_ERROR_ARGUMENT, "no scratch buffer -1",
                          {.in = {[PREPARE] = request, [INVOKE] = fetch_negative}});
}

static void keep_everything(snug_context *context) { assert_null(snug_context_persistent(context, SIZE_MAX)); }
static void request_everything(snug_context *context) {
    assert_int_equal(snug_context_request_scratch(context, SIZE_MAX), -1);
}
static void borrow_everything(snug_context *context) { assert_null(snug_context_temporary(context, SIZE_MAX)); }
static void keep_too_much(snug_context *context) { assert_null(snug_context_persistent(context, 100 << 20)); }
static void borrow_too_much(snug_context *context) { assert_null(snug_context_temporary(context, 100 << 20)); }

static void requests_that_cannot_be_met_fail_the_load(void **state) {
    (void)state;
    assert_script_refused(SNUG_ERROR_LIMIT, "limit", {.in[INIT] = keep_everything});
    assert_script_refused(SNUG_ERROR_LIMIT, "limit", {.in[PREPARE] = request_everything});
    assert_script_refused(SNUG_ERROR_LIMIT, "limit", {.in[PREPARE] = borrow_everything});
    assert_script_refused(SNUG_ERROR_ARENA, NULL, {.in[INIT] = keep_too_much});
    assert_true(kit_error()->needed_bytes > 100 << 20);
    assert_script_refused(SNUG_ERROR_ARENA, NULL, {.in[PREPARE] = borrow_too_much});
    assert_true(kit_error()->needed_bytes > 100 << 20);
}

static void leak(snug_context *context) { assert_non_null(snug_context_temporary(context, 8)); }

static void release_one_twice(snug_context *context) {
    void *first = snug_context_temporary(context, 8);
    leak(context);
    snug_context_release(context, first);
    snug_context_release(context, first);
}

static void release_a_stranger(snug_context *context) { snug_context_release(context, context); }

static void temporaries_must_each_be_released_once(void **state) {
    (void)state;
    assert_script_refused(SNUG_ERROR_LEAK, "temporaries", {.in[PREPARE] = leak});
    assert_script_refused(SNUG_ERROR_LEAK, "temporaries", {.in[PREPARE] = release_one_twice});
    assert_script_refused(SNUG_ERROR_ARGUMENT, "not a live temporary", {.in[PREPARE] = release_a_stranger});
}

static void remember(snug_context *context) {
    assert_null(snug_context_data(context));
    char *kept = snug_context_persistent(context, 21);
    assert_int_equal((uintptr_t)kept % 16, 0);
    assert_memory_equal(kept, (char[21]){0}, 21);
    snug_context_set_data(context, memcpy(kept, "kept for the net", 17));
}

static void recall(snug_context *context) { assert_string_equal(snug_context_data(context), "kept for the net"); }

static void scribble_then_recall(snug_context *context) {
    void *temporary = memset(snug_context_temporary(context, 3000), 1, 3000);
    assert_int_equal((uintptr_t)temporary % 16, 0);
    snug_context_release(context, temporary);
    request_twelve(context);
    recall(context);
}

static void persistent_memory_outlasts_invokes_and_resets(void **state) {
    (void)state;
    script keeps = {.in = {remember, scribble_then_recall, recall, recall}};
    snug_test test = test_of(&keeps);
    assert_passes(&test);
    snug_reservation needs = snug_test_reservation(assert_opens(&test));
    assert_int_equal(needs.persistent_bytes, 32);
    assert_int_equal(needs.scratch_bytes, 4 * 16 + 3 * 32 + 3 * 48 + 2 * 64);
    assert_int_equal(needs.temporary_bytes, 3008);
}

static void complain_twice(snug_context *context) {
    assert_int_equal(snug_context_fail(context, "wanted %d, got %s", 3, "four"), SNUG_ERROR_KERNEL);
    snug_context_fail(context, "something else");
}

static void the_first_failure_of_any_phase_is_reported(void **state) {
    (void)state;
    for (int phase = 0; phase < PHASE_COUNT; phase++) {
        script complains = {0}, returns = {0};
        complains.in[phase] = complain_twice;
        assert_script_refused(SNUG_ERROR_KERNEL, "operator 0 (Scripted): wanted 3, got four", complains);
        assert_null(strstr(kit_error()->message, "else"));
        returns.result[phase] = SNUG_ERROR_UNSUPPORTED;
        assert_script_refused(SNUG_ERROR_UNSUPPORTED, phase_names[phase], returns);
        returns.result[phase] = SNUG_ERROR_ARENA;
        assert_script_refused(SNUG_ERROR_KERNEL, phase_names[phase], returns);
        returns.result[phase] = SNUG_STATUS_RESERVED;
        assert_script_refused(SNUG_ERROR_KERNEL, phase_names[phase], returns);
    }
}

static void only_invoke_is_required(void **state) {
    (void)state;
    script nothing = {0};
    snug_test test = test_of(&nothing);
    test.custom = &(snug_custom_operator){.name = "Bare", .invoke = play_invoke};
    assert_passes(&test);
    test.custom = &(snug_custom_operator){.name = "Bare", .prepare = play_prepare};
    assert_refused(&test, SNUG_ERROR_ARGUMENT, "no invoke hook");
}

static void assert_no_tensor(snug_tensor tensor) {
    assert_null(tensor.name);
    assert_null(tensor.data);
    assert_int_equal(tensor.bytes, 0);
}

static void check_descriptions(snug_context *context) {
    assert_int_equal(snug_context_input_count(context), 4);
    assert_int_equal(snug_context_output_count(context), 2);
    assert_int_equal(snug_context_intermediate_count(context), 1);
    assert_no_tensor(snug_context_input(context, 1));
    assert_no_tensor(snug_context_input(context, 4));
    assert_no_tensor(snug_context_output(context, 2));
    assert_no_tensor(snug_context_intermediate(context, SIZE_MAX));

    snug_tensor input = snug_context_input(context, 0), weights = snug_context_input(context, 2);
    assert_string_equal(input.name, "reading");
    assert_int_equal(input.type, SNUG_INT16);
    assert_int_equal(input.rank, 2);
    assert_memory_equal(input.dims, ((int32_t[]){1, 3}), 8);
    assert_true(input.scale == 0.25f && input.zero_point == 7 && input.bytes == 6);
    assert_memory_equal(weights.data, ((int8_t[]){127, 0, 64, -127}), 4);
    assert_true(weights.channel_axis == 1 && weights.channel_scales[0] == 2 && weights.channel_scales[1] == 1);
    assert_true(snug_context_intermediate(context, 0).scale == 0.125f);
    assert_null(snug_context_intermediate(context, 0).data);

    size_t bytes;
    assert_memory_equal(snug_context_options(context, &bytes), "a\0b", 3);
    assert_int_equal(bytes, 3);
}

static void check_without_data(snug_context *context) {
    check_descriptions(context);
    assert_null(snug_context_input(context, 0).data);
    assert_null(snug_context_output(context, 0).data);
}

static void add_to_variable(snug_context *context) {
    check_descriptions(context);
    const int16_t *input = snug_context_input(context, 0).data;
    int32_t *total = snug_context_input(context, 3).data, *sum = snug_context_output(context, 0).data;
    bool *flag = snug_context_output(context, 1).data;
    assert_int_equal(((uintptr_t)input | (uintptr_t)total | (uintptr_t)sum | (uintptr_t)flag) % 16, 0);
    *flag = true;
    *sum = *total += input[0] + input[1] + input[2];
}

static void tensors_are_described_always_and_have_data_in_invoke(void **state) {
    (void)state;
    script checks = {.in = {check_without_data, check_without_data, add_to_variable, check_without_data}};
    float scales[2];
    snug_test test = test_of(&checks);
    test.inputs =
        SNUG_TENSORS(snug_test_scaled(SNUG_TENSOR(int16_t, SNUG_SHAPE(1, 3), 1, 2, 3), 0.25f, 7), snug_test_omitted(),
                     snug_test_constant(
                         snug_test_per_channel(SNUG_INT8, SNUG_SHAPE(2, 2), SNUG_REALS(254, 0, 128, -127), 1, scales)),
                     snug_test_variable(snug_test_stored(SNUG_INT32, SNUG_SHAPE(1), NULL)));
    test.inputs.at[0].name = "reading";
    test.outputs = SNUG_TENSORS(SNUG_TENSOR(int32_t, SNUG_SCALAR, 6), SNUG_TENSOR(bool, SNUG_SHAPE(1), true));
    test.intermediates = SNUG_TENSORS(snug_test_quantized(SNUG_INT16, SNUG_SHAPE(0), NULL, 0.125f, 0));
    test.custom_options = "a\0b";
    test.custom_options_bytes = 3;
    assert_passes(&test);

    snug_test_runner *runner = assert_opens(&test);
    assert_invoke_matches(runner);
    test.outputs.at[0] = SNUG_TENSOR(int32_t, SNUG_SCALAR, 12);
    assert_invoke_matches(runner);
}

static void check_no_options(snug_context *context) {
    size_t bytes = 1;
    assert_null(snug_context_options(context, &bytes));
    assert_int_equal(bytes, 0);
}

static void absent_options_are_null(void **state) {
    (void)state;
    assert_script_passes((script){.in = {check_no_options, check_no_options, check_no_options, check_no_options}});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_call_is_legal_only_in_its_phases),
        cmocka_unit_test(scratch_is_counted_aligned_and_separate),
        cmocka_unit_test(requests_that_cannot_be_met_fail_the_load),
        cmocka_unit_test(temporaries_must_each_be_released_once),
        cmocka_unit_test(persistent_memory_outlasts_invokes_and_resets),
        cmocka_unit_test(the_first_failure_of_any_phase_is_reported),
        cmocka_unit_test(only_invoke_is_required),
        cmocka_unit_test(tensors_are_described_always_and_have_data_in_invoke),
        cmocka_unit_test(absent_options_are_null),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
