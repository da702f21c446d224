/* TFLM's named operators: refusals, and what the named_* fixtures cannot show because TFLM leaves it undefined. */
#include "support/kit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BLANK(element, ...) snug_test_stored(SNUG_TYPE_OF(element), SNUG_SHAPE(__VA_ARGS__), NULL)
#define VECTOR(element, ...) SNUG_TENSOR(element, SNUG_SHAPE(SNUG_COUNT_OF(element, __VA_ARGS__)), __VA_ARGS__)

enum { MAX_OPTIONS = 16, FLOAT32_TYPE_BYTE = 3 << 2 | 2, MAP32_TYPE_BYTE = 9 << 2 | 2 };

typedef struct byte_sink {
    uint8_t bytes[512];
    uint32_t size;
} byte_sink;

static void put_bytes(byte_sink *sink, const void *bytes, size_t count) {
    memcpy(sink->bytes + sink->size, bytes, count);
    sink->size += (uint32_t)count;
}

static void put_word(byte_sink *sink, uint32_t word) { put_bytes(sink, &word, sizeof word); }

/* Gives a test options such as "a=1 b=0.5", which last until the next call. The first of equal names counts. */
static snug_test *with(snug_test *test, const char *options) {
    static byte_sink map;
    uint32_t key_at[MAX_OPTIONS], count = 0;
    float values[MAX_OPTIONS];
    map.size = 0;
    for (char *end; *options; options = end + (*end == ' ')) {
        size_t length = strcspn(options, "=");
        key_at[count] = map.size;
        put_bytes(&map, options, length);
        put_bytes(&map, "", 1);
        values[count++] = strtof(options + length + 1, &end);
    }
    put_word(&map, count);
    for (uint32_t i = 0; i < count; i++) put_word(&map, map.size - key_at[i]);
    put_word(&map, 4 * count);
    put_word(&map, 4);
    put_word(&map, count);
    put_bytes(&map, values, count * sizeof *values);
    for (uint32_t i = 0; i < count; i++) put_bytes(&map, &(uint8_t){FLOAT32_TYPE_BYTE}, 1);
    put_bytes(&map, (uint8_t[]){(uint8_t)(5 * count), MAP32_TYPE_BYTE, 1}, 3);
    test->custom_options = map.bytes;
    test->custom_options_bytes = map.size;
    return test;
}

static void options_are_checked(void **state) {
    (void)state;
    snug_test test = {.op = &snug_op_signal_window,
                      .inputs = SNUG_TENSORS(VECTOR(int16_t, 3, -3, 30000, -30000), VECTOR(int16_t, 3, 5)),
                      .outputs = SNUG_TENSORS(VECTOR(int16_t, 4, -8, 32767, -32768))};
    assert_refused(&test, SNUG_ERROR_MALFORMED, "shift is missing");
    assert_passes(with(&test, "shift=1"));
    assert_refused(with(&test, "shift=32"), SNUG_ERROR_MALFORMED, "shift is 32; expected 0 to 31");
    assert_refused(with(&test, "shift=nan"), SNUG_ERROR_MALFORMED, "not a 32-bit integer");
    test.custom_options_bytes--;
    assert_refused(&test, SNUG_ERROR_MALFORMED, "FlexBuffers");
    test.inputs.at[1] = BLANK(int16_t, 3);
    assert_refused(with(&test, "shift=1"), SNUG_ERROR_MALFORMED, "windows of 3");
}

static void transforms_go_frame_by_frame(void **state) {
    (void)state;
    snug_test_tensor samples = SNUG_TENSOR(float, SNUG_SHAPE(2, 4), 1, 2, 3, 4, 0, 1, 0, 0);
    snug_test_tensor bins = SNUG_TENSOR(float, SNUG_SHAPE(2, 6), 10, 0, -2, 2, -2, 0, 1, 0, 0, -1, -1, 0);
    snug_test forward = {.op = &snug_op_signal_rfft, .inputs = {&samples, 1}, .outputs = {&bins, 1}};
    snug_test inverse = {.op = &snug_op_signal_irfft, .inputs = {&bins, 1}, .outputs = {&samples, 1}};
    assert_passes(with(&forward, "fft_length=4"));
    assert_passes(with(&inverse, "fft_length=4"));
    assert_refused(with(&forward, "fft_length=14"), SNUG_ERROR_UNSUPPORTED, "prime factor");
    assert_refused(with(&forward, "fft_length=5"), SNUG_ERROR_UNSUPPORTED, "even");
    assert_refused(with(&forward, "fft_length=8"), SNUG_ERROR_MALFORMED, "[2,10]");
    assert_refused(with(&inverse, "fft_length=8"), SNUG_ERROR_MALFORMED, "6 values; expected 10");
    samples = BLANK(float, 2, 5);
    assert_refused(with(&forward, "fft_length=4"), SNUG_ERROR_MALFORMED, "5 values; expected 1 to 4");
    samples = BLANK(int8_t, 2, 4);
    assert_refused(&forward, SNUG_ERROR_UNSUPPORTED, "int8");
}

static void energy_is_zero_outside_its_range(void **state) {
    (void)state;
    snug_test test = {.op = &snug_op_signal_energy,
                      .inputs = SNUG_TENSORS(VECTOR(int16_t, 1, 2, -32768, -32768, 3, 4, 5, 6)),
                      .outputs = SNUG_TENSORS(VECTOR(uint32_t, 0, 1u << 31, 25, 0))};
    assert_passes(with(&test, "start_index=1 end_index=3"));
    assert_refused(with(&test, "start_index=1 end_index=5"), SNUG_ERROR_MALFORMED, "end_index is 5");
}

static void filter_bank_stays_within_its_tables(void **state) {
    (void)state;
    int16_t first_bins[] = {0, 2}, widths[] = {2, 2};
    snug_test test = {
        .op = &snug_op_signal_filter_bank,
        .inputs = SNUG_TENSORS(VECTOR(uint32_t, 1, 10, 100), VECTOR(int16_t, 1, 2, 3, 4), VECTOR(int16_t, 5, 6, 7, 8),
                               snug_test_constant(snug_test_stored(SNUG_INT16, SNUG_SHAPE(2), first_bins)),
                               snug_test_constant(VECTOR(int16_t, 0, 2)),
                               snug_test_constant(snug_test_stored(SNUG_INT16, SNUG_SHAPE(2), widths))),
        .outputs = SNUG_TENSORS(VECTOR(uint64_t, 365))};
    assert_passes(with(&test, "num_channels=1"));
    widths[1] = 3;
    assert_refused(&test, SNUG_ERROR_MALFORMED, "needs 5 weights, but there are 4");
    first_bins[0] = -1;
    assert_refused(&test, SNUG_ERROR_MALFORMED, "holds -1");
    test.outputs.at[0] = BLANK(uint64_t, 2);
    assert_refused(with(&test, "num_channels=2"), SNUG_ERROR_MALFORMED, "2 elements; expected 3");

    test.outputs.at[0] = VECTOR(uint64_t, 365);
    test.inputs.at[3].kind = SNUG_TEST_ACTIVATION;
    first_bins[0] = 0;
    assert_refused(with(&test, "num_channels=1"), SNUG_ERROR_INDEX, NULL);
    widths[1] = 2;
    assert_passes(&test);
    first_bins[1] = -1;
    assert_refused(&test, SNUG_ERROR_INDEX, NULL);
}

static void bands_may_be_fewer_than_the_input_holds(void **state) {
    (void)state;
    snug_test test = {.op = &snug_op_signal_energy,
                      .inputs = SNUG_TENSORS(VECTOR(int16_t, 1, 2, 3, 4)),
                      .outputs = SNUG_TENSORS(VECTOR(uint32_t, 5))};
    assert_passes(with(&test, "start_index=0 end_index=1"));
    assert_refused(with(&test, "start_index=0 end_index=2"), SNUG_ERROR_MALFORMED, "expected 0 to 1");
    test.outputs.at[0] = VECTOR(uint32_t, 5, 25, 0);
    assert_passes(&test);
    assert_refused(with(&test, "start_index=0 end_index=3"), SNUG_ERROR_MALFORMED, "expected 0 to 2");

    test = (snug_test){.op = &snug_op_signal_filter_bank_spectral_subtraction,
                       .inputs = SNUG_TENSORS(VECTOR(uint32_t, 8, 100)),
                       .outputs = SNUG_TENSORS(VECTOR(uint32_t, 6), VECTOR(uint32_t, 2))};
    assert_passes(with(&test, "num_channels=1 smoothing=1 one_minus_smoothing=3 alternate_smoothing=0 "
                              "alternate_one_minus_smoothing=0 min_signal_remaining=0 smoothing_bits=0 "
                              "spectral_subtraction_bits=2 clamping=0"));
}

static void bands_refuse_what_would_stray(void **state) {
    (void)state;
    snug_test roots = {.op = &snug_op_signal_filter_bank_square_root,
                       .inputs = SNUG_TENSORS(BLANK(uint64_t, 2), VECTOR(int32_t, -1)),
                       .outputs = SNUG_TENSORS(BLANK(uint32_t, 2))};
    assert_refused(&roots, SNUG_ERROR_DOMAIN, NULL);
    snug_test gain = {.op = &snug_op_signal_pcan,
                      .inputs = SNUG_TENSORS(BLANK(uint32_t, 2), BLANK(uint32_t, 2), BLANK(int16_t, 124)),
                      .outputs = roots.outputs};
    assert_refused(with(&gain, "snr_shift=6"), SNUG_ERROR_MALFORMED, "124 entries; expected 125");
    gain.inputs.at[1] = BLANK(uint32_t, 1);
    assert_refused(&gain, SNUG_ERROR_MALFORMED, "1 channels; expected 2");
}

/* Feeds one frame, and checks the first output and whether it is ready. */
static void assert_next(snug_test_runner *runner, snug_test *test, snug_test_tensor input, snug_test_tensor output,
                        bool ready) {
    test->inputs.at[0].stored = input.stored;
    test->outputs.at[0].stored = output.stored;
    *(bool *)test->outputs.at[1].stored = ready;
    assert_invoke_matches(runner);
}

static void framer_is_ready_once_full(void **state) {
    (void)state;
    snug_test test = {.op = &snug_op_signal_framer,
                      .inputs = SNUG_TENSORS(BLANK(int16_t, 2)),
                      .outputs = SNUG_TENSORS(BLANK(int16_t, 1, 3), snug_test_bool(SNUG_SCALAR, &(bool){false}))};
    snug_test_runner *runner = assert_opens(with(&test, "frame_size=3 frame_step=2 prefill=0"));
    assert_next(runner, &test, VECTOR(int16_t, 1, 2), VECTOR(int16_t, 0, 0, 1), false);
    assert_next(runner, &test, VECTOR(int16_t, 3, 4), VECTOR(int16_t, 1, 2, 3), true);
    assert_next(runner, &test, VECTOR(int16_t, 5, 6), VECTOR(int16_t, 3, 4, 5), true);
    assert_int_equal(snug_reset(snug_test_net(runner)), SNUG_OK);
    assert_next(runner, &test, VECTOR(int16_t, 7, 8), VECTOR(int16_t, 0, 0, 7), false);
    assert_refused(with(&test, "frame_size=3 frame_step=3 prefill=0"), SNUG_ERROR_MALFORMED, "steps of 3");
    assert_refused(with(&test, "frame_size=1 frame_step=2 prefill=1"), SNUG_ERROR_MALFORMED, "prefilled");
}

static void stacker_waits_for_context_and_steps(void **state) {
    (void)state;
    snug_test test = {.op = &snug_op_signal_stacker,
                      .inputs = SNUG_TENSORS(BLANK(int16_t, 1)),
                      .outputs = SNUG_TENSORS(BLANK(int16_t, 3), snug_test_bool(SNUG_SCALAR, &(bool){false}))};
    snug_test_runner *runner =
        assert_opens(with(&test, "num_channels=1 stacker_left_context=1 stacker_right_context=1 stacker_step=2"));
    assert_next(runner, &test, VECTOR(int16_t, 1), VECTOR(int16_t, 1, 1, 1), false);
    assert_next(runner, &test, VECTOR(int16_t, 2), VECTOR(int16_t, 1, 1, 2), true);
    assert_next(runner, &test, VECTOR(int16_t, 3), VECTOR(int16_t, 1, 2, 3), false);
    assert_next(runner, &test, VECTOR(int16_t, 4), VECTOR(int16_t, 2, 3, 4), true);
    assert_refused(with(&test, "num_channels=2"), SNUG_ERROR_MALFORMED, "num_channels is 2");
}

static void overlap_add_needs_a_step_within_its_frame(void **state) {
    (void)state;
    snug_test test = {.op = &snug_op_signal_overlap_add,
                      .inputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(2, 2), 1, 2, 3, 4)),
                      .outputs = SNUG_TENSORS(VECTOR(float, 1, 5))};
    assert_passes(with(&test, "frame_step=1"));
    assert_refused(with(&test, "frame_step=3"), SNUG_ERROR_MALFORMED, "expected 1 to 2");
}

static void circular_buffer_runs_once_in_its_period(void **state) {
    (void)state;
    snug_test test = {.op = &snug_op_circular_buffer,
                      .inputs = SNUG_TENSORS(BLANK(int16_t, 1, 1, 1, 1)),
                      .outputs = SNUG_TENSORS(snug_test_scaled(BLANK(int16_t, 1, 3, 1, 1), 1, -5),
                                              snug_test_bool(SNUG_SCALAR, &(bool){false}))};
    snug_test_runner *runner = assert_opens(&test);
    assert_next(runner, &test, VECTOR(int16_t, 1), VECTOR(int16_t, -5, -5, 1), false);
    assert_next(runner, &test, VECTOR(int16_t, 2), VECTOR(int16_t, -5, 1, 2), true);

    test.inputs.at[0].stored = NULL;
    test.outputs.count = 1;
    test.outputs.at[0].stored = NULL;
    runner = assert_opens(with(&test, "cycles_max=3"));
    for (int i = 1; i <= 6; i++) assert_int_equal(snug_test_invoke(runner), i % 3 ? SNUG_ERROR_NOT_READY : SNUG_OK);
    test.inputs.at[0] = BLANK(int16_t, 1, 2, 1, 1);
    assert_refused(&test, SNUG_ERROR_MALFORMED, "2 slots; expected 1");
}

#define DETECTION_OPTIONS                                                                                  \
    "y_scale=1 x_scale=1 h_scale=1 w_scale=1 nms_score_threshold=0.2 nms_iou_threshold=0.5 num_classes=2 " \
    "max_detections=3 max_classes_per_detection=2"

static void detection_gives_each_box_its_best_classes(void **state) {
    (void)state;
    snug_test test = {
        .op = &snug_op_detection_postprocess,
        .inputs = SNUG_TENSORS(snug_test_scaled(BLANK(int8_t, 1, 4, 4), 0.5f, 3),
                               SNUG_TENSOR(float, SNUG_SHAPE(1, 4, 2), 0.5f, 0.8f, 0.7f, 0.1f, 0.3f, 0.3f, NAN, NAN),
                               SNUG_TENSOR(float, SNUG_SHAPE(4, 4), 1, 1, 2, 2, 1, 1.1f, 2, 2, 5, 5, 2, 4, 9, 9, 1, 1)),
        .outputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(1, 6, 4), 0, 0, 2, 2, 0, 0, 2, 2, 4, 3, 6, 7, 4, 3, 6, 7,
                                            0, 0, 0, 0, 0, 0, 0, 0),
                                SNUG_TENSOR(float, SNUG_SHAPE(1, 6), 1, 0, 0, 1, 0, 0),
                                SNUG_TENSOR(float, SNUG_SHAPE(1, 6), 0.8f, 0.5f, 0.3f, 0.3f, 0, 0), VECTOR(float, 2))};
    assert_passes(with(&test, DETECTION_OPTIONS));
    assert_refused(with(&test, "num_classes=3 " DETECTION_OPTIONS), SNUG_ERROR_MALFORMED, "2 values for each anchor");
    assert_refused(with(&test, "h_scale=0 " DETECTION_OPTIONS), SNUG_ERROR_MALFORMED, "h_scale is 0");
    assert_refused(with(&test, "nms_iou_threshold=2 " DETECTION_OPTIONS), SNUG_ERROR_MALFORMED, "at most 1");
    assert_refused(with(&test, "max_detections=2e9 " DETECTION_OPTIONS), SNUG_ERROR_LIMIT, "limit");
    test.inputs.at[2] = BLANK(float, 3, 4);
    assert_refused(with(&test, DETECTION_OPTIONS), SNUG_ERROR_MALFORMED, "3 anchors; expected 4");
    test.inputs.at[0] = BLANK(int16_t, 1, 4, 4);
    assert_refused(&test, SNUG_ERROR_UNSUPPORTED, "int16");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_are_checked),
        cmocka_unit_test(transforms_go_frame_by_frame),
        cmocka_unit_test(energy_is_zero_outside_its_range),
        cmocka_unit_test(filter_bank_stays_within_its_tables),
        cmocka_unit_test(bands_may_be_fewer_than_the_input_holds),
        cmocka_unit_test(bands_refuse_what_would_stray),
        cmocka_unit_test(framer_is_ready_once_full),
        cmocka_unit_test(stacker_waits_for_context_and_steps),
        cmocka_unit_test(overlap_add_needs_a_step_within_its_frame),
        cmocka_unit_test(circular_buffer_runs_once_in_its_period),
        cmocka_unit_test(detection_gives_each_box_its_best_classes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
