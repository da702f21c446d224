/* ADD, SUB, MUL and DIV. */
#include "kernels/portable/arithmetic.h"

#include "builder/backend.h"
#include "kernels/portable/complex.h"
#include "ops/elementwise/elementwise.h"
#include "ops/elementwise/fit_sum.h"
#include "ops/options.h"

static uint32_t arithmetic_activation(const snug_node *node) {
    return snug_field_u8(&node->source.options, SNUG_ARITHMETIC_ACTIVATION_SLOT, 0);
}

static snug_status emit_plain_arithmetic(snug_node *node, snug_binary *binary) {
    snug_type type = binary->inputs[0].tensor.type;
    uint32_t activation = arithmetic_activation(node);
    snug_real_range real;
    SNUG_TRY(snug_real_activation(node, activation, &real));
    if (type == SNUG_FLOAT32) {
        snug_float_limits limits = {real.min, real.max};
        if (node->op->code == SNUG_CODE_ADD) snug_override_add_f32(node, &limits, &binary->kernel);
        if (node->op->code == SNUG_CODE_SUB) snug_override_subtract_f32(node, &limits, &binary->kernel);
        if (node->op->code == SNUG_CODE_MUL) snug_override_multiply_f32(node, &limits, &binary->kernel);
        return snug_emit_binary(node, binary, type, &limits, sizeof limits);
    }
    if (type == SNUG_INT64 || type == SNUG_COMPLEX64) {
        SNUG_SUPPORT(node, activation == SNUG_ACTIVATION_NONE, "%s takes no fused activation, but has %u",
                     snug_type_name(type), (unsigned)activation);
        return snug_emit_binary(node, binary, type, NULL, 0);
    }
    snug_int_limits limits = {real.min < (float)INT16_MIN ? INT32_MIN : (int32_t)real.min,
                              real.max > (float)INT16_MAX ? INT32_MAX : (int32_t)real.max};
    return snug_emit_binary(node, binary, type, &limits, sizeof limits);
}

static snug_status resolve_arithmetic_clamp(snug_node *node, const snug_binary *binary, snug_range *clamp) {
    SNUG_TRY(snug_require_type(node, &binary->output, binary->inputs[0].tensor.type));
    SNUG_TRY(snug_require_binary_scales(node, binary));
    return snug_quantized_activation(node, arithmetic_activation(node), &binary->output, clamp);
}

/* TFLM's SUB divides scales in single precision, and its ADD in double. */
static snug_multiplier sum_scale_ratio(float above, float below, bool single, float power_of_two) {
    return snug_ratio_multiplier(single ? above / below : above, power_of_two, single ? 1 : below);
}

/* `*magnifies` tells that the output's shift is to the left, which needs a kernel of its own. */
static snug_status resolve_sum(snug_node *node, snug_binary *binary, bool subtract, snug_add_params *add,
                               bool *magnifies) {
    snug_range clamp;
    SNUG_TRY(resolve_arithmetic_clamp(node, binary, &clamp));
    *add = (snug_add_params){.signs = {1, 1}, .min = (int16_t)clamp.min, .max = (int16_t)clamp.max};
    bool swap = snug_put_larger_scale_first(binary);
    if (subtract) add->signs[!swap] = -1;

    const snug_model_tensor *major = &binary->inputs[0].tensor, *minor = &binary->inputs[1].tensor;
    const snug_model_tensor *output = &binary->output.tensor;
    bool wide = output->type == SNUG_INT16, single = subtract && output->type != SNUG_UINT8;
    int32_t headroom = wide ? SNUG_ADD_HEADROOM_16 : SNUG_ADD_HEADROOM_8, max_shift = wide ? 31 : SNUG_ADD_MAX_SHIFT_8;
    snug_multiplier to_common = sum_scale_ratio(minor->scale, major->scale, single, 0.5f);
    snug_multiplier to_output = sum_scale_ratio(major->scale, output->scale, single, 2 / (float)(1 << headroom));
    add->minor_mantissa = to_common.mantissa;
    add->minor_shift = (uint8_t)snug_min(-to_common.shift, max_shift);
    add->output_mantissa = to_output.mantissa;
    add->zero_points[0] = (int16_t)major->zero_point;
    add->zero_points[1] = (int16_t)minor->zero_point;
    add->output_zero_point = (int16_t)output->zero_point;
    *magnifies = to_output.shift > 0;
    add->output_shift = (uint8_t)(*magnifies ? to_output.shift : snug_min(-to_output.shift, max_shift));
    return SNUG_OK;
}

static snug_status emit_sum_of_bytes(snug_node *node, snug_binary *binary, bool subtract) {
    snug_add_params add;
    bool magnifies;
    SNUG_TRY(resolve_sum(node, binary, subtract, &add, &magnifies));
    if (magnifies) {
        binary->kernel = SNUG_KERNEL(snug_add_magnified_s8);
        return snug_emit_binary(node, binary, SNUG_INT8, &add, sizeof add);
    }
    bool tuned = snug_override_add_s8(node, &add, &binary->kernel);
#if defined(SNUG_ALL_TARGETS) || defined(SNUG_TEST_FITTED_SUMS) /* a device does not link the search */
    snug_linear_sum_params linear;
    snug_kernel_id kernel = SNUG_KERNEL(snug_linear_sum_s8);
    if (node->compiled && (snug_override_linear_sum_s8(node, NULL, &kernel) || !tuned) &&
        snug_fit_linear_sum(&add, &linear)) {
        binary->kernel = kernel;
        return snug_emit_binary(node, binary, SNUG_INT8, &linear, sizeof linear);
    }
#else
    (void)tuned;
#endif
    return snug_emit_binary(node, binary, SNUG_INT8, &add, sizeof add);
}

static snug_status emit_quantized_sum(snug_node *node, snug_binary *binary, bool subtract) {
    snug_type type = binary->inputs[0].tensor.type;
    if (type == SNUG_INT8) return emit_sum_of_bytes(node, binary, subtract);
    snug_add_params add;
    bool magnifies;
    SNUG_TRY(resolve_sum(node, binary, subtract, &add, &magnifies));
    if (magnifies)
        binary->kernel = type == SNUG_INT16 ? SNUG_KERNEL(snug_add_magnified_s16) : SNUG_KERNEL(snug_add_magnified_u8);
    else if (type == SNUG_INT16)
        snug_override_add_s16(node, &add, &binary->kernel);
    return snug_emit_binary(node, binary, type, &add, sizeof add);
}

static snug_status resolve_product(snug_node *node, const snug_binary *binary, bool divide,
                                   snug_multiply_params *product) {
    snug_range clamp;
    SNUG_TRY(resolve_arithmetic_clamp(node, binary, &clamp));
    const snug_model_tensor *a = &binary->inputs[0].tensor, *b = &binary->inputs[1].tensor,
                            *output = &binary->output.tensor;
    /* TFLM's MUL works in double precision; its DIV, and LiteRT's MUL for uint8, in single. */
    snug_multiplier multiplier = divide ? snug_ratio_multiplier(a->scale / (b->scale * output->scale), 1, 1)
                                 : output->type == SNUG_UINT8
                                     ? snug_ratio_multiplier(a->scale * b->scale / output->scale, 1, 1)
                                     : snug_ratio_multiplier(a->scale, b->scale, output->scale);
    *product = (snug_multiply_params){.multiplier = multiplier,
                                      .zero_points = {(int16_t)a->zero_point, (int16_t)b->zero_point},
                                      .output_zero_point = (int16_t)output->zero_point,
                                      .min = (int16_t)clamp.min,
                                      .max = (int16_t)clamp.max};
    return SNUG_OK;
}

static snug_status emit_quantized_product(snug_node *node, snug_binary *binary, bool divide) {
    const snug_model_tensor *output = &binary->output.tensor;
    snug_multiply_params product;
    SNUG_TRY(resolve_product(node, binary, divide, &product));
    if (output->type == SNUG_INT8 && !divide) snug_override_multiply_s8(node, &product, &binary->kernel);
    if (output->type == SNUG_INT16 && !divide) snug_override_multiply_s16(node, &product, &binary->kernel);
    return snug_emit_binary(node, binary, output->type, &product, sizeof product);
}

typedef snug_status quantized_arithmetic_emitter(snug_node *node, snug_binary *binary, bool inverse);

static snug_status prepare_arithmetic(snug_node *node, const snug_typed_kernel *kernels,
                                      quantized_arithmetic_emitter *emit, bool inverse) {
    snug_binary binary;
    SNUG_TRY(snug_open_binary(node, 0, kernels, &binary));
    if (snug_is_quantized_type(binary.inputs[0].tensor.type)) return emit(node, &binary, inverse);
    return emit_plain_arithmetic(node, &binary);
}

static snug_status prepare_add(snug_node *node) {
    static const snug_typed_kernel kernels[] = {SNUG_TYPED(INT8, snug_add_s8),
                                                SNUG_TYPED(UINT8, snug_add_u8),
                                                SNUG_TYPED(INT16, snug_add_s16),
                                                SNUG_TYPED(FLOAT32, snug_add_f32),
                                                SNUG_TYPED(INT32, snug_add_s32),
                                                SNUG_TYPED(INT64, snug_add_s64),
                                                SNUG_NO_MORE_TYPES};
    return prepare_arithmetic(node, kernels, emit_quantized_sum, false);
}

static snug_status prepare_sub(snug_node *node) {
    static const snug_typed_kernel kernels[] = {SNUG_TYPED(INT8, snug_add_s8),
                                                SNUG_TYPED(UINT8, snug_add_u8),
                                                SNUG_TYPED(INT16, snug_add_s16),
                                                SNUG_TYPED(FLOAT32, snug_subtract_f32),
                                                SNUG_TYPED(INT32, snug_subtract_s32),
                                                SNUG_TYPED(INT64, snug_subtract_s64),
                                                SNUG_NO_MORE_TYPES};
    return prepare_arithmetic(node, kernels, emit_quantized_sum, true);
}

static snug_status prepare_mul(snug_node *node) {
    static const snug_typed_kernel kernels[] = {
        SNUG_TYPED(INT8, snug_multiply_s8),       SNUG_TYPED(UINT8, snug_multiply_u8),
        SNUG_TYPED(INT16, snug_multiply_s16),     SNUG_TYPED(FLOAT32, snug_multiply_f32),
        SNUG_TYPED(INT32, snug_multiply_s32),     SNUG_TYPED(INT64, snug_multiply_s64),
        SNUG_TYPED(COMPLEX64, snug_multiply_c64), SNUG_NO_MORE_TYPES};
    return prepare_arithmetic(node, kernels, emit_quantized_product, false);
}

static snug_status prepare_add_int8(snug_node *node) {
    static const snug_typed_kernel kernels[] = {SNUG_TYPED(INT8, snug_add_s8), SNUG_NO_MORE_TYPES};
    snug_binary binary;
    SNUG_TRY(snug_open_binary(node, 0, kernels, &binary));
    return emit_sum_of_bytes(node, &binary, false);
}

static snug_status prepare_mul_int8(snug_node *node) {
    static const snug_typed_kernel kernels[] = {SNUG_TYPED(INT8, snug_multiply_s8), SNUG_NO_MORE_TYPES};
    snug_binary binary;
    snug_multiply_params product;
    SNUG_TRY(snug_open_binary(node, 0, kernels, &binary));
    SNUG_TRY(resolve_product(node, &binary, false, &product));
    snug_override_multiply_s8(node, &product, &binary.kernel);
    return snug_emit_binary(node, &binary, SNUG_INT8, &product, sizeof product);
}

static snug_status prepare_div(snug_node *node) {
    static const snug_typed_kernel kernels[] = {
        SNUG_TYPED(INT8, snug_divide_s8),     SNUG_TYPED(UINT8, snug_divide_u8),  SNUG_TYPED(INT16, snug_divide_s16),
        SNUG_TYPED(FLOAT32, snug_divide_f32), SNUG_TYPED(INT32, snug_divide_s32), SNUG_NO_MORE_TYPES};
    return prepare_arithmetic(node, kernels, emit_quantized_product, true);
}

const snug_operator snug_op_add = {SNUG_TAKES(2, ADD, prepare_add), .options = SNUG_OPTIONS_ADD};
const snug_operator snug_op_sub = {SNUG_TAKES(2, SUB, prepare_sub), .options = SNUG_OPTIONS_SUB};
const snug_operator snug_op_mul = {SNUG_TAKES(2, MUL, prepare_mul), .options = SNUG_OPTIONS_MUL};
const snug_operator snug_op_div = {SNUG_TAKES(2, DIV, prepare_div), .options = SNUG_OPTIONS_DIV};
const snug_operator snug_op_add_int8 = {SNUG_TAKES(2, ADD, prepare_add_int8), .options = SNUG_OPTIONS_ADD,
                                        .is_narrow = true};
const snug_operator snug_op_mul_int8 = {SNUG_TAKES(2, MUL, prepare_mul_int8), .options = SNUG_OPTIONS_MUL,
                                        .is_narrow = true};
