/* Operators on broadcast pairs, other than those of arithmetic.c. */
#include "kernels/portable/pairwise.h"

#include "builder/backend.h"
#include "ops/elementwise/elementwise.h"

static snug_status emit_plain_pair(snug_node *node, snug_binary *binary) {
    if (binary->inputs[0].tensor.type == SNUG_INT8) {
        if (node->op->code == SNUG_CODE_MAXIMUM) snug_override_maximum_s8(node, NULL, &binary->kernel);
        if (node->op->code == SNUG_CODE_MINIMUM) snug_override_minimum_s8(node, NULL, &binary->kernel);
    }
    return snug_emit_binary(node, binary, binary->inputs[0].tensor.type, NULL, 0);
}

/* Defines an operator without parameters. The arguments after its code are its typed kernels. */
#define PLAIN_PAIR_OPERATOR(name, CODE, converter, ...)                               \
    static snug_status prepare_##name(snug_node *node) {                              \
        static const snug_typed_kernel kernels[] = {__VA_ARGS__, SNUG_NO_MORE_TYPES}; \
        snug_binary binary;                                                           \
        SNUG_TRY(snug_open_binary(node, 0, kernels, &binary));                        \
        return emit_plain_pair(node, &binary);                                        \
    }                                                                                 \
    const snug_operator snug_op_##name = {SNUG_TAKES(2, CODE, prepare_##name), .convert = (converter)}

/* MAXIMUM and MINIMUM compare stored values, which the loader has given one quantization. */
PLAIN_PAIR_OPERATOR(maximum, MAXIMUM, snug_convert_inputs, SNUG_TYPED(FLOAT32, snug_maximum_f32),
                    SNUG_TYPED(INT8, snug_maximum_s8), SNUG_TYPED(UINT8, snug_maximum_u8),
                    SNUG_TYPED(INT16, snug_maximum_s16), SNUG_TYPED(INT32, snug_maximum_s32),
                    SNUG_TYPED(INT64, snug_maximum_s64));
PLAIN_PAIR_OPERATOR(minimum, MINIMUM, snug_convert_inputs, SNUG_TYPED(FLOAT32, snug_minimum_f32),
                    SNUG_TYPED(INT8, snug_minimum_s8), SNUG_TYPED(UINT8, snug_minimum_u8),
                    SNUG_TYPED(INT16, snug_minimum_s16), SNUG_TYPED(INT32, snug_minimum_s32),
                    SNUG_TYPED(INT64, snug_minimum_s64));
PLAIN_PAIR_OPERATOR(floor_div, FLOOR_DIV, NULL, SNUG_TYPED(FLOAT32, snug_floor_divide_f32),
                    SNUG_TYPED(INT32, snug_floor_divide_s32));
PLAIN_PAIR_OPERATOR(floor_mod, FLOOR_MOD, NULL, SNUG_TYPED(FLOAT32, snug_floor_modulo_f32),
                    SNUG_TYPED(INT32, snug_floor_modulo_s32), SNUG_TYPED(INT64, snug_floor_modulo_s64));
PLAIN_PAIR_OPERATOR(pow, POW, NULL, SNUG_TYPED(FLOAT32, snug_power_f32), SNUG_TYPED(INT32, snug_power_s32));
PLAIN_PAIR_OPERATOR(logical_and, LOGICAL_AND, NULL, SNUG_TYPED(BOOL, snug_logical_and));
PLAIN_PAIR_OPERATOR(logical_or, LOGICAL_OR, NULL, SNUG_TYPED(BOOL, snug_logical_or));

static double larger_input_scale(const snug_binary *binary) {
    float a = binary->inputs[0].tensor.scale, b = binary->inputs[1].tensor.scale;
    return (double)(a > b ? a : b);
}

/* `unit` is at least as large as both scales. If it is 0, neither input has one, and they stay as they are. */
static snug_common_scale to_common_scale(const snug_binary *binary, double unit) {
    snug_common_scale common;
    for (int k = 0; k < 2; k++) {
        common.multipliers[k] = snug_make_multiplier(unit > 0 ? (double)binary->inputs[k].tensor.scale / unit : 1);
        common.zero_points[k] = (int16_t)binary->inputs[k].tensor.zero_point;
    }
    return common;
}

static snug_status prepare_squared_difference(snug_node *node) {
    static const snug_typed_kernel kernels[] = {SNUG_TYPED(FLOAT32, snug_squared_difference_f32),
                                                SNUG_TYPED(INT32, snug_squared_difference_s32),
                                                SNUG_TYPED(INT8, snug_squared_difference_s8),
                                                SNUG_TYPED(INT16, snug_squared_difference_s16), SNUG_NO_MORE_TYPES};
    snug_binary binary;
    SNUG_TRY(snug_open_binary(node, 0, kernels, &binary));
    snug_type type = binary.inputs[0].tensor.type;
    if (!snug_is_quantized_type(type)) return emit_plain_pair(node, &binary);
    SNUG_TRY(snug_require_binary_scales(node, &binary));
    snug_put_larger_scale_first(&binary);
    double unit = 2 * larger_input_scale(&binary),
           widening = type == SNUG_INT8 ? 1 << 2 * SNUG_DIFFERENCE_HEADROOM_8 : 1;
    snug_difference_params difference = {
        .inputs = to_common_scale(&binary, unit),
        .to_output = snug_make_multiplier(unit * unit / (widening * (double)binary.output.tensor.scale)),
        .output_zero_point = binary.output.tensor.zero_point};
    if (type == SNUG_INT8) snug_override_squared_difference_s8(node, &difference, &binary.kernel);
    return snug_emit_binary(node, &binary, type, &difference, sizeof difference);
}

static snug_status prepare_prelu(snug_node *node) {
    static const snug_typed_kernel kernels[] = {SNUG_TYPED(FLOAT32, snug_prelu_f32), SNUG_TYPED(INT8, snug_prelu_s8),
                                                SNUG_TYPED(UINT8, snug_prelu_u8), SNUG_TYPED(INT16, snug_prelu_s16),
                                                SNUG_NO_MORE_TYPES};
    snug_binary binary = {.inputs = {snug_node_input(node, 0), snug_node_input(node, 1)},
                          .output = snug_node_output(node, 0)};
    SNUG_TRY(snug_kernel_for_type(node, &binary.inputs[0], kernels, &binary.kernel));
    const snug_model_tensor *input = &binary.inputs[0].tensor, *slope = &binary.inputs[1].tensor,
                            *output = &binary.output.tensor;
    SNUG_TRY(snug_require_type(node, &binary.inputs[1], input->type == SNUG_INT16 ? SNUG_INT8 : input->type));
    if (input->type == SNUG_FLOAT32) return emit_plain_pair(node, &binary);
    SNUG_TRY(snug_require_binary_scales(node, &binary));
    snug_prelu_params prelu = {
        .positive = snug_make_multiplier((double)input->scale / (double)output->scale),
        .negative = snug_make_multiplier((double)input->scale * (double)slope->scale / (double)output->scale),
        .zero_points = {(int16_t)input->zero_point, (int16_t)slope->zero_point},
        .output_zero_point = output->zero_point};
    return snug_emit_binary(node, &binary, input->type, &prelu, sizeof prelu);
}

static snug_status prepare_comparison(snug_node *node) {
    static const snug_typed_kernel kernels[] = {
        SNUG_TYPED(FLOAT32, snug_compare_f32), SNUG_TYPED(INT8, snug_compare_s8),
        SNUG_TYPED(UINT8, snug_compare_u8),    SNUG_TYPED(INT16, snug_compare_s16),
        SNUG_TYPED(INT32, snug_compare_s32),   SNUG_TYPED(INT64, snug_compare_s64),
        SNUG_TYPED(BOOL, snug_compare_bool),   SNUG_NO_MORE_TYPES};
    snug_binary binary;
    SNUG_TRY(snug_open_binary(node, 0, kernels, &binary));
    snug_type type = binary.inputs[0].tensor.type;
    snug_comparison_params comparison = {.outcomes = node->op->variant};
    if (!snug_is_quantized_type(type))
        return snug_emit_binary(node, &binary, SNUG_BOOL, &comparison, sizeof comparison.outcomes);
    /* TFLM compares real values, to 8 fractional bits. Where it has no answer, the larger scale is the unit. */
    double larger = larger_input_scale(&binary);
    for (int k = 0; k < 2 && larger > 0; k++) SNUG_TRY(snug_require_scale(node, &binary.inputs[k]));
    comparison.inputs = to_common_scale(&binary, type != SNUG_INT16 && larger > 0 && larger < 1 ? 1 : larger);
    return snug_emit_binary(node, &binary, SNUG_BOOL, &comparison, sizeof comparison);
}

static snug_status prepare_select(snug_node *node) {
    static const snug_typed_kernel kernels[] = {SNUG_TYPED(FLOAT32, snug_select_32), SNUG_TYPED(INT8, snug_select_8),
                                                SNUG_TYPED(UINT8, snug_select_8),    SNUG_TYPED(BOOL, snug_select_8),
                                                SNUG_TYPED(INT16, snug_select_16),   SNUG_TYPED(INT32, snug_select_32),
                                                SNUG_TYPED(INT64, snug_select_64),   SNUG_NO_MORE_TYPES};
    snug_binary binary;
    SNUG_TRY(snug_open_binary(node, 1, kernels, &binary));
    snug_arg condition = snug_node_input(node, 0);
    SNUG_TRY(snug_require_type(node, &condition, SNUG_BOOL));
    /* SELECT aligns a condition of rank 1 with the first axis, where broadcasting would align it with the last. */
    snug_shape *shape = &condition.tensor.shape;
    if (node->op->code == SNUG_CODE_SELECT && shape->rank == 1)
        while (shape->rank < binary.inputs[0].tensor.shape.rank) shape->dims[shape->rank++] = 1;
    binary.condition = &condition;
    return emit_plain_pair(node, &binary);
}

const snug_operator snug_op_squared_difference = {SNUG_TAKES(2, SQUARED_DIFFERENCE, prepare_squared_difference)};
const snug_operator snug_op_prelu = {SNUG_TAKES(2, PRELU, prepare_prelu)};
const snug_operator snug_op_select = {SNUG_TAKES(3, SELECT, prepare_select), .convert = snug_convert_inputs};
const snug_operator snug_op_select_v2 = {SNUG_TAKES(3, SELECT_V2, prepare_select), .convert = snug_convert_inputs};

#define COMPARISON(CODE, outcomes) \
    { SNUG_TAKES(2, CODE, prepare_comparison), .variant = (outcomes) }
const snug_operator snug_op_equal = COMPARISON(EQUAL, SNUG_IF_EQUAL);
const snug_operator snug_op_not_equal = COMPARISON(NOT_EQUAL, SNUG_IF_LESS | SNUG_IF_GREATER | SNUG_IF_UNORDERED);
const snug_operator snug_op_less = COMPARISON(LESS, SNUG_IF_LESS);
const snug_operator snug_op_less_equal = COMPARISON(LESS_EQUAL, SNUG_IF_LESS | SNUG_IF_EQUAL);
const snug_operator snug_op_greater = COMPARISON(GREATER, SNUG_IF_GREATER);
const snug_operator snug_op_greater_equal = COMPARISON(GREATER_EQUAL, SNUG_IF_GREATER | SNUG_IF_EQUAL);
