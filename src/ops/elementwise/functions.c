/* Mathematical functions of each element. */
#include "ops/elementwise/functions.h"

#include "kernels/elementary.h"
#include "kernels/portable/functions.h"
#include "kernels/portable/look_up.h"
#include <math.h>

static snug_status resolve_curve(snug_node *node, const snug_unary *unary, snug_curve *curve) {
    const snug_model_tensor *input = &unary->input.tensor, *output = &unary->output.tensor;
    *curve = (snug_curve){input->scale, output->scale, (int16_t)input->zero_point, (int16_t)output->zero_point};
    return snug_require_unary_scales(node, unary);
}

snug_status snug_emit_function(snug_node *node, snug_unary *unary) {
    snug_curve_params params;
    if (!snug_is_quantized_type(unary->input.tensor.type))
        return snug_emit_map(node, unary, &params.map, sizeof params.map);
    SNUG_TRY(resolve_curve(node, unary, &params.curve));
    return snug_emit_map(node, unary, &params.map, sizeof params);
}

snug_status snug_prepare_with_lut16(snug_node *node, const snug_typed_kernel *kernels, snug_lut16_placer *place,
                                    snug_real_function *function) {
    enum { TABLE_BYTES = SNUG_LUT16_ENTRIES * sizeof(int16_t) };
    snug_unary unary;
    SNUG_TRY(snug_open_same_type(node, kernels, &unary));
    if (unary.input.tensor.type != SNUG_INT16 || !snug_wants_table(node, &unary, TABLE_BYTES))
        return snug_emit_function(node, &unary);

    snug_curve curve;
    SNUG_TRY(resolve_curve(node, &unary, &curve));
    snug_ref table;
    int16_t *lut16 = snug_new_table(node, TABLE_BYTES, &table);
    if (!lut16) return snug_node_status(node);
    for (uint32_t i = 0; i < SNUG_LUT16_ENTRIES; i++) lut16[i] = place(&curve, function, i);
    snug_map map = {unary.input.tensor.count / unary.input.rows};
    unary.kernel = SNUG_KERNEL(snug_look_up_lut16);
    snug_begin_unary(node, &unary, unary.input.rows);
    snug_use(node, table);
    return snug_end_step(node, &map, sizeof map, SNUG_IN_PLACE);
}

static snug_status prepare_exp(snug_node *node) {
    static const snug_typed_kernel kernels[] = {SNUG_TYPED(FLOAT32, snug_exp_f32), SNUG_TYPED(INT8, snug_exp_s8),
                                                SNUG_TYPED(INT16, snug_exp_s16), SNUG_NO_MORE_TYPES};
    return snug_prepare_with_lut16(node, kernels, snug_lut16_entry, snug_rounded_exp);
}

static snug_status prepare_log(snug_node *node) {
    static const snug_typed_kernel kernels[] = {SNUG_TYPED(FLOAT32, snug_log_f32), SNUG_TYPED(INT8, snug_log_s8),
                                                SNUG_TYPED(INT16, snug_log_s16), SNUG_NO_MORE_TYPES};
    return snug_prepare_with_lut16(node, kernels, snug_lut16_entry, snug_rounded_log);
}

static snug_status prepare_rsqrt(snug_node *node) {
    static const snug_typed_kernel kernels[] = {SNUG_TYPED(FLOAT32, snug_rsqrt_f32), SNUG_TYPED(INT8, snug_rsqrt_s8),
                                                SNUG_TYPED(INT16, snug_rsqrt_s16), SNUG_NO_MORE_TYPES};
    snug_unary unary;
    SNUG_TRY(snug_open_same_type(node, kernels, &unary));
    const snug_model_tensor *input = &unary.input.tensor, *output = &unary.output.tensor;
    if (input->type == SNUG_FLOAT32) return snug_emit_function(node, &unary);
    SNUG_TRY(snug_require_unary_scales(node, &unary));
    double real = 1 / (double)(sqrtf(input->scale) * output->scale);
    snug_rsqrt_params rsqrt = {.multiplier = snug_make_multiplier(real / (1 << SNUG_RSQRT_BITS)),
                               .input_zero_point = (int16_t)input->zero_point,
                               .output_zero_point = (int16_t)output->zero_point};
    return snug_emit_map(node, &unary, &rsqrt.map, sizeof rsqrt);
}

const snug_operator snug_op_exp = {SNUG_TAKES(1, EXP, prepare_exp)};
const snug_operator snug_op_log = {SNUG_TAKES(1, LOG, prepare_log)};
const snug_operator snug_op_rsqrt = {SNUG_TAKES(1, RSQRT, prepare_rsqrt)};
SNUG_FUNCTION_OPERATOR(neg, NEG, SNUG_TYPED(FLOAT32, snug_negate_f32), SNUG_TYPED(INT32, snug_negate_s32),
                       SNUG_TYPED(INT64, snug_negate_s64));
SNUG_FUNCTION_OPERATOR(square, SQUARE, SNUG_TYPED(FLOAT32, snug_square_f32), SNUG_TYPED(INT32, snug_square_s32));
SNUG_FUNCTION_OPERATOR(sign, SIGN, SNUG_TYPED(FLOAT32, snug_sign_f32), SNUG_TYPED(INT32, snug_sign_s32));
SNUG_FUNCTION_OPERATOR(sqrt, SQRT, SNUG_TYPED(FLOAT32, snug_sqrt_f32), SNUG_TYPED(INT8, snug_sqrt_s8));
SNUG_FUNCTION_OPERATOR(ceil, CEIL, SNUG_TYPED(FLOAT32, snug_ceil_f32));
SNUG_FUNCTION_OPERATOR(floor, FLOOR, SNUG_TYPED(FLOAT32, snug_floor_f32));
SNUG_FUNCTION_OPERATOR(round, ROUND, SNUG_TYPED(FLOAT32, snug_round_f32));
SNUG_FUNCTION_OPERATOR(sin, SIN, SNUG_TYPED(FLOAT32, snug_sin_f32));
SNUG_FUNCTION_OPERATOR(cos, COS, SNUG_TYPED(FLOAT32, snug_cos_f32));
SNUG_FUNCTION_OPERATOR(logical_not, LOGICAL_NOT, SNUG_TYPED(BOOL, snug_logical_not));
