/* FULLY_CONNECTED and BATCH_MATMUL. */
#include "support/kit.h"

static snug_test_tensor unscaled(snug_test_tensor tensor, int32_t zero_point) {
    return snug_test_scaled(tensor, 1, zero_point);
}

static const float five_by_six[] = {1, 0, 0, 0, 0,  0, 0,  0, 0,  0, 0, 1, 1, 1, 1,
                                    1, 1, 1, 1, -1, 1, -1, 1, -1, 0, 0, 2, 2, 0, 0};

/* The input comes in three rows, so the sums are carried from one to the next. */
static void accumulates_over_the_rows_of_an_image(void **state) {
    (void)state;
    static const snug_type types[][3] = {{SNUG_INT8, SNUG_INT8, SNUG_INT32},
                                         {SNUG_UINT8, SNUG_UINT8, SNUG_INT32},
                                         {SNUG_INT16, SNUG_INT8, SNUG_INT64},
                                         {SNUG_INT16, SNUG_INT16, SNUG_INT32}};
    const float input[] = {1, 2, 3, 4, 5, 6}, bias[] = {10, 20, 30, 40, 50}, output[] = {11, 26, 51, 37, 64};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        int32_t zero = types[i][0] == SNUG_INT16 ? 0 : 3;
        assert_passes(&(snug_test){
            .op = &snug_op_fully_connected,
            .inputs = SNUG_TENSORS(
                snug_test_quantized(types[i][0], SNUG_SHAPE(1, 3, 2, 1), input, 1, zero),
                snug_test_constant(snug_test_quantized(types[i][1], SNUG_SHAPE(5, 6), five_by_six, 1, zero)),
                snug_test_constant(snug_test_quantized(types[i][2], SNUG_SHAPE(5), bias, 1, 0))),
            .outputs = SNUG_TENSORS(snug_test_quantized(types[i][0], SNUG_SHAPE(1, 5), output, 1, zero))});
    }
    assert_passes(&(snug_test){.op = &snug_op_fully_connected,
                               .inputs = SNUG_TENSORS(snug_test_float(SNUG_SHAPE(1, 3, 2, 1), input),
                                                      snug_test_float(SNUG_SHAPE(5, 6), five_by_six),
                                                      snug_test_float(SNUG_SHAPE(5), bias)),
                               .outputs = SNUG_TENSORS(snug_test_float(SNUG_SHAPE(1, 5), output))});
}

static void takes_vectors_that_straddle_the_inputs_rows(void **state) {
    (void)state;
    assert_passes(
        &(snug_test){.op = &snug_op_fully_connected,
                     .inputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(1, 3, 2, 1), 1, 2, 3, 4, 5, 6),
                                            snug_test_constant(SNUG_TENSOR(float, SNUG_SHAPE(1, 3), 100, 10, 1))),
                     .outputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(2, 1), 123, 456))});
}

static void takes_a_filter_with_leading_ones(void **state) {
    (void)state;
    snug_test test = {.op = &snug_op_fully_connected,
                      .inputs =
                          SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(1, 2), 3, 4),
                                       snug_test_constant(SNUG_TENSOR(float, SNUG_SHAPE(1, 1, 2, 2), 10, 1, 1, -1))),
                      .outputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(1, 2), 34, -1))};
    assert_passes(&test);
    test.inputs.at[1].shape = SNUG_SHAPE(2, 1, 2);
    assert_refused(&test, SNUG_ERROR_MALFORMED, "of rank 3, is not one matrix");
    test.inputs.at[1].shape = SNUG_SHAPE(4);
    assert_refused(&test, SNUG_ERROR_MALFORMED, "of rank 1, is not one matrix");
}

/* Multiplying the two scales in double precision, as convolutions do, would give 48. */
static void multiplies_scales_in_single_precision(void **state) {
    (void)state;
    snug_test test = {
        .op = &snug_op_fully_connected,
        .inputs = SNUG_TENSORS(
            snug_test_scaled(SNUG_TENSOR(int8_t, SNUG_SHAPE(1, 1), 68), 0x1.0f8f3ep-5f, 0),
            snug_test_constant(snug_test_scaled(SNUG_TENSOR(int8_t, SNUG_SHAPE(1, 1), 126), 0x1.2ba466p-4f, 0))),
        .outputs = SNUG_TENSORS(snug_test_scaled(SNUG_TENSOR(int8_t, SNUG_SHAPE(1, 1), 49), 0x1.b6b93p-2f, 0))};
    assert_passes(&test);
    test.op = &snug_op_batch_matmul;
    assert_passes(&test);
}

static void broadcasts_both_batches(void **state) {
    (void)state;
    assert_passes(
        &(snug_test){.op = &snug_op_batch_matmul,
                     .inputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(2, 1, 1, 2), 1, 2, 3, 4),
                                            SNUG_TENSOR(float, SNUG_SHAPE(3, 2, 1), 1, 0, 0, 1, 10, 1)),
                     .outputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(2, 3, 1, 1), 1, 2, 12, 3, 4, 34))});
}

static void reads_transposed_matrices_in_place(void **state) {
    (void)state;
    assert_passes(
        &(snug_test){.op = &snug_op_batch_matmul,
                     .options = SNUG_OPTIONS(snug_test_option(0, 1), snug_test_option(1, 1)),
                     .inputs = SNUG_TENSORS(unscaled(SNUG_TENSOR(int8_t, SNUG_SHAPE(2, 3), 2, 3, 4, 5, 6, 7), 1),
                                            unscaled(SNUG_TENSOR(int8_t, SNUG_SHAPE(1, 2), 8, -1), -2)),
                     .outputs = SNUG_TENSORS(unscaled(SNUG_TENSOR(int8_t, SNUG_SHAPE(3, 1), 14, 25, 36), 0))});
}

static void refuses_contradictions(void **state) {
    (void)state;
    snug_test test = {
        .op = &snug_op_fully_connected,
        .inputs = SNUG_TENSORS(snug_test_float(SNUG_SHAPE(2, 2, 5), NULL), snug_test_float(SNUG_SHAPE(4, 3), NULL)),
        .outputs = SNUG_TENSORS(snug_test_float(SNUG_SHAPE(2, 2, 3), NULL))};
    assert_refused(&test, SNUG_ERROR_MALFORMED, "20 values is not made of vectors of 3");
    test.op = &snug_op_batch_matmul;
    assert_refused(&test, SNUG_ERROR_MALFORMED, "differ: 5 and 4");
    test.inputs.at[1].shape = SNUG_SHAPE(3, 5, 3);
    assert_refused(&test, SNUG_ERROR_MALFORMED, "2 and 3 matrices");
    test.inputs.at[1].shape = SNUG_SHAPE(5, 3);
    test.inputs.at[0].type = SNUG_INT32;
    assert_refused(&test, SNUG_ERROR_UNSUPPORTED, "int32");
}

/* 1.5 lies halfway between levels 1 and 2. Rounded after the zero point of -128 is added, it would go down. */
static void rounds_a_dynamic_range_input_before_its_zero_point(void **state) {
    (void)state;
    enum { ASYMMETRIC_INPUTS = 3 };
    assert_passes(&(snug_test){
        .op = &snug_op_fully_connected,
        .options = SNUG_OPTIONS(snug_test_option(ASYMMETRIC_INPUTS, true)),
        .inputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(1, 2), 1.5f, 255),
                               snug_test_constant(unscaled(SNUG_TENSOR(int8_t, SNUG_SHAPE(1, 2), 1, 0), 0))),
        .outputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(1, 1), 2))});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(accumulates_over_the_rows_of_an_image),
        cmocka_unit_test(takes_vectors_that_straddle_the_inputs_rows),
        cmocka_unit_test(takes_a_filter_with_leading_ones),
        cmocka_unit_test(multiplies_scales_in_single_precision),
        cmocka_unit_test(rounds_a_dynamic_range_input_before_its_zero_point),
        cmocka_unit_test(broadcasts_both_batches),
        cmocka_unit_test(reads_transposed_matrices_in_place),
        cmocka_unit_test(refuses_contradictions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
