/* The kernel test kit must catch what it says it catches. */
#include "builder/step.h"
#include "support/files.h"
#include "support/kit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static _Alignas(16) uint8_t memory[64 * 1024];

static void assert_fails(const snug_test *test, const char *text) {
    snug_error error;
    assert_false(snug_test_passes(test, memory, sizeof memory, &error));
    assert_contains(error.message, text);
    assert_false(snug_test_passes(test, memory, sizeof memory, NULL));
}

static void assert_stores(snug_test_tensor tensor, snug_test_tensor expected) {
    _Alignas(8) uint8_t stored[64];
    assert_int_equal(snug_test_bytes(&tensor), snug_test_bytes(&expected));
    assert_int_equal(snug_test_store(&tensor, stored), SNUG_OK);
    assert_memory_equal(stored, expected.stored, snug_test_bytes(&expected));
}

static void quantizes_ties_away_from_zero_and_saturates(void **state) {
    (void)state;
    const float *real = SNUG_REALS(0.25f, -0.25f, 1e12f, -1e12f);
    snug_test_shape four = SNUG_SHAPE(4);
    assert_stores(snug_test_quantized(SNUG_INT8, four, real, 0.5f, 3), SNUG_TENSOR(int8_t, four, 4, 2, 127, -128));
    assert_stores(snug_test_quantized(SNUG_UINT8, four, real, 0.5f, 9), SNUG_TENSOR(uint8_t, four, 10, 8, 255, 0));
    assert_stores(snug_test_quantized(SNUG_INT16, four, real, 0.5f, 0),
                  SNUG_TENSOR(int16_t, four, 1, -1, 32767, -32768));
    assert_stores(snug_test_quantized(SNUG_INT32, four, real, 0.5f, 0),
                  SNUG_TENSOR(int32_t, four, 1, -1, INT32_MAX, INT32_MIN));
    assert_stores(snug_test_quantized(SNUG_INT16, four, NULL, 0.5f, -300),
                  SNUG_TENSOR(int16_t, four, -300, -300, -300, -300));
}

static void builders_choose_scales(void **state) {
    (void)state;
    snug_test_shape shape = SNUG_SHAPE(2, 2);
    const float *real = SNUG_REALS(-254, 100, 0, 127);
    snug_test_tensor ranged = snug_test_ranged(SNUG_INT8, shape, real, -10, 500);
    assert_true(ranged.scale == 2 && ranged.zero_point == -123);
    assert_int_equal(snug_test_ranged(SNUG_UINT8, shape, real, -10, 500).zero_point, 5);
    assert_int_equal(snug_test_variable(ranged).kind, SNUG_TEST_VARIABLE);
    assert_stores(snug_test_symmetric(SNUG_INT8, shape, real), SNUG_TENSOR(int8_t, shape, -127, 50, 0, 64));
    assert_stores(snug_test_symmetric(SNUG_UINT8, shape, real), SNUG_TENSOR(uint8_t, shape, 1, 178, 128, 192));

    float scales[2], bias_scales[2];
    assert_stores(snug_test_per_channel(SNUG_INT8, shape, real, 1, scales),
                  SNUG_TENSOR(int8_t, shape, -127, 100, 0, 127));
    snug_test_tensor weights = snug_test_per_channel(SNUG_INT8, shape, real, 0, scales);
    assert_stores(weights, SNUG_TENSOR(int8_t, shape, -127, 50, 0, 127));
    assert_stores(snug_test_bias(SNUG_INT32, 2, SNUG_REALS(40, 40), &ranged, &weights, bias_scales),
                  SNUG_TENSOR(int32_t, SNUG_SHAPE(2), 10, 20));
    assert_stores(snug_test_bias(SNUG_INT64, 2, SNUG_REALS(40, -40), &ranged, &ranged, NULL),
                  SNUG_TENSOR(int64_t, SNUG_SHAPE(2), 10, -10));
    assert_stores(snug_test_bool(SNUG_SHAPE(2), (bool[]){true, false}), SNUG_TENSOR(uint8_t, SNUG_SHAPE(2), 1, 0));
}

/* A custom operator that copies its input, then flips one byte of a buffer if the test says so. */
typedef struct stray {
    enum { OUTPUT, INPUT, FIRST_SCRATCH, LAST_SCRATCH } buffer;
    int offset;
} stray;

static snug_status request_two(snug_context *context) {
    snug_context_request_scratch(context, 16);
    snug_context_request_scratch(context, 5);
    return SNUG_OK;
}

static snug_status copy_and_stray(snug_context *context) {
    snug_tensor input = snug_context_input(context, 0), output = snug_context_output(context, 0);
    uint8_t *buffers[] = {output.data, input.data, snug_context_scratch(context, 0), snug_context_scratch(context, 1)};
    memcpy(output.data, input.data, input.bytes);
    const stray *stray = snug_external_context(context);
    if (stray) buffers[stray->buffer][stray->offset] ^= 0xff;
    return SNUG_OK;
}

static const snug_custom_operator copy = {.name = "Copy", .prepare = request_two, .invoke = copy_and_stray};

static void a_wrong_value_is_named(void **state) {
    (void)state;
    snug_test test = {.custom = &copy,
                      .inputs = SNUG_TENSORS(SNUG_TENSOR(int16_t, SNUG_SHAPE(3), 1, -2, 3)),
                      .outputs = SNUG_TENSORS(SNUG_TENSOR(int16_t, SNUG_SHAPE(3), 1, -4, 3))};
    assert_fails(&test, "output 0, element 1 is -2, expected -4 (");
    test.outputs.at[0] = snug_test_within(test.outputs.at[0], 1);
    assert_fails(&test, "element 1");
    test.outputs.at[0].tolerance = 2;
    assert_passes(&test);

    test.inputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(4), NAN, 1000, 0.0125f, 7));
    test.outputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(4), -NAN, 1000.005f, -12.5f, INFINITY));
    assert_fails(&test, "element 2 is 1.25e-2, expected -1.25e1 (");
    test.outputs.at[0].tolerance = 13;
    assert_fails(&test, "element 3 is 7, expected inf");

    test.inputs = SNUG_TENSORS(SNUG_TENSOR(int64_t, SNUG_SCALAR, INT64_MAX));
    test.outputs = SNUG_TENSORS(SNUG_TENSOR(int64_t, SNUG_SCALAR, INT64_MAX - 1));
    assert_fails(&test, "element 0");
}

static void stray_writes_are_caught(void **state) {
    (void)state;
    static const struct {
        stray stray;
        const char *text;
    } cases[] = {
        {{OUTPUT, 3}, "byte 3 of output 0, which has 3"},
        {{OUTPUT, -1}, "byte -1 of output 0"},
        {{OUTPUT, 20}, "byte 20 of output 0"},
        {{INPUT, 1}, "input 0"},
        {{FIRST_SCRATCH, 16}, "byte 16 of scratch"},
        {{FIRST_SCRATCH, -1}, "byte -1 of scratch"},
        {{LAST_SCRATCH, -1}, "byte -1 of scratch"},
        {{LAST_SCRATCH, 5}, "byte 5 of scratch"},
    };
    snug_test_tensors tensors = SNUG_TENSORS(SNUG_TENSOR(int8_t, SNUG_SHAPE(3), 1, 2, 3));
    snug_test test = {.custom = &copy, .inputs = tensors, .outputs = tensors};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        stray stray = cases[i].stray;
        test.load.external_context = &stray;
        assert_refused(&test, SNUG_ERROR_OVERRUN, cases[i].text);
    }
    test.load.external_context = &(stray){LAST_SCRATCH, 4};
    assert_passes(&test);
}

static void mistakes_in_a_test_are_named(void **state) {
    (void)state;
    snug_test_tensors tensors = SNUG_TENSORS(SNUG_TENSOR(int8_t, SNUG_SHAPE(3), 1, 2, 3));
    snug_test test = {.inputs = tensors, .outputs = tensors};
    assert_refused(&test, SNUG_ERROR_ARGUMENT, "one operator");
    test.custom = &copy;
    snug_error error;
    assert_false(snug_test_is_refused(&test, SNUG_ERROR_KERNEL, NULL, memory, sizeof memory, &error));
    assert_contains(error.message, "but it ran");

    tensors.at[0].shape.dims[0] = 4;
    assert_refused(&test, SNUG_ERROR_ARGUMENT, "input 0");
    assert_false(snug_test_is_refused(&test, SNUG_ERROR_KERNEL, NULL, memory, sizeof memory, &error));
    assert_contains(error.message, "got \"invalid argument\"");
    assert_false(snug_test_is_refused(&test, SNUG_ERROR_ARGUMENT, "other words", memory, sizeof memory, &error));
}

static void any_amount_of_memory_works_or_is_refused(void **state) {
    (void)state;
    snug_test_tensors tensors = SNUG_TENSORS(SNUG_TENSOR(int8_t, SNUG_SHAPE(3), 1, 2, 3));
    snug_test test = {.custom = &copy, .inputs = tensors, .outputs = tensors};
    bool passed = false;
    for (size_t bytes = 0; !passed; bytes += 7) {
        assert_true(bytes < 8192);
        block room = junk_block(bytes + 1);
        snug_error error;
        passed = snug_test_passes(&test, room.data + 1, bytes, &error);
        if (!passed) assert_int_equal(error.status, SNUG_ERROR_ARENA);
        free(room.data);
    }
}

/* A built-in operator that copies rows of one byte, and declares traits that a flaw makes untrue. */
enum { FLAWLESS, IGNORES_ITS_RANGE, READS_THE_ROW_BEFORE, WRITES_THE_ROW_AFTER, CLEARS_BEFORE_READING };
enum { ROWS = 64 };

static snug_status copy_rows(const snug_call *call) {
    uint32_t flaw = *(const uint32_t *)call->params;
    uint8_t *output = snug_first_row(call, 0, 1);
    const uint8_t *input = snug_first_row(call, 1, 1);
    if (flaw == IGNORES_ITS_RANGE) output = snug_operand(call, 0);
    for (uint32_t i = 0, row = call->first_row; row < call->end_row; i++, row++) {
        if (flaw == CLEARS_BEFORE_READING) *(volatile uint8_t *)&output[i] = 0;
        output[i] = flaw == READS_THE_ROW_BEFORE && row ? (uint8_t)(*(input + i - 1) + 1) : input[i];
    }
    if (flaw == WRITES_THE_ROW_AFTER && call->end_row < ROWS) output[snug_row_count(call)] = 0;
    return SNUG_OK;
}

static snug_status prepare_copy_rows(snug_node *node) {
    snug_arg input = snug_node_input(node, 0), output = snug_node_output(node, 0);
    uint32_t flaw = node->op->variant;
    snug_resolve_shape(node, &output, &input.tensor.shape);
    snug_begin_step(node, SNUG_KERNEL(copy_rows), ROWS);
    snug_write_rows(node, &output);
    snug_read_rows(node, &input);
    return snug_end_step(node, &flaw, sizeof flaw, SNUG_IN_PLACE);
}

static void untrue_traits_are_caught(void **state) {
    (void)state;
    uint8_t values[ROWS];
    for (size_t i = 0; i < ROWS; i++) values[i] = (uint8_t)i;
    snug_test_tensors tensors = SNUG_TENSORS(snug_test_stored(SNUG_UINT8, SNUG_SHAPE(1, ROWS, 1, 1), values));
    snug_operator op = {
        .prepare = prepare_copy_rows, .code = SNUG_CODE_ABS, .min_inputs = 1, .max_inputs = 1, .outputs = 1};
    snug_test test = {.op = &op, .inputs = tensors, .outputs = tensors};
    assert_passes(&test);
    for (op.variant = IGNORES_ITS_RANGE; op.variant <= WRITES_THE_ROW_AFTER; op.variant++)
        assert_fails(&test, "a row at a time");
    op.variant = CLEARS_BEFORE_READING;
    assert_fails(&test, "with buffers shared");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantizes_ties_away_from_zero_and_saturates),
        cmocka_unit_test(builders_choose_scales),
        cmocka_unit_test(a_wrong_value_is_named),
        cmocka_unit_test(stray_writes_are_caught),
        cmocka_unit_test(mistakes_in_a_test_are_named),
        cmocka_unit_test(any_amount_of_memory_works_or_is_refused),
        cmocka_unit_test(untrue_traits_are_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
