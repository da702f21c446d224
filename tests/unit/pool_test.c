/* AVERAGE_POOL_2D, MAX_POOL_2D and L2_POOL_2D. */
#include "support/kit.h"

enum { SAME, VALID };

#define WINDOW(padding, stride, height, width)                                                           \
    SNUG_OPTIONS(snug_test_option(0, padding), snug_test_option(1, stride), snug_test_option(2, stride), \
                 snug_test_option(3, width), snug_test_option(4, height))

static void averages_round_halves_away_from_zero(void **state) {
    (void)state;
    assert_passes(&(snug_test){
        .op = &snug_op_average_pool_2d,
        .options = WINDOW(VALID, 2, 1, 2),
        .inputs = SNUG_TENSORS(SNUG_TENSOR(int8_t, SNUG_SHAPE(1, 1, 8, 1), 1, 2, -1, -2, 127, 127, -128, -127)),
        .outputs = SNUG_TENSORS(SNUG_TENSOR(int8_t, SNUG_SHAPE(1, 1, 4, 1), 2, -2, 127, -128))});
}

static void padding_is_left_out(void **state) {
    (void)state;
    snug_test test = {
        .op = &snug_op_average_pool_2d,
        .options = WINDOW(SAME, 1, 2, 2),
        .inputs = SNUG_TENSORS(SNUG_TENSOR(uint8_t, SNUG_SHAPE(2, 2, 2, 1), 200, 210, 220, 250, 0, 4, 8, 0)),
        .outputs = SNUG_TENSORS(SNUG_TENSOR(uint8_t, SNUG_SHAPE(2, 2, 2, 1), 220, 230, 235, 250, 3, 2, 4, 0))};
    assert_passes(&test);
    test.op = &snug_op_max_pool_2d;
    test.outputs.at[0] = SNUG_TENSOR(uint8_t, SNUG_SHAPE(2, 2, 2, 1), 250, 250, 250, 250, 8, 4, 8, 0);
    assert_passes(&test);
}

/* The window leaves out the last row, and there are more channels than are pooled at a time. */
static void a_single_window_accumulates(void **state) {
    (void)state;
    enum { HEIGHT = 4, WIDTH = 2, CHANNELS = 23 };
    int16_t input[HEIGHT * WIDTH][CHANNELS], mean[CHANNELS], greatest[CHANNELS];
    for (int channel = 0; channel < CHANNELS; channel++) {
        for (int pixel = 0; pixel < HEIGHT * WIDTH; pixel++)
            input[pixel][channel] = (int16_t)(2 * pixel - 100 * channel);
        mean[channel] = (int16_t)(5 - 100 * channel);
        greatest[channel] = (int16_t)(10 - 100 * channel);
    }
    snug_test test = {.op = &snug_op_average_pool_2d,
                      .options = WINDOW(VALID, 3, 3, WIDTH),
                      .inputs =
                          SNUG_TENSORS(snug_test_stored(SNUG_INT16, SNUG_SHAPE(1, HEIGHT, WIDTH, CHANNELS), input)),
                      .outputs = SNUG_TENSORS(snug_test_stored(SNUG_INT16, SNUG_SHAPE(1, 1, 1, CHANNELS), mean))};
    assert_passes(&test);
    test.op = &snug_op_max_pool_2d;
    test.outputs.at[0].stored = greatest;
    assert_passes(&test);
}

static void l2_takes_only_floats(void **state) {
    (void)state;
    snug_test test = {.op = &snug_op_l2_pool_2d,
                      .options = WINDOW(VALID, 1, 2, 1),
                      .inputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(1, 2, 1, 1), 1, -7)),
                      .outputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(1, 1, 1, 1), 5))};
    assert_passes(&test);
    test.inputs.at[0] = SNUG_TENSOR(int8_t, SNUG_SHAPE(1, 2, 1, 1), 1, -7);
    assert_refused(&test, SNUG_ERROR_UNSUPPORTED, "int8");
}

static void refuses_an_empty_window(void **state) {
    (void)state;
    snug_test test = {.op = &snug_op_max_pool_2d,
                      .options = WINDOW(SAME, 1, 0, 1),
                      .inputs = SNUG_TENSORS(snug_test_float(SNUG_SHAPE(1, 2, 2, 1), NULL)),
                      .outputs = SNUG_TENSORS(snug_test_float(SNUG_SHAPE(1, 2, 2, 1), NULL))};
    assert_refused(&test, SNUG_ERROR_MALFORMED, "must be positive");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(averages_round_halves_away_from_zero),
        cmocka_unit_test(padding_is_left_out),
        cmocka_unit_test(a_single_window_accumulates),
        cmocka_unit_test(l2_takes_only_floats),
        cmocka_unit_test(refuses_an_empty_window),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
