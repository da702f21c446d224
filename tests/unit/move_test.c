/* Known values, edge cases and refusals of the operators that move data. */
#include "support/kit.h"

#define INTS(...) \
    snug_test_constant(SNUG_TENSOR(int32_t, SNUG_SHAPE((int32_t)SNUG_COUNT_OF(int32_t, __VA_ARGS__)), __VA_ARGS__))
#define TWO_BY_THREE SNUG_TENSOR(int8_t, SNUG_SHAPE(2, 3), 1, 2, 3, 4, 5, 6)
#define ANY_INT8(...) snug_test_stored(SNUG_INT8, SNUG_SHAPE(__VA_ARGS__), NULL)

static void views_keep_their_elements(void **state) {
    (void)state;
    assert_passes(&(snug_test){.op = &snug_op_reshape,
                               .inputs = SNUG_TENSORS(TWO_BY_THREE, INTS(-1, 2)),
                               .outputs = SNUG_TENSORS(SNUG_TENSOR(int8_t, SNUG_SHAPE(3, 2), 1, 2, 3, 4, 5, 6))});
    assert_passes(&(snug_test){.op = &snug_op_expand_dims,
                               .inputs = SNUG_TENSORS(TWO_BY_THREE, INTS(-2)),
                               .outputs = SNUG_TENSORS(SNUG_TENSOR(int8_t, SNUG_SHAPE(2, 1, 3), 1, 2, 3, 4, 5, 6))});
    assert_passes(&(snug_test){.op = &snug_op_squeeze,
                               .inputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(1, 2, 1), 1, 2)),
                               .outputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(2), 1, 2))});
    snug_test too_few = {
        .op = &snug_op_reshape, .inputs = SNUG_TENSORS(TWO_BY_THREE, INTS(5)), .outputs = SNUG_TENSORS(ANY_INT8(5))};
    assert_refused(&too_few, SNUG_ERROR_MALFORMED, "5 elements, expected 6");
}

static void declared_shapes_may_differ_by_axes_of_one(void **state) {
    (void)state;
    snug_test test = {.op = &snug_op_gather,
                      .inputs = SNUG_TENSORS(TWO_BY_THREE, SNUG_TENSOR(int32_t, SNUG_SCALAR, 1)),
                      .outputs = SNUG_TENSORS(SNUG_TENSOR(int8_t, SNUG_SHAPE(1, 3), 4, 5, 6))};
    assert_passes(&test);
    test.inputs.at[1].kind = SNUG_TEST_CONSTANT;
    assert_passes(&test);
    test.outputs.at[0] = ANY_INT8(2, 3);
    assert_refused(&test, SNUG_ERROR_MALFORMED, "declared as [2,3]");
}

static void shapes_are_computed(void **state) {
    (void)state;
    assert_passes(&(snug_test){.op = &snug_op_shape,
                               .inputs = SNUG_TENSORS(TWO_BY_THREE),
                               .outputs = SNUG_TENSORS(SNUG_TENSOR(int64_t, SNUG_SHAPE(2), 2, 3))});
    assert_passes(&(snug_test){
        .op = &snug_op_broadcast_args,
        .inputs = SNUG_TENSORS(SNUG_TENSOR(int32_t, SNUG_SHAPE(2), 4, 1), SNUG_TENSOR(int32_t, SNUG_SHAPE(3), 2, 1, 3)),
        .outputs = SNUG_TENSORS(SNUG_TENSOR(int32_t, SNUG_SHAPE(3), 2, 4, 3))});
    snug_test clash = {.op = &snug_op_broadcast_args,
                       .inputs =
                           SNUG_TENSORS(SNUG_TENSOR(int32_t, SNUG_SHAPE(1), 4), SNUG_TENSOR(int32_t, SNUG_SHAPE(1), 3)),
                       .outputs = SNUG_TENSORS(SNUG_TENSOR(int32_t, SNUG_SHAPE(1), 0))};
    assert_refused(&clash, SNUG_ERROR_DOMAIN, NULL);
}

static void fills_repeat_one_element(void **state) {
    (void)state;
    assert_passes(&(snug_test){.op = &snug_op_fill,
                               .inputs = SNUG_TENSORS(INTS(3), SNUG_TENSOR(int64_t, SNUG_SCALAR, -2)),
                               .outputs = SNUG_TENSORS(SNUG_TENSOR(int64_t, SNUG_SHAPE(3), -2, -2, -2))});
    assert_passes(&(snug_test){.op = &snug_op_zeros_like,
                               .inputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(2), 1, 2)),
                               .outputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(2), 0, 0))});
    assert_passes(
        &(snug_test){.op = &snug_op_broadcast_to,
                     .inputs = SNUG_TENSORS(SNUG_TENSOR(int16_t, SNUG_SHAPE(2, 1), 1, 2), INTS(2, 2, 2)),
                     .outputs = SNUG_TENSORS(SNUG_TENSOR(int16_t, SNUG_SHAPE(2, 2, 2), 1, 1, 2, 2, 1, 1, 2, 2))});
    snug_test dynamic = {.op = &snug_op_fill,
                         .inputs =
                             SNUG_TENSORS(SNUG_TENSOR(int32_t, SNUG_SHAPE(1), 3), SNUG_TENSOR(int8_t, SNUG_SCALAR, 1)),
                         .outputs = SNUG_TENSORS(ANY_INT8(3))};
    assert_refused(&dynamic, SNUG_ERROR_DYNAMIC_SHAPE, NULL);
}

static void strided_slices_follow_their_masks(void **state) {
    (void)state;
    /* x[..., None, ::-2] */
    assert_passes(&(snug_test){.op = &snug_op_strided_slice,
                               .options = SNUG_OPTIONS(snug_test_option(0, 4), snug_test_option(1, 4),
                                                       snug_test_option(2, 1), snug_test_option(3, 2)),
                               .inputs = SNUG_TENSORS(TWO_BY_THREE, INTS(0, 0, 0), INTS(0, 0, 0), INTS(1, 1, -2)),
                               .outputs = SNUG_TENSORS(SNUG_TENSOR(int8_t, SNUG_SHAPE(2, 1, 2), 3, 1, 6, 4))});
    /* x[-1] */
    assert_passes(&(snug_test){.op = &snug_op_strided_slice,
                               .options = SNUG_OPTIONS(snug_test_option(4, 1)),
                               .inputs = SNUG_TENSORS(TWO_BY_THREE, INTS(-1), INTS(0), INTS(1)),
                               .outputs = SNUG_TENSORS(SNUG_TENSOR(int8_t, SNUG_SHAPE(3), 4, 5, 6))});
    /* Ends that count from the beginnings. */
    assert_passes(&(snug_test){.op = &snug_op_strided_slice,
                               .options = SNUG_OPTIONS(snug_test_option(5, 1)),
                               .inputs = SNUG_TENSORS(TWO_BY_THREE, INTS(1, 1), INTS(1, 2), INTS(1, 1)),
                               .outputs = SNUG_TENSORS(SNUG_TENSOR(int8_t, SNUG_SHAPE(1, 2), 5, 6))});
    assert_passes(&(snug_test){.op = &snug_op_strided_slice,
                               .inputs = SNUG_TENSORS(TWO_BY_THREE, INTS(INT32_MIN, INT32_MAX),
                                                      INTS(INT32_MAX, INT32_MIN), INTS(INT32_MAX, INT32_MIN)),
                               .outputs = SNUG_TENSORS(SNUG_TENSOR(int8_t, SNUG_SHAPE(1, 1), 3))});
    assert_passes(&(snug_test){.op = &snug_op_strided_slice,
                               .inputs = SNUG_TENSORS(TWO_BY_THREE, INTS(2), INTS(1), INTS(1)),
                               .outputs = SNUG_TENSORS(ANY_INT8(0, 3))});
    snug_test still = {.op = &snug_op_strided_slice,
                       .inputs = SNUG_TENSORS(TWO_BY_THREE, INTS(0), INTS(2), INTS(0)),
                       .outputs = SNUG_TENSORS(ANY_INT8(2, 3))};
    assert_refused(&still, SNUG_ERROR_MALFORMED, "stride");
}

static void slices_may_begin_where_an_input_says(void **state) {
    (void)state;
    assert_passes(&(snug_test){.op = &snug_op_slice,
                               .inputs = SNUG_TENSORS(TWO_BY_THREE, INTS(0, 1), INTS(-1, 2)),
                               .outputs = SNUG_TENSORS(SNUG_TENSOR(int8_t, SNUG_SHAPE(2, 2), 2, 3, 5, 6))});
    snug_test test = {.op = &snug_op_slice,
                      .inputs = SNUG_TENSORS(TWO_BY_THREE, SNUG_TENSOR(int64_t, SNUG_SHAPE(2), 0, 1), INTS(2, 2)),
                      .outputs = SNUG_TENSORS(SNUG_TENSOR(int8_t, SNUG_SHAPE(2, 2), 2, 3, 5, 6))};
    assert_passes(&test);
    test.inputs.at[1] = SNUG_TENSOR(int32_t, SNUG_SHAPE(2), 0, 2);
    assert_refused(&test, SNUG_ERROR_INDEX, NULL);
    test.inputs.at[1] = INTS(0, 2);
    assert_refused(&test, SNUG_ERROR_MALFORMED, "do not fit");
    test.inputs = SNUG_TENSORS(TWO_BY_THREE, SNUG_TENSOR(int32_t, SNUG_SHAPE(2), 0, 1), INTS(-1, -1));
    assert_passes(&test);
}

static void subscripts_may_pick_where_an_input_says(void **state) {
    (void)state;
    enum { BEGIN_MASK, END_MASK, SHRINK_MASK = 4 };
    snug_test_tensor at = SNUG_TENSOR(int32_t, SNUG_SHAPE(1), 1);
    assert_passes(&(snug_test){.op = &snug_op_strided_slice,
                               .options = SNUG_OPTIONS(snug_test_option(SHRINK_MASK, 1)),
                               .inputs = SNUG_TENSORS(TWO_BY_THREE, at, at, INTS(1)),
                               .outputs = SNUG_TENSORS(SNUG_TENSOR(int8_t, SNUG_SHAPE(3), 4, 5, 6))});
    at = SNUG_TENSOR(int32_t, SNUG_SHAPE(2), 9, -2);
    snug_test test = {.op = &snug_op_strided_slice,
                      .options = SNUG_OPTIONS(snug_test_option(BEGIN_MASK, 1), snug_test_option(END_MASK, 1),
                                              snug_test_option(SHRINK_MASK, 2)),
                      .inputs = SNUG_TENSORS(TWO_BY_THREE, at, at, INTS(1, 1)),
                      .outputs = SNUG_TENSORS(SNUG_TENSOR(int8_t, SNUG_SHAPE(2), 2, 5))};
    assert_passes(&test);
    test.inputs.at[1] = SNUG_TENSOR(int32_t, SNUG_SHAPE(2), 0, -4);
    assert_refused(&test, SNUG_ERROR_INDEX, NULL);
    test.options.at[0] = snug_test_option(BEGIN_MASK, 0);
    assert_refused(&test, SNUG_ERROR_DYNAMIC_SHAPE, NULL);
}

static void updates_are_moved_inside(void **state) {
    (void)state;
    assert_passes(&(snug_test){.op = &snug_op_dynamic_update_slice,
                               .inputs = SNUG_TENSORS(TWO_BY_THREE, SNUG_TENSOR(int8_t, SNUG_SHAPE(1, 2), 8, 9),
                                                      SNUG_TENSOR(int32_t, SNUG_SHAPE(2), 7, 2)),
                               .outputs = SNUG_TENSORS(SNUG_TENSOR(int8_t, SNUG_SHAPE(2, 3), 1, 2, 3, 4, 8, 9))});
    assert_passes(&(snug_test){.op = &snug_op_dynamic_update_slice,
                               .inputs = SNUG_TENSORS(TWO_BY_THREE, SNUG_TENSOR(int8_t, SNUG_SHAPE(2, 1), 8, 9),
                                                      SNUG_TENSOR(int64_t, SNUG_SHAPE(2), INT64_MIN, 1)),
                               .outputs = SNUG_TENSORS(SNUG_TENSOR(int8_t, SNUG_SHAPE(2, 3), 1, 8, 3, 4, 9, 6))});
}

static void splits_divide_an_axis(void **state) {
    (void)state;
    assert_passes(&(snug_test){.op = &snug_op_unpack,
                               .options = SNUG_OPTIONS(snug_test_option(0, 2)),
                               .inputs = SNUG_TENSORS(TWO_BY_THREE),
                               .outputs = SNUG_TENSORS(SNUG_TENSOR(int8_t, SNUG_SHAPE(3), 1, 2, 3),
                                                       SNUG_TENSOR(int8_t, SNUG_SHAPE(3), 4, 5, 6))});
    assert_passes(&(snug_test){.op = &snug_op_split_v,
                               .inputs = SNUG_TENSORS(TWO_BY_THREE, INTS(-1, 0, 1), INTS(-1)),
                               .outputs = SNUG_TENSORS(SNUG_TENSOR(int8_t, SNUG_SHAPE(2, 2), 1, 2, 4, 5),
                                                       ANY_INT8(2, 0), SNUG_TENSOR(int8_t, SNUG_SHAPE(2, 1), 3, 6))});
    snug_test uneven = {.op = &snug_op_split,
                        .inputs = SNUG_TENSORS(INTS(1), TWO_BY_THREE),
                        .outputs = SNUG_TENSORS(ANY_INT8(2, 1), ANY_INT8(2, 1))};
    assert_refused(&uneven, SNUG_ERROR_MALFORMED, "does not divide");
}

static void joins_interleave_their_inputs(void **state) {
    (void)state;
    assert_passes(&(snug_test){.op = &snug_op_pack,
                               .options = SNUG_OPTIONS(snug_test_option(0, 2), snug_test_option(1, -1)),
                               .inputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(2), 1, 2),
                                                      snug_test_constant(SNUG_TENSOR(float, SNUG_SHAPE(2), 3, 4))),
                               .outputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(2, 2), 1, 3, 2, 4))});
    assert_passes(&(snug_test){
        .op = &snug_op_concatenation,
        .inputs = SNUG_TENSORS(SNUG_TENSOR(int8_t, SNUG_SHAPE(1, 3), 7, 8, 9), ANY_INT8(0, 3), TWO_BY_THREE),
        .outputs = SNUG_TENSORS(SNUG_TENSOR(int8_t, SNUG_SHAPE(3, 3), 7, 8, 9, 1, 2, 3, 4, 5, 6))});
    snug_test ragged = {.op = &snug_op_concatenation,
                        .inputs = SNUG_TENSORS(TWO_BY_THREE, ANY_INT8(2, 2)),
                        .outputs = SNUG_TENSORS(ANY_INT8(4, 3))};
    assert_refused(&ragged, SNUG_ERROR_MALFORMED, "differ in shape");
}

static void concatenation_converts_between_scales(void **state) {
    (void)state;
    assert_passes(&(snug_test){
        .op = &snug_op_concatenation,
        .inputs = SNUG_TENSORS(snug_test_scaled(SNUG_TENSOR(uint8_t, SNUG_SHAPE(3), 0, 11, 255), 2, 10),
                               snug_test_scaled(SNUG_TENSOR(uint8_t, SNUG_SHAPE(2), 7, 200), 1, 5)),
        .outputs = SNUG_TENSORS(snug_test_scaled(SNUG_TENSOR(uint8_t, SNUG_SHAPE(5), 0, 7, 255, 7, 200), 1, 5))});
    assert_passes(&(snug_test){
        .op = &snug_op_concatenation,
        .inputs = SNUG_TENSORS(snug_test_scaled(SNUG_TENSOR(int8_t, SNUG_SHAPE(3), -128, -7, 127), 2, -10),
                               snug_test_scaled(SNUG_TENSOR(int8_t, SNUG_SHAPE(1), -7), 1, 5)),
        .outputs = SNUG_TENSORS(snug_test_scaled(SNUG_TENSOR(int8_t, SNUG_SHAPE(4), -128, 11, 127, -7), 1, 5))});
}

static void rearrangements_reorder_elements(void **state) {
    (void)state;
    assert_passes(&(snug_test){.op = &snug_op_reverse_v2,
                               .inputs = SNUG_TENSORS(TWO_BY_THREE, INTS(-1)),
                               .outputs = SNUG_TENSORS(SNUG_TENSOR(int8_t, SNUG_SHAPE(2, 3), 3, 2, 1, 6, 5, 4))});
    snug_test_tensor deep = SNUG_TENSOR(int8_t, SNUG_SHAPE(1, 1, 2, 4), 1, 2, 3, 4, 5, 6, 7, 8),
                     wide = SNUG_TENSOR(int8_t, SNUG_SHAPE(1, 2, 4, 1), 1, 2, 5, 6, 3, 4, 7, 8);
    assert_passes(&(snug_test){.op = &snug_op_depth_to_space,
                               .options = SNUG_OPTIONS(snug_test_option(0, 2)),
                               .inputs = SNUG_TENSORS(deep),
                               .outputs = SNUG_TENSORS(wide)});
    assert_passes(&(snug_test){.op = &snug_op_space_to_depth,
                               .options = SNUG_OPTIONS(snug_test_option(0, 2)),
                               .inputs = SNUG_TENSORS(wide),
                               .outputs = SNUG_TENSORS(deep)});
    snug_test twice = {.op = &snug_op_transpose,
                       .inputs = SNUG_TENSORS(TWO_BY_THREE, INTS(1, 1)),
                       .outputs = SNUG_TENSORS(ANY_INT8(3, 3))};
    assert_refused(&twice, SNUG_ERROR_MALFORMED, "twice");
    snug_test huge = {.op = &snug_op_tile,
                      .inputs = SNUG_TENSORS(TWO_BY_THREE, INTS(INT32_MAX, INT32_MAX)),
                      .outputs = SNUG_TENSORS(ANY_INT8(2, 3))};
    assert_refused(&huge, SNUG_ERROR_LIMIT, NULL);
}

static void borders_hold_the_zero_point_or_the_value(void **state) {
    (void)state;
    assert_passes(&(snug_test){
        .op = &snug_op_pad,
        .inputs = SNUG_TENSORS(snug_test_scaled(SNUG_TENSOR(int8_t, SNUG_SHAPE(2), 1, 2), 1, -7), INTS(1, 2)),
        .outputs = SNUG_TENSORS(snug_test_scaled(SNUG_TENSOR(int8_t, SNUG_SHAPE(5), -7, 1, 2, -7, -7), 1, -7))});
    assert_passes(&(snug_test){.op = &snug_op_padv2,
                               .inputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(1, 1), 1), INTS(1, 0, 0, 1),
                                                      SNUG_TENSOR(float, SNUG_SCALAR, 2.5f)),
                               .outputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(2, 2), 2.5f, 2.5f, 1, 2.5f))});
    assert_passes(&(snug_test){
        .op = &snug_op_padv2,
        .inputs = SNUG_TENSORS(ANY_INT8(0), INTS(1, 1), snug_test_constant(SNUG_TENSOR(int8_t, SNUG_SCALAR, 9))),
        .outputs = SNUG_TENSORS(SNUG_TENSOR(int8_t, SNUG_SHAPE(2), 9, 9))});
    snug_test test = {.op = &snug_op_mirror_pad,
                      .inputs = SNUG_TENSORS(SNUG_TENSOR(int8_t, SNUG_SHAPE(2), 1, 2), INTS(2, 0)),
                      .outputs = SNUG_TENSORS(ANY_INT8(4))};
    assert_refused(&test, SNUG_ERROR_MALFORMED, "can mirror only 1");
    test.inputs.at[1] = INTS(-1, 3);
    assert_refused(&test, SNUG_ERROR_MALFORMED, "negative");
}

static void batches_are_dealt_and_collected(void **state) {
    (void)state;
    snug_test_tensor whole = snug_test_scaled(SNUG_TENSOR(int8_t, SNUG_SHAPE(1, 3, 1), 1, 2, 3), 1, -7),
                     dealt = snug_test_scaled(SNUG_TENSOR(int8_t, SNUG_SHAPE(2, 2, 1), -7, 2, 1, 3), 1, -7);
    assert_passes(&(snug_test){.op = &snug_op_space_to_batch_nd,
                               .inputs = SNUG_TENSORS(whole, INTS(2), INTS(1, 0)),
                               .outputs = SNUG_TENSORS(dealt)});
    assert_passes(&(snug_test){.op = &snug_op_batch_to_space_nd,
                               .inputs = SNUG_TENSORS(dealt, INTS(2), INTS(1, 0)),
                               .outputs = SNUG_TENSORS(whole)});
    snug_test uneven = {.op = &snug_op_space_to_batch_nd,
                        .inputs = SNUG_TENSORS(whole, INTS(2), INTS(0, 0)),
                        .outputs = SNUG_TENSORS(dealt)};
    assert_refused(&uneven, SNUG_ERROR_MALFORMED, "blocks of 2");
}

static void gathers_check_their_indices(void **state) {
    (void)state;
    snug_test test = {.op = &snug_op_gather,
                      .options = SNUG_OPTIONS(snug_test_option(0, 1), snug_test_option(1, 1)),
                      .inputs = SNUG_TENSORS(TWO_BY_THREE, SNUG_TENSOR(int64_t, SNUG_SHAPE(2, 2), 2, 0, 1, 1)),
                      .outputs = SNUG_TENSORS(SNUG_TENSOR(int8_t, SNUG_SHAPE(2, 2), 3, 1, 5, 5))};
    assert_passes(&test);
    test.inputs.at[1] = SNUG_TENSOR(int64_t, SNUG_SHAPE(2, 2), 2, 0, 1, 1ll << 32);
    assert_refused(&test, SNUG_ERROR_INDEX, NULL);
    test.inputs.at[1] = snug_test_constant(SNUG_TENSOR(int32_t, SNUG_SHAPE(2, 2), 2, 0, 1, -1));
    assert_refused(&test, SNUG_ERROR_INDEX, "index -1");

    snug_test nd = {.op = &snug_op_gather_nd,
                    .inputs = SNUG_TENSORS(TWO_BY_THREE, SNUG_TENSOR(int32_t, SNUG_SHAPE(2, 2), 1, 2, 0, 1)),
                    .outputs = SNUG_TENSORS(SNUG_TENSOR(int8_t, SNUG_SHAPE(2), 6, 2))};
    assert_passes(&nd);
    nd.inputs.at[1] = SNUG_TENSOR(int32_t, SNUG_SHAPE(2, 2), 1, 2, 0, 3);
    assert_refused(&nd, SNUG_ERROR_INDEX, NULL);
}

static void look_ups_dequantize_each_entry(void **state) {
    (void)state;
    snug_test_tensor table = snug_test_constant(TWO_BY_THREE);
    table.channel_scales = SNUG_REALS(0.5f, 2);
    snug_test test = {.op = &snug_op_embedding_lookup,
                      .inputs = SNUG_TENSORS(SNUG_TENSOR(int32_t, SNUG_SHAPE(2), 1, 0), table),
                      .outputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(2, 3), 8, 10, 12, 0.5f, 1, 1.5f))};
    assert_passes(&test);
    test.inputs.at[0] = SNUG_TENSOR(int32_t, SNUG_SHAPE(2), 1, 2);
    assert_refused(&test, SNUG_ERROR_INDEX, NULL);
}

static void one_hot_ignores_indices_outside_its_depth(void **state) {
    (void)state;
    snug_test_tensors inputs =
        SNUG_TENSORS(SNUG_TENSOR(int32_t, SNUG_SHAPE(3), 1, -1, 2), INTS(2), SNUG_TENSOR(float, SNUG_SCALAR, 5),
                     snug_test_constant(SNUG_TENSOR(float, SNUG_SCALAR, -1)));
    assert_passes(&(snug_test){.op = &snug_op_one_hot,
                               .options = SNUG_OPTIONS(snug_test_option(0, -1)),
                               .inputs = inputs,
                               .outputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(3, 2), -1, 5, -1, -1, -1, -1))});
    assert_passes(&(snug_test){.op = &snug_op_one_hot,
                               .inputs = inputs,
                               .outputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(2, 3), -1, -1, -1, 5, -1, -1))});
}

static void resizes_place_their_samples(void **state) {
    (void)state;
    assert_passes(&(snug_test){.op = &snug_op_resize_nearest_neighbor,
                               .options = SNUG_OPTIONS(snug_test_option(0, 1)),
                               .inputs = SNUG_TENSORS(SNUG_TENSOR(int8_t, SNUG_SHAPE(1, 2, 1, 1), 1, 2), INTS(3, 1)),
                               .outputs = SNUG_TENSORS(SNUG_TENSOR(int8_t, SNUG_SHAPE(1, 3, 1, 1), 1, 2, 2))});
    assert_passes(&(snug_test){.op = &snug_op_resize_bilinear,
                               .options = SNUG_OPTIONS(snug_test_option(3, 1)),
                               .inputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(1, 1, 2, 1), 0, 8), INTS(1, 4)),
                               .outputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(1, 1, 4, 1), 0, 2, 6, 8))});
    assert_passes(&(snug_test){.op = &snug_op_resize_bilinear,
                               .options = SNUG_OPTIONS(snug_test_option(2, 1)),
                               .inputs = SNUG_TENSORS(SNUG_TENSOR(uint8_t, SNUG_SHAPE(1, 2, 1, 1), 0, 255), INTS(3, 1)),
                               .outputs = SNUG_TENSORS(SNUG_TENSOR(uint8_t, SNUG_SHAPE(1, 3, 1, 1), 0, 128, 255))});
    /* Halves round away from zero. */
    assert_passes(
        &(snug_test){.op = &snug_op_resize_bilinear,
                     .inputs = SNUG_TENSORS(SNUG_TENSOR(int8_t, SNUG_SHAPE(1, 2, 1, 2), 0, 0, -3, 3), INTS(4, 1)),
                     .outputs = SNUG_TENSORS(SNUG_TENSOR(int8_t, SNUG_SHAPE(1, 4, 1, 2), 0, 0, -2, 2, -3, 3, -3, 3))});
    assert_passes(&(snug_test){
        .op = &snug_op_resize_bilinear,
        .options = SNUG_OPTIONS(snug_test_option(2, 1)),
        .inputs = SNUG_TENSORS(SNUG_TENSOR(int16_t, SNUG_SHAPE(1, 2, 1, 1), INT16_MIN, INT16_MAX), INTS(3, 1)),
        .outputs = SNUG_TENSORS(SNUG_TENSOR(int16_t, SNUG_SHAPE(1, 3, 1, 1), INT16_MIN, -1, INT16_MAX))});
    snug_test integers = {.op = &snug_op_resize_bilinear,
                          .inputs = SNUG_TENSORS(SNUG_TENSOR(int32_t, SNUG_SHAPE(1, 1, 1, 1), 1), INTS(1, 2)),
                          .outputs = SNUG_TENSORS(SNUG_TENSOR(int32_t, SNUG_SHAPE(1, 1, 2, 1), 1, 1))};
    assert_refused(&integers, SNUG_ERROR_UNSUPPORTED, "int32");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(views_keep_their_elements),
        cmocka_unit_test(declared_shapes_may_differ_by_axes_of_one),
        cmocka_unit_test(shapes_are_computed),
        cmocka_unit_test(fills_repeat_one_element),
        cmocka_unit_test(strided_slices_follow_their_masks),
        cmocka_unit_test(slices_may_begin_where_an_input_says),
        cmocka_unit_test(subscripts_may_pick_where_an_input_says),
        cmocka_unit_test(updates_are_moved_inside),
        cmocka_unit_test(splits_divide_an_axis),
        cmocka_unit_test(joins_interleave_their_inputs),
        cmocka_unit_test(concatenation_converts_between_scales),
        cmocka_unit_test(rearrangements_reorder_elements),
        cmocka_unit_test(borders_hold_the_zero_point_or_the_value),
        cmocka_unit_test(batches_are_dealt_and_collected),
        cmocka_unit_test(gathers_check_their_indices),
        cmocka_unit_test(look_ups_dequantize_each_entry),
        cmocka_unit_test(one_hot_ignores_indices_outside_its_depth),
        cmocka_unit_test(resizes_place_their_samples),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
