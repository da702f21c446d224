/* Operators that map each element, and the tables behind them. */
#include "support/kit.h"
#include "support/shapes.h"

#include "kernels/half.h"
#include "kernels/lut16.h"
#include "kernels/sigmoid.h"
#include <math.h>

#define MAP(name, input, output) \
    (&(snug_test){.op = &snug_op_##name, .inputs = SNUG_TENSORS(input), .outputs = SNUG_TENSORS(output)})

static double logistic(double x) { return 1 / (1 + exp(-x)); }
static double relu(double x) { return fmax(x, 0); }
static double relu6(double x) { return fmin(relu(x), 6); }
static double relu_0_to_1(double x) { return fmin(relu(x), 1); }
static double relu_n1_to_1(double x) { return fmin(fmax(x, -1), 1); }
static double leaky_relu(double x) { return x < 0 ? x / 4 : x; }
static double hard_swish(double x) { return x * relu6(x + 3) / 6; }
static double elu(double x) { return x < 0 ? expm1(x) : x; }
static double gelu(double x) { return x * (1 + erf(x / sqrt(2))) / 2; }
static double gelu_by_tanh(double x) { return x * (1 + tanh(sqrt(2 / acos(-1)) * (x + 0.044715 * pow(x, 3)))) / 2; }
static double rsqrt(double x) { return 1 / sqrt(x); }

enum { IN_S8 = 1 << SNUG_INT8, IN_U8 = 1 << SNUG_UINT8, IN_S16 = 1 << SNUG_INT16, IN_ALL = IN_S8 | IN_U8 | IN_S16 };

typedef struct function_case {
    const snug_operator *op;
    double (*function)(double);
    uint32_t quantized_types;
    float first, last; /* the inputs tried, within [-8, 8] */
    float low, high;   /* the range of an 8-bit output; an int16 one's is symmetric */
    snug_test_field option;
} function_case;

/* The scale and zero point with which a type spans [low, high). */
static snug_test_tensor spanning(snug_type type, const float *real, float low, float high) {
    snug_test_shape shape = SNUG_SHAPE(1, 4, 8, 8);
    if (type == SNUG_FLOAT32) return snug_test_float(shape, real);
    if (type == SNUG_INT16) return snug_test_quantized(type, shape, real, fmaxf(-low, high) / 32768, 0);
    float scale = (high - low) / 256;
    return snug_test_quantized(type, shape, real, scale, (int32_t)(-low / scale) - (type == SNUG_INT8 ? 128 : 0));
}

static void check_function(function_case *tried, snug_type type) {
    float inputs[256], outputs[256];
    for (int i = 0; i < 256; i++) {
        inputs[i] = fminf(fmaxf((float)(i - 128) / 16, tried->first), tried->last);
        outputs[i] = (float)tried->function(inputs[i]);
    }
    float tolerance = type == SNUG_FLOAT32 ? 0 : type == SNUG_INT16 ? 3 : 1;
    assert_passes(&(snug_test){
        .op = tried->op,
        .options = {&tried->option, tried->option.bits != 0},
        .inputs = SNUG_TENSORS(spanning(type, inputs, -8, 8)),
        .outputs = SNUG_TENSORS(snug_test_within(spanning(type, outputs, tried->low, tried->high), tolerance))});
}

static void each_function_follows_its_definition_in_each_type(void **state) {
    (void)state;
    const snug_test_field none = {0};
    function_case cases[] = {
        {&snug_op_logistic, logistic, IN_ALL, -8, 8, 0, 1, none},
        {&snug_op_tanh, tanh, IN_ALL, -8, 8, -1, 1, none},
        {&snug_op_logistic, logistic, IN_S8, -8, 8, -1, 3, none},
        {&snug_op_tanh, tanh, IN_S8, -8, 8, -3, 1, none},
        {&snug_op_relu, relu, IN_ALL, -8, 8, -2, 6, none},
        {&snug_op_relu6, relu6, IN_ALL, -8, 8, -3, 9, none},
        {&snug_op_relu_0_to_1, relu_0_to_1, IN_ALL, -8, 8, -2, 2, none},
        {&snug_op_relu_n1_to_1, relu_n1_to_1, IN_ALL, -8, 8, -2, 2, none},
        {&snug_op_leaky_relu, leaky_relu, IN_ALL, -8, 8, -3, 9, snug_test_float_option(0, 0.25f)},
        {&snug_op_abs, fabs, IN_ALL, -8, 8, 0, 7, none},
        {&snug_op_hard_swish, hard_swish, IN_S8 | IN_U8, -8, 8, -1, 7, none},
        {&snug_op_elu, elu, IN_S8, -8, 8, -1, 3, none},
        {&snug_op_gelu, gelu, IN_S8 | IN_U8, -8, 8, -1, 3, none},
        {&snug_op_gelu, gelu_by_tanh, IN_S8 | IN_U8, -8, 8, -1, 3, snug_test_option(0, true)},
        {&snug_op_exp, exp, IN_S8 | IN_S16, -8, 1, 0, 8, none},
        {&snug_op_log, log, IN_S8 | IN_S16, 1, 8, -4, 4, none},
        {&snug_op_sqrt, sqrt, IN_S8, 0, 8, 0, 3, none},
        {&snug_op_rsqrt, rsqrt, IN_S8 | IN_S16, 0.125f, 8, 0, 4, none},
        {&snug_op_sin, sin, 0, -8, 8, 0, 0, none},
        {&snug_op_cos, cos, 0, -8, 8, 0, 0, none},
        {&snug_op_ceil, ceil, 0, -8, 8, 0, 0, none},
        {&snug_op_floor, floor, 0, -8, 8, 0, 0, none},
    };
    for (size_t c = 0; c < sizeof cases / sizeof *cases; c++)
        for (snug_type type = SNUG_FLOAT32; type <= SNUG_INT8; type++)
            if (type == SNUG_FLOAT32 || cases[c].quantized_types >> type & 1) check_function(&cases[c], type);
}

static void round_takes_halves_to_even_and_quantize_away_from_zero(void **state) {
    (void)state;
    snug_test_tensor halves = LIST(float, -2.5f, -0.5f, 0.49999997f, 0.5f, 1.5f, 2.5f);
    assert_passes(MAP(round, halves, LIST(float, -2, 0, 0, 0, 2, 2)));
    assert_passes(MAP(quantize, halves, snug_test_scaled(LIST(int8_t, 7, 9, 10, 11, 12, 13), 1, 10)));
}

static void quantize_saturates(void **state) {
    (void)state;
    snug_test_tensor wild = LIST(float, -INFINITY, -1e30f, 1e30f, INFINITY, NAN);
    assert_passes(MAP(quantize, wild, snug_test_scaled(LIST(uint8_t, 0, 0, 255, 255, 0), 1e-20f, 3)));
    assert_passes(MAP(quantize, snug_test_scaled(LIST(uint8_t, 0, 130, 255), 1, 128),
                      snug_test_scaled(LIST(uint8_t, 0, 14, 255), 0.5f, 10)));
    assert_passes(MAP(quantize, snug_test_scaled(LIST(uint8_t, 0, 255), 1, 128),
                      snug_test_scaled(LIST(int16_t, -32768, 32767), 0x1p-9f, 0)));
}

static void quantize_to_the_same_quantization_changes_nothing(void **state) {
    (void)state;
    snug_test_tensor tensor = snug_test_scaled(LIST(int8_t, -128, 3, 127), 0.3f, 5);
    assert_passes(MAP(quantize, tensor, tensor));
}

static void dequantize_takes_channels_and_half_precision(void **state) {
    (void)state;
    snug_test_tensor weights = SNUG_TENSOR(int8_t, SNUG_SHAPE(2, 2, 2), 1, 2, 3, 4, 5, 6, 7, 8);
    weights.channel_scales = SNUG_REALS(0.5f, 10);
    weights.channel_axis = 1;
    snug_test_tensor real = SNUG_TENSOR(float, SNUG_SHAPE(2, 2, 2), 0.5f, 1, 30, 40, 2.5f, 3, 70, 80);
    assert_passes(MAP(dequantize, weights, real));
    assert_passes(MAP(dequantize, snug_test_constant(weights), real));
    snug_test_tensor halves = snug_test_stored(SNUG_FLOAT16, SNUG_SHAPE(3), (const uint16_t[]){0x3c00, 0xc100, 0x7bff});
    assert_passes(MAP(dequantize, halves, LIST(float, 1, -2.5f, 65504)));
    assert_passes(MAP(cast, halves, LIST(float, 1, -2.5f, 65504)));
}

static void every_half_widens_exactly(void **state) {
    (void)state;
    for (int bits = 0; bits < 0x7c00; bits++) {
        int exponent = bits >> 10, fraction = bits & 0x3ff;
        float value = exponent ? ldexpf((float)(1024 + fraction), exponent - 25) : ldexpf((float)fraction, -24);
        assert_true(snug_half_to_float((uint16_t)bits) == value);
        assert_true(snug_half_to_float((uint16_t)(bits | 0x8000)) == -value);
    }
    assert_true(snug_half_to_float(0xfc00) == -INFINITY);
    assert_true(isnan(snug_half_to_float(0x7c01)));
}

static void casts_are_defined_for_every_value(void **state) {
    (void)state;
    snug_test_tensor reals = LIST(float, -1.9f, 3e9f, 1e30f, -INFINITY, NAN, 0);
    assert_passes(MAP(cast, reals, LIST(int32_t, -1, INT32_MAX, INT32_MAX, INT32_MIN, 0, 0)));
    assert_passes(MAP(cast, reals, LIST(uint32_t, UINT32_MAX, 3000000000u, UINT32_MAX, 0x80000000u, 0, 0)));
    assert_passes(MAP(cast, reals, LIST(int64_t, -1, 3000000000, INT64_MAX, INT64_MIN, 0, 0)));
    assert_passes(MAP(cast, reals, LIST(bool, 1, 1, 1, 1, 1, 0)));
    snug_test_tensor wide = LIST(int64_t, -2, 300, INT64_C(1) << 40, 0);
    assert_passes(MAP(cast, wide, LIST(uint8_t, 254, 44, 0, 0)));
    assert_passes(MAP(cast, wide, LIST(bool, 1, 1, 1, 0)));
    assert_passes(MAP(cast, wide, LIST(float, -2, 300, 0x1p40f, 0)));
    assert_passes(MAP(cast, LIST(int16_t, -2), LIST(int64_t, -2)));
    assert_passes(MAP(cast, LIST(uint16_t, 65535), LIST(int32_t, 65535)));
    assert_passes(MAP(cast, LIST(uint32_t, 4000000000u), LIST(float, 4e9f)));
}

static void plain_integers_wrap(void **state) {
    (void)state;
    assert_passes(MAP(abs, LIST(int16_t, -32768, -3, 3), LIST(int16_t, -32768, 3, 3)));
    assert_passes(MAP(abs, LIST(int32_t, INT32_MIN, -3, 3), LIST(int32_t, INT32_MIN, 3, 3)));
    assert_passes(MAP(neg, LIST(int32_t, INT32_MIN, 3), LIST(int32_t, INT32_MIN, -3)));
    assert_passes(MAP(neg, LIST(int64_t, INT64_MIN, 3), LIST(int64_t, INT64_MIN, -3)));
    assert_passes(MAP(square, LIST(int32_t, 65536, -3), LIST(int32_t, 0, 9)));
}

static void the_sigmoid_table_is_its_definition(void **state) {
    (void)state;
    for (int i = 0; i < SNUG_SIGMOID_ENTRIES - 1; i++) {
        double here = logistic(i / 24.0), lack = logistic((i + 0.5) / 24) - (here + logistic((i + 1) / 24.0)) / 2;
        assert_int_equal(snug_sigmoid_lut16[i], lround(65536 * (here + lack / 2)));
    }
    assert_int_equal(snug_logistic_q15(INT32_MAX), 32767);
    assert_int_equal(snug_tanh_q15(INT32_MIN), -32767);
}

static float rounded_exp(float x) { return (float)exp((double)x); }
static float one_over_one_plus(float x) { return 1 / (1 + x); }

static void the_softmax_tables_are_their_definitions(void **state) {
    (void)state;
    const snug_curve exponents = {10.0f / 65535, 2.0f / 65535, INT16_MAX, 0},
                     sums = {1.0f / 65535, 2.0f / 65535, INT16_MIN, 0};
    for (uint32_t i = 0; i < SNUG_LUT16_ENTRIES; i++) {
        assert_int_equal(snug_exp_lut16[i], snug_lut16_entry(&exponents, rounded_exp, i));
        assert_int_equal(snug_reciprocal_lut16[i], snug_lut16_entry(&sums, one_over_one_plus, i));
    }
}

static void only_the_first_denormal_scale_is_held_at_zero(void **state) {
    (void)state;
    snug_test_tensor values = LIST(int16_t, -32768, -7, -2, 0, 6), zeros = LIST(int16_t, 0, 0, 0, 0, 0);
    assert_passes(MAP(relu, snug_test_scaled(values, 1e-4f, 0), snug_test_scaled(zeros, 3e-43f, 0)));
    assert_passes(MAP(relu, snug_test_scaled(values, 0x1p-140f, 0),
                      snug_test_scaled(LIST(int16_t, 0, 0, 0, 0, 3), 0x1p-139f, 0)));
}

static void bad_nodes_are_refused(void **state) {
    (void)state;
    snug_test_tensor byte = LIST(int8_t, -1), scaled = snug_test_scaled(byte, 0.5f, 0), real = LIST(float, 1);
    assert_refused(MAP(sin, scaled, scaled), SNUG_ERROR_UNSUPPORTED, "int8");
    assert_refused(MAP(relu, scaled, byte), SNUG_ERROR_MALFORMED, "scale");
    assert_refused(MAP(quantize, real, real), SNUG_ERROR_UNSUPPORTED, "float32");
    snug_test_tensor wide = snug_test_scaled(LIST(int16_t, -1), 0.5f, 0);
    assert_refused(MAP(logistic, wide, wide), SNUG_ERROR_UNSUPPORTED, "1/32768");
    assert_refused(MAP(tanh, wide, snug_test_scaled(wide, 0x1p-15f, 3)), SNUG_ERROR_UNSUPPORTED,
                   "zero point of 0, but has 3");
    assert_refused(MAP(abs, real, LIST(float, 1, 2)), SNUG_ERROR_MALFORMED, NULL);
    assert_refused(MAP(rsqrt, scaled, scaled), SNUG_ERROR_DOMAIN, NULL);
}

static void signs_are_minus_one_zero_or_one(void **state) {
    (void)state;
    assert_passes(&(snug_test){.op = &snug_op_sign,
                               .inputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(3), -0.25f, 0, 7)),
                               .outputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(3), -1, 0, 1))});
    assert_passes(&(snug_test){.op = &snug_op_sign,
                               .inputs = SNUG_TENSORS(SNUG_TENSOR(int32_t, SNUG_SHAPE(3), INT32_MIN, 0, 7)),
                               .outputs = SNUG_TENSORS(SNUG_TENSOR(int32_t, SNUG_SHAPE(3), -1, 0, 1))});
}

/* A fine output scale shows how the tanh is rounded near -1. The results are LiteRT's. */
static void int16_gelu_is_right_in_its_negative_tail(void **state) {
    (void)state;
    assert_passes(&(snug_test){
        .op = &snug_op_gelu,
        .options = SNUG_OPTIONS(snug_test_option(0, true)),
        .inputs = SNUG_TENSORS(snug_test_scaled(SNUG_TENSOR(int16_t, SNUG_SHAPE(2), -23840, -23797), 1.2519184e-4f, 0)),
        .outputs = SNUG_TENSORS(snug_test_scaled(SNUG_TENSOR(int16_t, SNUG_SHAPE(2), -737, -749), 5.189386e-6f, 0))});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(int16_gelu_is_right_in_its_negative_tail),
        cmocka_unit_test(signs_are_minus_one_zero_or_one),
        cmocka_unit_test(each_function_follows_its_definition_in_each_type),
        cmocka_unit_test(round_takes_halves_to_even_and_quantize_away_from_zero),
        cmocka_unit_test(quantize_saturates),
        cmocka_unit_test(quantize_to_the_same_quantization_changes_nothing),
        cmocka_unit_test(dequantize_takes_channels_and_half_precision),
        cmocka_unit_test(every_half_widens_exactly),
        cmocka_unit_test(casts_are_defined_for_every_value),
        cmocka_unit_test(plain_integers_wrap),
        cmocka_unit_test(the_sigmoid_table_is_its_definition),
        cmocka_unit_test(the_softmax_tables_are_their_definitions),
        cmocka_unit_test(only_the_first_denormal_scale_is_held_at_zero),
        cmocka_unit_test(bad_nodes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
