/* Spectra, suppression, volumes and low-bit weights: edge cases and refusals. The litert_* fixtures hold the rest. */
#include "model/model.h"
#include "support/files.h"
#include "support/kit.h"
#include "support/shapes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define CONSTANT(element, ...) snug_test_constant(LIST(element, __VA_ARGS__))
#define BLANK(type, ...) snug_test_stored(SNUG_##type, SNUG_SHAPE(__VA_ARGS__), NULL)
#define COMPLEX(shape, ...) snug_test_stored(SNUG_COMPLEX64, shape, SNUG_REALS(__VA_ARGS__))
#define PACKED(type, shape, ...) \
    snug_test_constant(snug_test_stored(SNUG_##type, shape, (const uint8_t[]){__VA_ARGS__}))
#define COUNT(value) SNUG_TENSOR(int32_t, SNUG_SCALAR, value)

static void spectra_are_cropped_and_padded(void **state) {
    (void)state;
    snug_test_tensor samples = SNUG_TENSOR(float, SNUG_SHAPE(2, 3), 1, 2, 3, 4, 5, 7);
    assert_passes(NODE(rfft2d, COMPLEX(SNUG_SHAPE(1, 3), 6, 0, -2, -2, 2, 0), samples, CONSTANT(int32_t, 1, 4)));
    assert_passes(NODE(rfft2d, COMPLEX(SNUG_SHAPE(2, 1), 5, 0, -3, 0), samples, CONSTANT(int32_t, 2, 1)));
    assert_passes(NODE(rfft2d, COMPLEX(SNUG_SHAPE(1, 1), 1, 0), snug_test_constant(samples), CONSTANT(int32_t, 1, 1)));
    assert_passes(NODE(rfft2d, COMPLEX(SNUG_SHAPE(1, 2), 0, 0, 0, 0), BLANK(FLOAT32, 1, 0), CONSTANT(int32_t, 1, 2)));
    assert_passes(NODE(complex_abs, LIST(float, 5, 5e30f), COMPLEX(SNUG_SHAPE(2), 3, -4, 3e30f, 4e30f)));
    snug_test_tensor bins = BLANK(COMPLEX64, 1, 3);
    assert_refused(NODE(rfft2d, bins, samples, CONSTANT(int32_t, 1, 0)), SNUG_ERROR_UNSUPPORTED, "length of 0");
    assert_refused(NODE(rfft2d, bins, samples, CONSTANT(int32_t, 1, 8)), SNUG_ERROR_MALFORMED, "declared");
    assert_refused(NODE(rfft2d, bins, samples, LIST(int32_t, 1, 4)), SNUG_ERROR_DYNAMIC_SHAPE, "tensor 1");
    assert_refused(NODE(rfft2d, bins, BLANK(FLOAT32, 4), CONSTANT(int32_t, 1, 4)), SNUG_ERROR_MALFORMED, "rank 1");
    assert_refused(NODE(real, BLANK(FLOAT32, 2, 3), samples), SNUG_ERROR_UNSUPPORTED, "float32");
    assert_refused(NODE(add, bins, bins, bins), SNUG_ERROR_UNSUPPORTED, "complex64");
}

/* The first two overlap by a third, the next has its corners exchanged, and the last has no area. */
#define BOXES SNUG_TENSOR(float, SNUG_SHAPE(4, 4), 0, 0, 2, 2, 0, 1, 2, 3, 9, 9, 8, 8, 1, 1, 1, 1)
#define HARD(scores, places, overlap, ...)                                                                 \
    (&(snug_test){.op = &snug_op_non_max_suppression_v4,                                                   \
                  .inputs = SNUG_TENSORS(BOXES, scores, places, LIST(float, overlap), CONSTANT(float, 0)), \
                  .outputs = SNUG_TENSORS(__VA_ARGS__)})
#define SOFT(sigma, ...)                                                                                           \
    (&(snug_test){.op = &snug_op_non_max_suppression_v5,                                                           \
                  .inputs = SNUG_TENSORS(BOXES, LIST(float, 4, 3, 2, 0), CONSTANT(int32_t, 3), CONSTANT(float, 1), \
                                         CONSTANT(float, 0), LIST(float, sigma)),                                  \
                  .outputs = SNUG_TENSORS(__VA_ARGS__)})

static void each_box_is_chosen_once_and_the_earlier_of_equals_first(void **state) {
    (void)state;
    snug_test_tensor equal = LIST(float, 1, 1, 1, 2), five = CONSTANT(int32_t, 5);
    assert_passes(HARD(equal, five, 0.5f, LIST(int32_t, 3, 0, 1, 2, 0), COUNT(4)));
    assert_passes(HARD(equal, five, 0.3f, LIST(int32_t, 3, 0, 2, 0, 0), COUNT(3)));
    assert_passes(HARD(LIST(float, NAN, 0, 1, -1), five, 0.5f, LIST(int32_t, 2, 0, 0, 0, 0), COUNT(1)));
    assert_passes(HARD(equal, CONSTANT(int32_t, 0), 0.5f, BLANK(INT32, 0), COUNT(0)));
    assert_passes(SOFT(0, LIST(int32_t, 0, 1, 2), LIST(float, 4, 3, 2), COUNT(3)));
    assert_passes(SOFT(1 / 18.f, LIST(int32_t, 0, 2, 1), LIST(float, 4, 2, 3 * expf(-1)), COUNT(3)));
    assert_refused(SOFT(-1, BLANK(INT32, 3), BLANK(FLOAT32, 3), COUNT(0)), SNUG_ERROR_DOMAIN, NULL);
    assert_refused(HARD(equal, LIST(int32_t, 5), 1, BLANK(INT32, 5), COUNT(0)), SNUG_ERROR_DYNAMIC_SHAPE, "tensor 2");
    assert_refused(HARD(BLANK(FLOAT32, 3), five, 1, BLANK(INT32, 5), COUNT(0)), SNUG_ERROR_MALFORMED, "3 scores");
}

#define VOLUME(stride, output, ...)                                                                              \
    (&(snug_test){.op = &snug_op_conv_3d,                                                                        \
                  .options =                                                                                     \
                      SNUG_OPTIONS(snug_test_option(1, stride), snug_test_option(2, 1), snug_test_option(3, 1)), \
                  .inputs = SNUG_TENSORS(__VA_ARGS__),                                                           \
                  .outputs = SNUG_TENSORS(output)})

static void volumes_are_made_a_plane_at_a_time(void **state) {
    (void)state;
    snug_test_tensor input = SNUG_TENSOR(float, SNUG_SHAPE(2, 3, 1, 1, 1), 1, 2, 3, 4, 5, 6);
    snug_test_tensor filter = SNUG_TENSOR(float, SNUG_SHAPE(3, 1, 1, 1, 1), 100, 10, 1);
    snug_test_tensor output = SNUG_TENSOR(float, SNUG_SHAPE(2, 2, 1, 1, 1), 12, 230, 45, 560);
    assert_passes(VOLUME(2, output, input, filter));
    assert_refused(VOLUME(0, output, input, filter), SNUG_ERROR_MALFORMED, "must be positive");
    assert_refused(VOLUME(2, output, input, filter, BLANK(FLOAT32, 2)), SNUG_ERROR_MALFORMED, "bias has 2");
    assert_refused(VOLUME(2, output, input, BLANK(FLOAT32, 3, 1, 1, 2, 1)), SNUG_ERROR_MALFORMED, "depth 2");
}

static void mediapipe_options_are_checked(void **state) {
    (void)state;
    int32_t options[] = {1, 2, 2, 0};
    snug_test test = {.op = &snug_op_transpose_conv_bias,
                      .custom_options = options,
                      .custom_options_bytes = sizeof options,
                      .inputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(1, 1, 2, 1), 1, 10),
                                             snug_test_constant(SNUG_TENSOR(float, SNUG_SHAPE(1, 1, 2, 1), 2, 3)),
                                             CONSTANT(float, 0.5f)),
                      .outputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(1, 1, 4, 1), 2.5f, 3.5f, 20.5f, 30.5f))};
    assert_passes(&test);
    options[1] = 3;
    test.outputs.at[0] = BLANK(FLOAT32, 1, 1, 7, 1);
    assert_refused(&test, SNUG_ERROR_MALFORMED, "works out as [1,1,5,1]");
    options[1] = 0;
    assert_refused(&test, SNUG_ERROR_MALFORMED, "must be positive");
    options[3] = 1;
    assert_refused(&test, SNUG_ERROR_UNSUPPORTED, "other than padding and strides");
    test.custom_options_bytes = 8;
    assert_refused(&test, SNUG_ERROR_MALFORMED, "8 bytes of options");
}

static void packed_values_start_at_the_lowest_bits(void **state) {
    (void)state;
    snug_test_tensor pairs = PACKED(INT2, SNUG_SHAPE(5), 0xe4, 0x02), nibbles = PACKED(INT4, SNUG_SHAPE(3), 0x87, 0x0f);
    assert_passes(NODE(dequantize, LIST(float, 0, 2, -4, -2, -4), snug_test_scaled(pairs, 2, 0)));
    assert_passes(NODE(dequantize, LIST(float, 3, -4.5f, -1), snug_test_scaled(nibbles, 0.5f, 1)));
    assert_refused(NODE(dequantize, BLANK(FLOAT32, 5), pairs), SNUG_ERROR_MALFORMED, "needs a scale");
    assert_refused(NODE(dequantize, BLANK(FLOAT32, 5), BLANK(INT2, 5)), SNUG_ERROR_UNSUPPORTED, "int2");
    snug_test_tensor table = snug_test_scaled(PACKED(INT2, SNUG_SHAPE(2, 3), 0xe4, 0x06), 1, 0);
    assert_passes(NODE(embedding_lookup, SNUG_TENSOR(float, SNUG_SHAPE(1, 3), -1, -2, 1), LIST(int32_t, 1), table));
    assert_refused(NODE(embedding_lookup, BLANK(FLOAT32, 1, 3), LIST(int32_t, 2), table), SNUG_ERROR_INDEX, NULL);
}

static void options_that_are_not_understood_are_refused(void **state) {
    (void)state;
    enum { QUANT_SPEC = 5 };
    snug_test *dense = NODE(fully_connected, SNUG_TENSOR(float, SNUG_SHAPE(1, 1), 6), LIST(float, 2),
                            snug_test_constant(SNUG_TENSOR(float, SNUG_SHAPE(1, 1), 3)));
    dense->options = SNUG_OPTIONS(snug_test_text_option(QUANT_SPEC, ""));
    assert_passes(dense);
    dense->options = SNUG_OPTIONS(snug_test_text_option(QUANT_SPEC, "spec"));
    assert_refused(dense, SNUG_ERROR_UNSUPPORTED, "quant_spec");
    dense->options = SNUG_OPTIONS(snug_test_option(QUANT_SPEC + 2, 1));
    assert_refused(dense, SNUG_ERROR_UNSUPPORTED, "option 7 is newer");
}

/* Loads the fixture with one field of its first blockwise tensor changed. */
static void expect_of_blocks(uint32_t slot, int32_t value, const char *text) {
    static _Alignas(16) uint8_t bytes[4096], arena[8192];
    block file = read_file("tests/fixtures/cases/litert_blocks/model.tflite");
    memcpy(bytes, file.data, file.bytes);
    snug_model model;
    assert_int_equal(snug_open_model(&model, bytes, file.bytes, NULL), SNUG_OK);
    snug_subgraph graph = snug_read_subgraph(&model, 0);
    snug_model_tensor weights;
    snug_read_tensor(&model, &graph, 2, &weights);
    snug_table blocks = snug_tensor_blocks(&weights);
    uint16_t offset;
    memcpy(&offset, bytes + blocks.vtable_at + sizeof offset * (2 + slot), sizeof offset);
    assert_int_not_equal(offset, 0);
    memcpy(bytes + blocks.at + offset, &value, sizeof value);
    snug_error error = {0};
    snug_net *net;
    snug_status status = snug_load(bytes, file.bytes, &(snug_options){.error = &error}, arena, sizeof arena, &net);
    assert_int_equal(status, SNUG_ERROR_UNSUPPORTED);
    assert_contains(error.message, text);
    free(file.data);
}

static void blocks_must_fit_their_tensor(void **state) {
    (void)state;
    enum { SCALES, ZERO_POINTS, LENGTH };
    expect_of_blocks(LENGTH, 0, "divide its last axis");
    expect_of_blocks(LENGTH, 48, "divide its last axis");
    expect_of_blocks(LENGTH, 16, "scale for each block");
    expect_of_blocks(SCALES, 0, "scale for each block");
    expect_of_blocks(SCALES, 1000, "scale for each block");
    expect_of_blocks(ZERO_POINTS, 1, "zero point for each block");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spectra_are_cropped_and_padded),
        cmocka_unit_test(each_box_is_chosen_once_and_the_earlier_of_equals_first),
        cmocka_unit_test(volumes_are_made_a_plane_at_a_time),
        cmocka_unit_test(mediapipe_options_are_checked),
        cmocka_unit_test(packed_values_start_at_the_lowest_bits),
        cmocka_unit_test(options_that_are_not_understood_are_refused),
        cmocka_unit_test(blocks_must_fit_their_tensor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
