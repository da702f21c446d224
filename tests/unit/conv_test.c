/* Convolutions against their definition, on random shapes, and what they refuse. */
#include "kernels/scales.h"
#include "support/kit.h"
#include "support/random.h"
#include "weights/quantization.h"

enum { SAME, VALID };
enum { MOST_VALUES = 8192, MOST_CHANNELS = 32 };
typedef enum conv_form { ORDINARY, DEPTHWISE, TRANSPOSED } conv_form;

typedef struct axis {
    int32_t in, out, filter, stride, dilation, pad;
} axis;

/* Values are whole numbers, so that float sums are exact in any order. */
typedef struct conv_case {
    conv_form form;
    snug_type type;
    int32_t padding, batches, groups, group_inputs, group_outputs;
    axis y, x;
    int32_t input_zero, filter_zero;
    float input[MOST_VALUES], filter[MOST_VALUES], bias[MOST_CHANNELS], output[MOST_VALUES];
    float filter_scales[MOST_CHANNELS];
} conv_case;

static axis random_axis(uint64_t *seed, const conv_case *c, bool flat) {
    if (flat) return (axis){1, 1, 1, 1, 1, 0};
    axis a = {.filter = random_between(seed, 1, 4)};
    a.stride = random_between(seed, 1, 3);
    a.dilation = c->form == TRANSPOSED ? 1 : random_between(seed, 1, 2);
    int32_t span = (a.filter - 1) * a.dilation + 1;
    int32_t image = random_between(seed, c->padding == VALID ? span : 1, 9);
    int32_t positions = c->padding == SAME ? (image + a.stride - 1) / a.stride : (image - span) / a.stride + 1;
    a.pad = snug_max((positions - 1) * a.stride + span - image, 0) / 2;
    a.in = c->form == TRANSPOSED ? positions : image;
    a.out = c->form == TRANSPOSED ? image : positions;
    return a;
}

/* The input position that a tap joins to an output position, or -1. */
static int32_t tap_source(const conv_case *c, const axis *a, int32_t out, int32_t tap) {
    int32_t in = out * a->stride - a->pad + tap * a->dilation;
    if (c->form == TRANSPOSED) in = (out + a->pad - tap) % a->stride ? -1 : (out + a->pad - tap) / a->stride;
    return in >= 0 && in < a->in ? in : -1;
}

static int64_t defined_sum(const conv_case *c, int32_t pixel, int32_t channel) {
    int32_t batch = pixel / c->x.out / c->y.out, taps = c->y.filter * c->x.filter;
    int64_t sum = (int64_t)c->bias[channel];
    for (int32_t tap = 0; tap < taps; tap++) {
        int32_t y = tap_source(c, &c->y, pixel / c->x.out % c->y.out, tap / c->x.filter);
        int32_t x = tap_source(c, &c->x, pixel % c->x.out, tap % c->x.filter);
        for (int32_t i = 0; y >= 0 && x >= 0 && i < c->group_inputs; i++) {
            int32_t group = ((batch * c->y.in + y) * c->x.in + x) * c->groups + channel / c->group_outputs;
            int32_t weight = c->form == DEPTHWISE ? tap * c->groups * c->group_outputs + channel
                                                  : (channel * taps + tap) * c->group_inputs + i;
            sum += (int64_t)(c->input[group * c->group_inputs + i] * c->filter[weight]);
        }
    }
    return sum;
}

static void draw_case(uint64_t *seed, conv_case *c) {
    c->padding = random_between(seed, SAME, VALID);
    c->batches = random_between(seed, 1, 2);
    c->groups = random_between(seed, 1, c->form == DEPTHWISE ? 6 : 2);
    c->group_inputs = c->form == DEPTHWISE ? 1 : random_between(seed, 1, 5);
    c->group_outputs = c->form == DEPTHWISE && random_between(seed, 0, 1) ? 1 : random_between(seed, 1, 5);
    c->y = random_axis(seed, c, random_between(seed, 0, 3) == 0);
    c->x = random_axis(seed, c, false);
    bool eight_bits = c->type == SNUG_INT8 || c->type == SNUG_UINT8;
    c->input_zero = eight_bits ? random_between(seed, -20, 20) + (c->type == SNUG_UINT8 ? 128 : 0) : 0;
    c->filter_zero = c->type == SNUG_UINT8 ? random_between(seed, 110, 140) : 0;
    for (int i = 0; i < MOST_VALUES; i++) {
        c->input[i] = (float)random_between(seed, -100, 100);
        c->filter[i] = (float)random_between(seed, -100, 100);
    }
    for (int i = 0; i < MOST_CHANNELS; i++) {
        c->bias[i] = (float)random_between(seed, -5000, 5000);
        c->filter_scales[i] = c->type == SNUG_UINT8 ? 1 : random_real(seed, 0.5f, 1);
    }
}

/* A tensor whose stored values are these whole numbers plus its zero point. */
static snug_test_tensor whole_numbers(snug_type type, snug_test_shape shape, const float *values, int32_t zero_point) {
    return type == SNUG_FLOAT32 ? snug_test_float(shape, values)
                                : snug_test_quantized(type, shape, values, 1, zero_point);
}

static snug_test_tensor case_filter(const conv_case *c, int8_t *stored) {
    int32_t channels = c->groups * c->group_outputs;
    snug_test_shape shape = c->form == DEPTHWISE ? SNUG_SHAPE(1, c->y.filter, c->x.filter, channels)
                                                 : SNUG_SHAPE(channels, c->y.filter, c->x.filter, c->group_inputs);
    if (c->type == SNUG_FLOAT32 || c->type == SNUG_UINT8)
        return whole_numbers(c->type, shape, c->filter, c->filter_zero);
    for (int i = 0; i < MOST_VALUES; i++) stored[i] = (int8_t)c->filter[i];
    snug_test_tensor filter = snug_test_stored(SNUG_INT8, shape, stored);
    filter.channel_scales = c->filter_scales;
    filter.channel_axis = c->form == DEPTHWISE ? 3 : 0;
    return filter;
}

static snug_test_tensor case_output(conv_case *c) {
    int32_t channels = c->groups * c->group_outputs;
    snug_test_shape shape = SNUG_SHAPE(c->batches, c->y.out, c->x.out, channels);
    float scale = c->type == SNUG_INT16 ? 2 : 256;
    for (int32_t i = 0; i < c->batches * c->y.out * c->x.out * channels; i++) {
        int64_t sum = defined_sum(c, i / channels, i % channels);
        snug_multiplier by = snug_make_multiplier((double)c->filter_scales[i % channels] / (double)scale);
        int32_t stored = c->type == SNUG_INT16 ? snug_rescale_wide(sum, by) : snug_rescale((int32_t)sum, by);
        c->output[i] = c->type == SNUG_FLOAT32 ? (float)sum : (float)stored * scale;
    }
    if (c->type == SNUG_FLOAT32) return snug_test_float(shape, c->output);
    return snug_test_quantized(c->type, shape, c->output, scale, c->input_zero);
}

static void check_case(conv_case *c, bool constant_weights) {
    static int8_t stored_filter[MOST_VALUES];
    snug_type bias_type = c->type == SNUG_FLOAT32 ? SNUG_FLOAT32 : c->type == SNUG_INT16 ? SNUG_INT64 : SNUG_INT32;
    snug_test_tensor input = whole_numbers(
        c->type, SNUG_SHAPE(c->batches, c->y.in, c->x.in, c->groups * c->group_inputs), c->input, c->input_zero);
    snug_test_tensor filter = case_filter(c, stored_filter), output = case_output(c);
    snug_test_tensor bias = whole_numbers(bias_type, SNUG_SHAPE(c->groups * c->group_outputs), c->bias, 0);
    if (constant_weights) filter.kind = bias.kind = SNUG_TEST_CONSTANT;
    snug_test_tensor shape = snug_test_constant(snug_test_stored(SNUG_INT32, SNUG_SHAPE(4), output.shape.dims));
    uint32_t dilation_slot = c->form == DEPTHWISE ? 5 : 4;
    snug_test test = {
        .op = c->form == ORDINARY    ? &snug_op_conv_2d
              : c->form == DEPTHWISE ? &snug_op_depthwise_conv_2d
                                     : &snug_op_transpose_conv,
        .options = SNUG_OPTIONS(snug_test_option(0, c->padding), snug_test_option(1, c->x.stride),
                                snug_test_option(2, c->y.stride), snug_test_option(dilation_slot, c->x.dilation),
                                snug_test_option(dilation_slot + 1, c->y.dilation)),
        .inputs = c->form == TRANSPOSED ? SNUG_TENSORS(shape, filter, input, bias) : SNUG_TENSORS(input, filter, bias),
        .outputs = SNUG_TENSORS(output)};
    if (c->form == TRANSPOSED) test.options.count = 3;
    assert_passes(&test);
}

static void matches_the_definition(void **state) {
    (void)state;
    static const snug_type types[] = {SNUG_INT8, SNUG_UINT8, SNUG_INT16, SNUG_FLOAT32};
    static conv_case c;
    uint64_t seed = 1;
    for (int i = 0; i < 120; i++) {
        c.form = (conv_form)(i % 3);
        c.type = types[i % 4];
        draw_case(&seed, &c);
        check_case(&c, i % 5 != 0);
    }
}

#define UNIT_STRIDES SNUG_OPTIONS(snug_test_option(1, 1), snug_test_option(2, 1))

static void takes_empty_tensors(void **state) {
    (void)state;
    assert_passes(
        &(snug_test){.op = &snug_op_conv_2d,
                     .options = UNIT_STRIDES,
                     .inputs = SNUG_TENSORS(snug_test_float(SNUG_SHAPE(0, 2, 2, 1), NULL),
                                            snug_test_constant(SNUG_TENSOR(float, SNUG_SHAPE(1, 1, 1, 1), 2))),
                     .outputs = SNUG_TENSORS(snug_test_float(SNUG_SHAPE(0, 2, 2, 1), NULL))});
    assert_passes(&(snug_test){.op = &snug_op_conv_2d,
                               .options = UNIT_STRIDES,
                               .inputs = SNUG_TENSORS(snug_test_float(SNUG_SHAPE(1, 2, 1, 0), NULL),
                                                      snug_test_float(SNUG_SHAPE(2, 1, 1, 0), NULL),
                                                      snug_test_constant(SNUG_TENSOR(float, SNUG_SHAPE(2), 3, 4))),
                               .outputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(1, 2, 1, 2), 3, 4, 3, 4))});
}

static void takes_an_input_without_a_scale(void **state) {
    (void)state;
    snug_test_tensor filter = snug_test_constant(SNUG_TENSOR(int8_t, SNUG_SHAPE(2, 1, 1, 1), 9, 9));
    filter.channel_scales = SNUG_REALS(1, 2);
    assert_passes(&(snug_test){
        .op = &snug_op_conv_2d,
        .options = UNIT_STRIDES,
        .inputs = SNUG_TENSORS(SNUG_TENSOR(int8_t, SNUG_SHAPE(1, 1, 1, 1), 5), filter),
        .outputs = SNUG_TENSORS(snug_test_scaled(SNUG_TENSOR(int8_t, SNUG_SHAPE(1, 1, 1, 2), 7, 7), 1, 7))});
}

static void refuses_contradictions(void **state) {
    (void)state;
    snug_test test = {.op = &snug_op_conv_2d,
                      .options = UNIT_STRIDES,
                      .inputs = SNUG_TENSORS(snug_test_float(SNUG_SHAPE(1, 4, 4, 4), NULL),
                                             snug_test_float(SNUG_SHAPE(2, 3, 3, 3), NULL),
                                             snug_test_float(SNUG_SHAPE(3), NULL)),
                      .outputs = SNUG_TENSORS(snug_test_float(SNUG_SHAPE(1, 4, 4, 2), NULL))};
    assert_refused(&test, SNUG_ERROR_MALFORMED, "depth 3 cannot take 4 channels to 2");
    test.inputs.at[1].shape.dims[3] = 4;
    assert_refused(&test, SNUG_ERROR_MALFORMED, "3 values for 2 output channels");
    test.inputs.at[2].shape.dims[0] = 2;
    test.inputs.at[2].type = SNUG_INT32;
    assert_refused(&test, SNUG_ERROR_UNSUPPORTED, "int32");
    test.options.at[0] = snug_test_option(1, 0);
    assert_refused(&test, SNUG_ERROR_MALFORMED, "must be positive");
    test.options.at[0] = snug_test_option(1, 70000);
    assert_refused(&test, SNUG_ERROR_LIMIT, "stride is 70000");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_the_definition),
        cmocka_unit_test(takes_empty_tensors),
        cmocka_unit_test(takes_an_input_without_a_scale),
        cmocka_unit_test(refuses_contradictions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
