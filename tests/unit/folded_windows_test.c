/* Pads and dilations that fold into the windows that read them. */
#include "model/schema.h"
#include "support/kit.h"
#include "support/rewritten.h"

enum { TRIALS = 100 };

/* Widths are before and after each axis in turn. */
static int32_t add_pad(graph_maker *maker, int32_t input, const int32_t widths[8]) {
    snug_test_shape shape = shape_of(maker, input);
    for (size_t axis = 0; axis < 4; axis++) shape.dims[axis] += widths[2 * axis] + widths[2 * axis + 1];
    return add_operator(maker, &snug_op_pad, SNUG_INDICES(input, add_ints(maker, SNUG_SHAPE(shape.rank, 2), widths)),
                        NO_OPTIONS, shape);
}

/* A signal as an image whose height or width is 1. */
static int32_t add_signal_image(graph_maker *maker, int32_t signal, bool upright) {
    const int32_t *dims = maker->tensors[signal].shape.dims;
    return add_plain_reshape(maker, signal, SNUG_SHAPE(dims[0], upright ? dims[1] : 1, upright ? 1 : dims[1], dims[2]));
}

static int32_t add_valid_conv(graph_maker *maker, int32_t input, int32_t height, int32_t width, int32_t dilation) {
    snug_test_shape shape = shape_of(maker, input);
    int32_t depthwise = pick(maker, 0, 1), depth = shape.dims[3];
    shape.dims[1] -= (height - 1) * dilation;
    shape.dims[2] -= (width - 1) * dilation;
    shape.dims[3] = depthwise ? depth : pick(maker, 1, 9);
    int32_t filter = add_weights(maker, SNUG_SHAPE(depthwise ? 1 : shape.dims[3], height, width, depth),
                                 (size_t)height * (size_t)width * (size_t)(depthwise ? 1 : depth));
    uint32_t slot = 4 + (uint32_t)depthwise;
    return add_operator(maker, depthwise ? &snug_op_depthwise_conv_2d : &snug_op_conv_2d, SNUG_INDICES(input, filter),
                        SNUG_OPTIONS(OPTION(0, SNUG_PADDING_VALID), OPTION(1, 1), OPTION(2, 1), OPTION(slot, dilation),
                                     OPTION(slot + 1, dilation)),
                        shape);
}

static void assert_steps(graph_maker *maker, int32_t output, uint64_t seed, uint32_t expected) {
    rewritten_steps steps = assert_rewritten_exactly(close_maker(maker, SNUG_INDICES(0), SNUG_INDICES(output)), seed);
    assert_int_equal(steps.loaded, expected);
    assert_int_equal(steps.compiled, expected);
}

static int32_t add_signal(graph_maker *maker) {
    int32_t batch = pick(maker, 1, 2), steps = pick(maker, 9, 40);
    return add_activation(maker, SNUG_SHAPE(batch, steps, pick(maker, 1, 9)));
}

static void a_causal_pad_folds_through_a_reshape(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        graph_maker maker = open_maker(seed, 3);
        int32_t x = add_signal(&maker), taps = pick(&maker, 2, 4), dilation = 1 << pick(&maker, 0, 8);
        bool upright = pick(&maker, 0, 1);
        int32_t padded = add_pad(&maker, x, (int32_t[8]){0, 0, (taps - 1) * dilation, pick(&maker, 0, 2), 0, 0});
        int32_t image = add_signal_image(&maker, padded, upright);
        assert_steps(&maker, add_valid_conv(&maker, image, upright ? taps : 1, upright ? 1 : taps, dilation), seed, 1);
    }
}

static void a_pad_stays_if_a_reshape_mixes_its_axis_or_it_adds_channels(void **state) {
    (void)state;
    for (int32_t of_channels = 0; of_channels < 2; of_channels++) {
        graph_maker maker = open_maker(1, 3);
        int32_t x = add_activation(&maker, of_channels ? SNUG_SHAPE(1, 12, 2) : SNUG_SHAPE(1, 10, 4));
        int32_t padded = add_pad(&maker, x, (int32_t[8]){0, 0, 2 * !of_channels, 0, 2 * of_channels, 0});
        int32_t image =
            add_plain_reshape(&maker, padded, of_channels ? SNUG_SHAPE(1, 1, 12, 4) : SNUG_SHAPE(1, 3, 4, 4));
        assert_steps(&maker, add_valid_conv(&maker, image, 1, 3, 1), 1, 2);
    }
}

static void a_pad_folds_into_a_maximum_only_with_the_least_value(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        graph_maker maker = open_maker(seed, 2);
        int32_t size = pick(&maker, 2, 4), stride = pick(&maker, 1, 3), widths[8] = {0}, height = pick(&maker, 4, 9);
        int32_t x = add_activation(&maker, SNUG_SHAPE(1, height, 5, pick(&maker, 1, 20)));
        bool least = pick(&maker, 0, 3), narrow = true;
        for (size_t i = 2; i < 6; i++) {
            widths[i] = pick(&maker, 0, 9) ? pick(&maker, i == 2, size - 1) : size;
            narrow &= widths[i] < size;
        }
        int32_t padded = add_pad(&maker, x, widths);
        snug_test_shape shape = shape_of(&maker, padded);
        for (size_t axis = 1; axis <= 2; axis++) shape.dims[axis] = (shape.dims[axis] - size) / stride + 1;
        int32_t y = add_operator(&maker, &snug_op_max_pool_2d, SNUG_INDICES(padded),
                                 SNUG_OPTIONS(OPTION(0, SNUG_PADDING_VALID), OPTION(1, stride), OPTION(2, stride),
                                              OPTION(3, size), OPTION(4, size)),
                                 shape);
        maker.tensors[x].zero_point = maker.tensors[padded].zero_point = maker.tensors[y].zero_point =
            least ? INT8_MIN : 90;
        assert_steps(&maker, y, seed, least && narrow ? 1 : 2);
    }
}

/* SPACE_TO_BATCH_ND or BATCH_TO_SPACE_ND. */
static int32_t add_dealing(graph_maker *maker, bool to_batch, int32_t input, int32_t axes, const int32_t *blocks,
                           const int32_t *widths) {
    snug_test_shape shape = shape_of(maker, input);
    for (size_t i = 0; i < (size_t)axes; i++) {
        int32_t *extent = &shape.dims[1 + i], border = widths[2 * i] + widths[2 * i + 1];
        *extent = to_batch ? (*extent + border) / blocks[i] : *extent * blocks[i] - border;
        shape.dims[0] = to_batch ? shape.dims[0] * blocks[i] : shape.dims[0] / blocks[i];
    }
    int32_t block_list = add_ints(maker, SNUG_SHAPE(axes), blocks);
    return add_operator(maker, to_batch ? &snug_op_space_to_batch_nd : &snug_op_batch_to_space_nd,
                        SNUG_INDICES(input, block_list, add_ints(maker, SNUG_SHAPE(axes, 2), widths)), NO_OPTIONS,
                        shape);
}

/* Pads an axis for a filter of three taps, and up to a whole number of blocks, which the crop takes back. */
static void pick_dealing(graph_maker *maker, int32_t extent, int32_t *block, int32_t *widths, int32_t *crops) {
    *block = pick(maker, 2, 4);
    widths[0] = pick(maker, 0, 2 * *block);
    crops[0] = pick(maker, 0, widths[0] > 0);
    crops[1] = (*block - extent % *block) % *block;
    widths[1] = 2 * *block - widths[0] + crops[1];
}

static void a_dilated_image_layer_is_one_step(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        graph_maker maker = open_maker(seed, 3);
        int32_t blocks[2], widths[4], crops[4], batch = pick(&maker, 1, 2), height = pick(&maker, 5, 12);
        int32_t x = add_activation(&maker, SNUG_SHAPE(batch, height, 9, pick(&maker, 1, 9)));
        for (size_t i = 0; i < 2; i++) pick_dealing(&maker, i ? 9 : height, blocks + i, widths + 2 * i, crops + 2 * i);
        int32_t phases = add_valid_conv(&maker, add_dealing(&maker, true, x, 2, blocks, widths), 3, 3, 1);
        assert_steps(&maker, add_dealing(&maker, false, phases, 2, blocks, crops), seed, 1);
    }
}

static void a_dilated_signal_layer_is_one_step_with_its_causal_pad(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        graph_maker maker = open_maker(seed, 6);
        int32_t x = add_signal(&maker), block, widths[2], crops[2];
        if (pick(&maker, 0, 1)) x = add_pad(&maker, x, (int32_t[8]){0, 0, pick(&maker, 1, 8), 0, 0, 0});
        pick_dealing(&maker, shape_of(&maker, x).dims[1], &block, widths, crops);
        int32_t image = add_signal_image(&maker, add_dealing(&maker, true, x, 1, &block, widths), false);
        int32_t phases = add_valid_conv(&maker, image, 1, 3, 1);
        snug_test_shape shape = shape_of(&maker, phases);
        phases = add_plain_reshape(&maker, phases, SNUG_SHAPE(shape.dims[0], shape.dims[2], shape.dims[3]));
        assert_steps(&maker, add_dealing(&maker, false, phases, 1, &block, crops), seed, 1);
    }
}

static void unlike_blocks_are_no_dilation(void **state) {
    (void)state;
    graph_maker maker = open_maker(1, 3);
    const int32_t none[4] = {0};
    int32_t dealt =
        add_dealing(&maker, true, add_activation(&maker, SNUG_SHAPE(1, 12, 12, 2)), 2, (int32_t[]){2, 3}, none);
    int32_t phases = add_valid_conv(&maker, dealt, 3, 3, 1);
    assert_steps(&maker, add_dealing(&maker, false, phases, 2, (int32_t[]){3, 2}, none), 1, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_causal_pad_folds_through_a_reshape),
                                       cmocka_unit_test(a_pad_stays_if_a_reshape_mixes_its_axis_or_it_adds_channels),
                                       cmocka_unit_test(a_pad_folds_into_a_maximum_only_with_the_least_value),
                                       cmocka_unit_test(a_dilated_image_layer_is_one_step),
                                       cmocka_unit_test(a_dilated_signal_layer_is_one_step_with_its_causal_pad),
                                       cmocka_unit_test(unlike_blocks_are_no_dilation)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
