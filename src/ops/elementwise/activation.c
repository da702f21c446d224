/* Activation functions, and ABS, which when quantized is a leaky ReLU. */
#include "kernels/portable/activation.h"

#include "builder/rules.h"
#include "kernels/portable/functions.h"
#include "kernels/sigmoid.h"
#include "ops/elementwise/functions.h"
#include <math.h>

enum { LEAKY_RELU_ALPHA_SLOT };
enum { GELU_APPROXIMATE_SLOT };

#define SLOPE_KERNELS \
    SNUG_TYPED(INT8, snug_slopes_s8), SNUG_TYPED(UINT8, snug_slopes_u8), SNUG_TYPED(INT16, snug_slopes_s16)

static int16_t quantize_limit(float real, const snug_model_tensor *tensor) {
    snug_range range = snug_type_range(tensor->type);
    int32_t zero = tensor->zero_point;
    return (int16_t)(snug_round_within(real / tensor->scale, range.min - zero, range.max - zero) + zero);
}

/* Scales are divided in single precision, as in TFLM. */
static snug_status emit_slopes(snug_node *node, snug_unary *unary, float negative_slope, snug_real_range limits) {
    const snug_model_tensor *input = &unary->input.tensor, *output = &unary->output.tensor;
    SNUG_TRY(snug_require_unary_scales(node, unary));
    if (snug_is_dead_output(node, &unary->output)) limits = (snug_real_range){0, 0};
    snug_slopes_params slopes = {.positive = snug_make_multiplier((double)(input->scale / output->scale)),
                                 .negative =
                                     snug_make_multiplier((double)(input->scale * negative_slope / output->scale)),
                                 .input_zero_point = (int16_t)input->zero_point,
                                 .output_zero_point = (int16_t)output->zero_point,
                                 .min = quantize_limit(limits.min, output),
                                 .max = quantize_limit(limits.max, output)};
    return snug_emit_map(node, unary, &slopes.map, sizeof slopes);
}

enum { RELU_ABOVE_0, RELU_0_TO_6, RELU_MINUS_1_TO_1, RELU_0_TO_ONE };

static snug_status prepare_relu(snug_node *node) {
    static const snug_typed_kernel kernels[] = {SLOPE_KERNELS, SNUG_TYPED(FLOAT32, snug_clamp_f32), SNUG_NO_MORE_TYPES};
    static const snug_real_range ranges[] = {[RELU_ABOVE_0] = {0, INFINITY},
                                             [RELU_0_TO_6] = {0, 6},
                                             [RELU_MINUS_1_TO_1] = {-1, 1},
                                             [RELU_0_TO_ONE] = {0, 1}};
    snug_real_range limits = ranges[node->op->variant];
    snug_unary unary;
    SNUG_TRY(snug_open_same_type(node, kernels, &unary));
    if (unary.input.tensor.type != SNUG_FLOAT32) return emit_slopes(node, &unary, 1, limits);
    snug_clamp_params clamp = {.min = limits.min, .max = limits.max};
    return snug_emit_map(node, &unary, &clamp.map, sizeof clamp);
}

static snug_status prepare_leaky_relu(snug_node *node) {
    static const snug_typed_kernel kernels[] = {SLOPE_KERNELS, SNUG_TYPED(FLOAT32, snug_leaky_relu_f32),
                                                SNUG_NO_MORE_TYPES};
    snug_unary unary;
    SNUG_TRY(snug_open_same_type(node, kernels, &unary));
    snug_leak_params leak = {.slope = snug_field_f32(&node->source.options, LEAKY_RELU_ALPHA_SLOT, 0)};
    if (unary.input.tensor.type == SNUG_FLOAT32) return snug_emit_map(node, &unary, &leak.map, sizeof leak);
    return emit_slopes(node, &unary, leak.slope, (snug_real_range){-INFINITY, INFINITY});
}

static snug_status prepare_abs(snug_node *node) {
    static const snug_typed_kernel kernels[] = {SLOPE_KERNELS, SNUG_TYPED(FLOAT32, snug_abs_f32),
                                                SNUG_TYPED(INT32, snug_abs_s32), SNUG_NO_MORE_TYPES};
    snug_unary unary;
    SNUG_TRY(snug_open_same_type(node, kernels, &unary));
    const snug_model_tensor *input = &unary.input.tensor;
    if (input->type == SNUG_INT16 && input->scales.count == 0) {
        unary.kernel = SNUG_KERNEL(snug_abs_s16);
    } else if (snug_is_quantized_type(input->type)) {
        return emit_slopes(node, &unary, -1, (snug_real_range){-INFINITY, INFINITY});
    }
    snug_map map;
    return snug_emit_map(node, &unary, &map, sizeof map);
}

static bool is_nearly(float x, float power_of_two) {
    return x > 0.999307f * power_of_two && x < 1.000693f * power_of_two;
}

static snug_status emit_sigmoid_16(snug_node *node, snug_unary *unary, bool is_tanh) {
    const snug_model_tensor *input = &unary->input.tensor;
    SNUG_TRY(snug_require_quantization(node, &unary->output, 1 << 15, 0));
    SNUG_SUPPORT(node, input->zero_point == 0, "an int16 input needs a zero point of 0, but has %d",
                 (int)input->zero_point);
    /* TFLM takes a scale within a thousandth of an octave of 2^-12, or for tanh of 2^-11, to be that exactly. */
    float scale = is_nearly(input->scale, 0x1p-12f)              ? 0x1p-12f
                  : is_tanh && is_nearly(input->scale, 0x1p-11f) ? 0x1p-11f
                                                                 : input->scale;
    double factor = (double)scale * SNUG_SIGMOID_UNIT;
    SNUG_SUPPORT(node, factor <= INT16_MAX, "an int16 input needs a scale below 8/3, but has a larger one");
    snug_sigmoid_16_params sigmoid = {.shift = 0};
    for (; factor <= INT16_MAX / 2.0 && sigmoid.shift < 31; sigmoid.shift++) factor *= 2;
    sigmoid.factor = (int16_t)factor;
    return snug_emit_map(node, unary, &sigmoid.map, sizeof sigmoid);
}

/* `curve_kernel` serves an int8 output whose quantization is not the one that the fixed-point arithmetic gives. */
static snug_status prepare_sigmoid(snug_node *node, const snug_typed_kernel *kernels, snug_kernel_id curve_kernel,
                                   bool is_tanh) {
    snug_unary unary;
    SNUG_TRY(snug_open_same_type(node, kernels, &unary));
    const snug_model_tensor *input = &unary.input.tensor;
    if (input->type == SNUG_FLOAT32 || input->type == SNUG_UINT8) return snug_emit_function(node, &unary);
    SNUG_TRY(snug_require_input_scale(node, &unary.input));
    if (input->type == SNUG_INT16) return emit_sigmoid_16(node, &unary, is_tanh);
    if (!snug_has_quantization(&unary.output, is_tanh ? 128 : 256, is_tanh ? 0 : INT8_MIN)) {
        unary.kernel = curve_kernel;
        return snug_emit_function(node, &unary);
    }
    snug_sigmoid_8_params sigmoid = {.to_q27 = snug_make_multiplier((double)input->scale * (1 << 27)),
                                     .zero_point = input->zero_point};
    return snug_emit_map(node, &unary, &sigmoid.map, sizeof sigmoid);
}

static snug_status prepare_logistic(snug_node *node) {
    static const snug_typed_kernel kernels[] = {SNUG_TYPED(INT8, snug_logistic_s8), SNUG_TYPED(UINT8, snug_logistic_u8),
                                                SNUG_TYPED(INT16, snug_logistic_s16),
                                                SNUG_TYPED(FLOAT32, snug_logistic_f32), SNUG_NO_MORE_TYPES};
    return prepare_sigmoid(node, kernels, SNUG_KERNEL(snug_logistic_curve_s8), false);
}

static snug_status prepare_tanh(snug_node *node) {
    static const snug_typed_kernel kernels[] = {SNUG_TYPED(INT8, snug_tanh_s8), SNUG_TYPED(UINT8, snug_tanh_u8),
                                                SNUG_TYPED(INT16, snug_tanh_s16), SNUG_TYPED(FLOAT32, snug_tanh_f32),
                                                SNUG_NO_MORE_TYPES};
    return prepare_sigmoid(node, kernels, SNUG_KERNEL(snug_tanh_curve_s8), true);
}

static int16_t narrow_mantissa(snug_multiplier multiplier) {
    return (int16_t)snug_min(snug_round_shift(multiplier.mantissa, 16), INT16_MAX);
}

static snug_status prepare_hard_swish(snug_node *node) {
    static const snug_typed_kernel kernels[] = {SNUG_TYPED(INT8, snug_hard_swish_s8),
                                                SNUG_TYPED(UINT8, snug_hard_swish_u8),
                                                SNUG_TYPED(FLOAT32, snug_hard_swish_f32), SNUG_NO_MORE_TYPES};
    snug_unary unary;
    SNUG_TRY(snug_open_same_type(node, kernels, &unary));
    const snug_model_tensor *input = &unary.input.tensor, *output = &unary.output.tensor;
    if (input->type == SNUG_FLOAT32) return snug_emit_function(node, &unary);
    SNUG_TRY(snug_require_unary_scales(node, &unary));
    float widened_scale = input->scale / (1 << SNUG_SWISH_HEADROOM);
    snug_multiplier to_output = snug_make_multiplier((double)(widened_scale / output->scale));
    snug_multiplier to_gate = snug_make_multiplier((double)(widened_scale / (3.0f / (1 << 15))));
    SNUG_SUPPORT(node, to_output.shift <= 0, "the input's scale is 128 or more times the output's");
    snug_swish_params swish = {.output_mantissa = narrow_mantissa(to_output),
                               .gate_mantissa = narrow_mantissa(to_gate),
                               .output_shift = (int16_t)to_output.shift,
                               .gate_shift = (int16_t)to_gate.shift,
                               .input_zero_point = (int16_t)input->zero_point,
                               .output_zero_point = (int16_t)output->zero_point};
    return snug_emit_map(node, &unary, &swish.map, sizeof swish);
}

static snug_status prepare_gelu(snug_node *node) {
    static const snug_typed_kernel exact[] = {SNUG_TYPED(FLOAT32, snug_gelu_f32), SNUG_TYPED(INT8, snug_gelu_s8),
                                              SNUG_TYPED(UINT8, snug_gelu_u8), SNUG_TYPED(INT16, snug_gelu_s16),
                                              SNUG_NO_MORE_TYPES};
    static const snug_typed_kernel approximate[] = {
        SNUG_TYPED(FLOAT32, snug_gelu_tanh_f32), SNUG_TYPED(INT8, snug_gelu_tanh_s8),
        SNUG_TYPED(UINT8, snug_gelu_tanh_u8), SNUG_TYPED(INT16, snug_gelu_tanh_s16), SNUG_NO_MORE_TYPES};
    if (snug_field_u8(&node->source.options, GELU_APPROXIMATE_SLOT, 0))
        return snug_prepare_with_lut16(node, approximate, snug_unfused_lut16_entry, snug_fine_gelu_tanh_curve);
    return snug_prepare_with_lut16(node, exact, snug_unfused_lut16_entry, snug_gelu_curve);
}

const snug_operator snug_op_relu = {SNUG_TAKES(1, RELU, prepare_relu), .variant = RELU_ABOVE_0};
const snug_operator snug_op_relu6 = {SNUG_TAKES(1, RELU6, prepare_relu), .variant = RELU_0_TO_6};
const snug_operator snug_op_relu_n1_to_1 = {SNUG_TAKES(1, RELU_N1_TO_1, prepare_relu), .variant = RELU_MINUS_1_TO_1};
const snug_operator snug_op_relu_0_to_1 = {SNUG_TAKES(1, RELU_0_TO_1, prepare_relu), .variant = RELU_0_TO_ONE};
const snug_operator snug_op_leaky_relu = {SNUG_TAKES(1, LEAKY_RELU, prepare_leaky_relu),
                                          .options = SNUG_OPTIONS_LEAKY_RELU};
const snug_operator snug_op_abs = {SNUG_TAKES(1, ABS, prepare_abs)};
const snug_operator snug_op_logistic = {SNUG_TAKES(1, LOGISTIC, prepare_logistic),
                                        .rules = SNUG_BRINGS(&snug_rule_lookup_table)};
const snug_operator snug_op_tanh = {SNUG_TAKES(1, TANH, prepare_tanh), .rules = SNUG_BRINGS(&snug_rule_lookup_table)};
const snug_operator snug_op_hard_swish = {SNUG_TAKES(1, HARD_SWISH, prepare_hard_swish),
                                          .rules = SNUG_BRINGS(&snug_rule_lookup_table)};
const snug_operator snug_op_gelu = {SNUG_TAKES(1, GELU, prepare_gelu), .rules = SNUG_BRINGS(&snug_rule_lookup_table),
                                    .options = SNUG_OPTIONS_GELU};
SNUG_FUNCTION_OPERATOR(elu, ELU, SNUG_TYPED(FLOAT32, snug_elu_f32), SNUG_TYPED(INT8, snug_elu_s8));
