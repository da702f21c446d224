/* RANGE, TOPK_V2 and SCATTER_ND: edge cases and refusals. The option_* fixtures hold LiteRT's results. */
#include "support/kit.h"
#include "support/shapes.h"

#define CONSTANT(element, ...) snug_test_constant(LIST(element, __VA_ARGS__))
#define BLANK(element, ...) snug_test_stored(SNUG_TYPE_OF(element), SNUG_SHAPE(__VA_ARGS__), NULL)
#define RANGE(element, start, limit, step, output) \
    NODE(range, output, CONSTANT(element, start), CONSTANT(element, limit), CONSTANT(element, step))
#define TOP(input, k, values, positions)                               \
    (&(snug_test){.op = &snug_op_topk_v2,                              \
                  .inputs = SNUG_TENSORS(input, CONSTANT(int32_t, k)), \
                  .outputs = SNUG_TENSORS(values, positions)})

static void ranges_stop_before_their_limits(void **state) {
    (void)state;
    assert_passes(RANGE(int32_t, 5, -1, -2, LIST(int32_t, 5, 3, 1)));
    assert_passes(RANGE(int32_t, 4, 4, 1, BLANK(int32_t, 0)));
    assert_passes(RANGE(float, 1, 2.25f, 0.5f, LIST(float, 1, 1.5f, 2)));
    assert_passes(RANGE(int64_t, INT64_MAX, INT64_MIN, INT64_MIN, LIST(int64_t, INT64_MAX, -1)));
    assert_refused(RANGE(int32_t, 0, 3, 0, BLANK(int32_t, 1)), SNUG_ERROR_MALFORMED, "does not lead");
    assert_refused(RANGE(int32_t, 0, 3, -1, BLANK(int32_t, 1)), SNUG_ERROR_MALFORMED, "does not lead");
    assert_refused(RANGE(float, 0, 3, -1, BLANK(float, 1)), SNUG_ERROR_MALFORMED, "does not lead");
    assert_refused(RANGE(float, 0, 1e30f, 1e-30f, BLANK(float, 1)), SNUG_ERROR_LIMIT, NULL);
    assert_refused(RANGE(int64_t, 0, 0x100000001, 1, BLANK(int64_t, 1)), SNUG_ERROR_LIMIT, NULL);
    assert_refused(NODE(range, BLANK(int32_t, 3), CONSTANT(int32_t, 0), LIST(int32_t, 3), CONSTANT(int32_t, 1)),
                   SNUG_ERROR_DYNAMIC_SHAPE, "tensor 1");
}

static void the_earlier_of_equal_elements_ranks_first(void **state) {
    (void)state;
    assert_passes(TOP(LIST(uint8_t, 7, 200, 7, 200, 9), 4, LIST(uint8_t, 200, 200, 9, 7), LIST(int32_t, 1, 3, 4, 0)));
    assert_passes(TOP(LIST(int16_t, -300, 2, 1), 3, LIST(int16_t, 2, 1, -300), LIST(int32_t, 1, 2, 0)));
    assert_passes(TOP(LIST(int32_t, -1, 2, 1), 1, LIST(int32_t, 2), LIST(int32_t, 1)));
    assert_passes(TOP(LIST(int64_t, 5, 0x100000000, -1), 1, LIST(int64_t, 0x100000000), LIST(int32_t, 1)));
    assert_passes(TOP(LIST(float, 1, 2), 0, BLANK(float, 0), BLANK(int32_t, 0)));
    assert_refused(TOP(LIST(float, 1, 2), 3, BLANK(float, 3), BLANK(int32_t, 3)), SNUG_ERROR_MALFORMED, "k is 3");
    assert_refused(TOP(LIST(float, 1, 2), 2, BLANK(float, 2), BLANK(int32_t, 1)), SNUG_ERROR_MALFORMED, "declared");
}

static void scattered_updates_add_up(void **state) {
    (void)state;
    snug_test_tensor indices = SNUG_TENSOR(int32_t, SNUG_SHAPE(3, 1), 2, 0, 2), three = CONSTANT(int32_t, 3);
    assert_passes(NODE(scatter_nd, LIST(int8_t, 2, 0, -4), indices, LIST(int8_t, 1, 2, -5), three));
    assert_passes(NODE(scatter_nd, LIST(int32_t, 2, 0, INT32_MIN), indices, LIST(int32_t, 1, 2, INT32_MAX), three));
    assert_passes(NODE(scatter_nd, LIST(int64_t, 2, 0, 0x100000000), indices, LIST(int64_t, 1, 2, 0xffffffff), three));
    assert_passes(NODE(scatter_nd, LIST(bool, false, false, true), indices, LIST(bool, true, false, true), three));
    assert_passes(NODE(scatter_nd, LIST(float, 0, 0, 0), BLANK(int32_t, 0, 1), BLANK(float, 0), three));
    assert_refused(NODE(scatter_nd, BLANK(float, 2), indices, BLANK(float, 3), CONSTANT(int32_t, 2)), SNUG_ERROR_INDEX,
                   NULL);
    assert_refused(NODE(scatter_nd, BLANK(float, 3), indices, BLANK(float, 2), three), SNUG_ERROR_MALFORMED,
                   "2 updates");
    assert_refused(NODE(scatter_nd, BLANK(float, 3), BLANK(int32_t, 1, 2), BLANK(float, 1), three),
                   SNUG_ERROR_MALFORMED, "2 axes");
    assert_refused(NODE(scatter_nd, BLANK(int8_t, 3), indices, snug_test_scaled(BLANK(int8_t, 3), 1, 4), three),
                   SNUG_ERROR_UNSUPPORTED, "zero point 4");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranges_stop_before_their_limits),
        cmocka_unit_test(the_earlier_of_equal_elements_ranks_first),
        cmocka_unit_test(scattered_updates_add_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
