/* Axes, borders and blocks that arrive as the model runs. The option_* fixtures hold TFLM's results for more of them.
 */
#include "support/kit.h"
#include "support/shapes.h"

#define BLANK(...) snug_test_float(SNUG_SHAPE(__VA_ARGS__), NULL)
#define SQUARE SNUG_TENSOR(int32_t, SNUG_SHAPE(2, 2), 1, 7, 5, 3)

static void reductions_follow_the_axes_that_arrive(void **state) {
    (void)state;
    assert_passes(NODE(sum, LIST(int32_t, 6, 10), SQUARE, LIST(int32_t, 0)));
    assert_passes(NODE(sum, LIST(int32_t, 8, 8), SQUARE, LIST(int64_t, -1, 1)));
    assert_passes(NODE(arg_max, LIST(int32_t, 1, 0), SQUARE, LIST(int32_t, 1)));
    assert_passes(NODE(arg_min, LIST(int32_t, 0, 1), snug_test_constant(SQUARE), LIST(int32_t, 0)));
    assert_refused(NODE(sum, BLANK(2), BLANK(2, 2), LIST(int32_t, 0, 1)), SNUG_ERROR_INDEX, NULL);
    assert_refused(NODE(sum, BLANK(2), BLANK(2, 2, 1), LIST(int32_t, 2)), SNUG_ERROR_INDEX, NULL);
    assert_refused(NODE(sum, BLANK(2), BLANK(2, 3, 2), LIST(int32_t, 0, 2)), SNUG_ERROR_INDEX, NULL);
    assert_refused(NODE(sum, BLANK(2), BLANK(2, 2), LIST(float, 0)), SNUG_ERROR_UNSUPPORTED, "float32");
}

static void reversals_and_running_sums_follow_their_axes(void **state) {
    (void)state;
    snug_test_shape square = SNUG_SHAPE(2, 2);
    assert_passes(NODE(reverse_v2, SNUG_TENSOR(int32_t, square, 5, 3, 1, 7), SQUARE, LIST(int32_t, -2)));
    assert_passes(NODE(reverse_v2, SNUG_TENSOR(int32_t, square, 3, 5, 7, 1), SQUARE, LIST(int32_t, 1, 0)));
    assert_passes(NODE(cumsum, SNUG_TENSOR(int32_t, square, 1, 7, 6, 10), SQUARE, LIST(int32_t, 0)));
    assert_passes(NODE(cumsum, SNUG_TENSOR(int32_t, square, 1, 8, 5, 8), SQUARE, LIST(int32_t, -1)));
    assert_passes(NODE(cumsum, LIST(int64_t, 0xffffffff, 0x100000000), LIST(int64_t, 0xffffffff, 1), LIST(int32_t, 0)));
    snug_test_tensor bytes = snug_test_scaled(LIST(int8_t, 3, 5), 1, 2);
    assert_passes(NODE(cumsum, snug_test_scaled(LIST(int8_t, 2, 8), 0.5f, 0), bytes, LIST(int32_t, 0)));
    assert_passes(NODE(cumsum, BLANK(0, 2), BLANK(0, 2), LIST(int32_t, 0)));
    assert_passes(NODE(reverse_v2, BLANK(0, 2), BLANK(0, 2), LIST(int32_t, 0)));
    assert_refused(NODE(reverse_v2, SQUARE, SQUARE, LIST(int32_t, 1, -1)), SNUG_ERROR_INDEX, NULL);
    assert_refused(NODE(cumsum, SQUARE, SQUARE, LIST(int32_t, 0, 1)), SNUG_ERROR_MALFORMED, "2 values");
}

static void axes_that_do_not_exist_fail_the_invoke(void **state) {
    (void)state;
    const int64_t axes[] = {2, -3, 32, INT32_MIN, INT32_MAX, INT64_MIN, 0x100000000};
    for (size_t i = 0; i < sizeof axes / sizeof *axes; i++) {
        snug_test_tensor axis = LIST(int64_t, axes[i]);
        assert_refused(NODE(reverse_v2, SQUARE, SQUARE, axis), SNUG_ERROR_INDEX, NULL);
        assert_refused(NODE(cumsum, SQUARE, SQUARE, axis), SNUG_ERROR_INDEX, NULL);
        assert_refused(NODE(mean, BLANK(2), BLANK(2, 2), axis), SNUG_ERROR_INDEX, NULL);
    }
}

static void mirrored_borders_must_fill_the_declared_shape(void **state) {
    (void)state;
    snug_test_tensor line = LIST(float, 1, 2, 3);
    assert_passes(NODE(mirror_pad, LIST(float, 2, 1, 2, 3, 2, 1), line, LIST(int32_t, 1, 2)));
    assert_passes(NODE(mirror_pad, LIST(float, 3, 2, 1, 2, 3, 2), line, LIST(int64_t, 2, 1)));
    const int32_t wrong[][2] = {{1, 1}, {2, 2}, {3, 0}, {0, 3}, {-1, 4}, {INT32_MIN, INT32_MIN + 3}};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        assert_refused(NODE(mirror_pad, BLANK(6), line, LIST(int32_t, wrong[i][0], wrong[i][1])), SNUG_ERROR_INDEX,
                       NULL);
    snug_test_tensor borders = LIST(int32_t, 0, 0);
    assert_refused(NODE(mirror_pad, BLANK(2), line, borders), SNUG_ERROR_MALFORMED, "shrinks");
    assert_refused(NODE(mirror_pad, BLANK(8), line, borders), SNUG_ERROR_MALFORMED, "can mirror only 2");
    assert_refused(NODE(mirror_pad, BLANK(1, 3), line, borders), SNUG_ERROR_MALFORMED, "rank");
    assert_refused(NODE(mirror_pad, BLANK(3), line, LIST(int32_t, 0)), SNUG_ERROR_MALFORMED, "1 borders");
    assert_refused(NODE(mirror_pad, snug_test_float(SNUG_SCALAR, NULL), line, borders), SNUG_ERROR_DYNAMIC_SHAPE, NULL);
}

static void blocks_must_suit_the_declared_shapes(void **state) {
    (void)state;
    snug_test_tensor whole = SNUG_TENSOR(float, SNUG_SHAPE(1, 3, 1), 1, 2, 3), block = LIST(int32_t, 2);
    snug_test_tensor dealt = SNUG_TENSOR(float, SNUG_SHAPE(2, 2, 1), 0, 2, 1, 3), borders = LIST(int32_t, 1, 0);
    assert_passes(NODE(space_to_batch_nd, dealt, whole, block, snug_test_constant(borders)));
    assert_passes(NODE(batch_to_space_nd, whole, dealt, snug_test_constant(block), borders));
    const int32_t wrong[][3] = {
        {2, 0, 0}, {2, 1, 1}, {2, -1, 2}, {3, 1, 2}, {0, 0, 0}, {-2, 0, 0}, {INT32_MAX, INT32_MAX, INT32_MAX - 3}};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        snug_test_tensor size = LIST(int32_t, wrong[i][0]), widths = LIST(int32_t, wrong[i][1], wrong[i][2]);
        assert_refused(NODE(space_to_batch_nd, dealt, whole, size, widths), SNUG_ERROR_INDEX, NULL);
        assert_refused(NODE(batch_to_space_nd, whole, dealt, size, widths), SNUG_ERROR_INDEX, NULL);
    }
    assert_refused(NODE(batch_to_space_nd, whole, BLANK(0, 2, 1), block, borders), SNUG_ERROR_INDEX, NULL);
    assert_refused(NODE(batch_to_space_nd, BLANK(1, 3, 2), dealt, block, borders), SNUG_ERROR_MALFORMED, "axis 2");
    assert_refused(NODE(space_to_batch_nd, dealt, BLANK(0, 3, 1), block, borders), SNUG_ERROR_MALFORMED,
                   "multiple of 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reductions_follow_the_axes_that_arrive),
        cmocka_unit_test(reversals_and_running_sums_follow_their_axes),
        cmocka_unit_test(axes_that_do_not_exist_fail_the_invoke),
        cmocka_unit_test(mirrored_borders_must_fill_the_declared_shape),
        cmocka_unit_test(blocks_must_suit_the_declared_shapes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
