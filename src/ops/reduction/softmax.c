/* SOFTMAX, LOG_SOFTMAX and L2_NORMALIZATION. */
#include "kernels/portable/softmax.h"

#include "builder/backend.h"
#include "kernels/portable/normalize.h"
#include "ops/elementwise/elementwise.h"

enum { SOFTMAX_BETA_SLOT };
enum { L2_NORM_ACTIVATION_SLOT };

enum { SOFTMAX_TABLE_BYTES = SNUG_SOFTMAX_WEIGHTS * sizeof(int32_t) };

/* The few classes of a classifier take too little time to be worth a table. */
static bool softmax_wants_table(const snug_node *node, const snug_unary *unary) {
    const snug_model_tensor *input = &unary->input.tensor;
    return input->count >= SNUG_SOFTMAX_WEIGHTS && snug_wants_table(node, unary, SOFTMAX_TABLE_BYTES) &&
           input->shape.dims[input->shape.rank - 1] <= SNUG_SOFTMAX_TABLE_DEPTH;
}

static snug_status emit_softmax_by_table(snug_node *node, snug_unary *unary, snug_softmax_params *softmax) {
    snug_ref table;
    int32_t *weights = snug_new_table(node, SOFTMAX_TABLE_BYTES, &table);
    if (!weights) return snug_node_status(node);
    snug_tabulate_softmax(softmax, weights);
    unary->kernel = SNUG_KERNEL(snug_softmax_by_table_s8);
    snug_override_softmax_by_table_s8(node, NULL, &unary->kernel);
    snug_begin_vectors(node, unary, &softmax->vectors);
    snug_use(node, table);
    return snug_end_step(node, &softmax->vectors, sizeof softmax->vectors, SNUG_IN_PLACE);
}

static float softmax_beta(const snug_node *node) { return snug_field_f32(&node->source.options, SOFTMAX_BETA_SLOT, 0); }

static snug_status check_quantized_softmax(snug_node *node, const snug_unary *unary) {
    SNUG_SUPPORT(node, softmax_beta(node) >= 0, "a quantized softmax needs a beta that is not negative");
    return snug_require_input_scale(node, &unary->input);
}

static snug_status emit_int16_softmax(snug_node *node, snug_unary *unary) {
    SNUG_TRY(check_quantized_softmax(node, unary));
    SNUG_TRY(snug_require_quantization(node, &unary->output, 32768, 0));
    double exponent_scale = (double)softmax_beta(node) * (double)unary->input.tensor.scale;
    snug_softmax_params softmax = {.to_exponent = snug_make_multiplier(exponent_scale / (10.0 / 65535))};
    return snug_emit_vectors(node, unary, &softmax.vectors, sizeof softmax);
}

static snug_status resolve_byte_softmax(snug_node *node, const snug_unary *unary, snug_softmax_params *softmax) {
    snug_type type = unary->output.tensor.type;
    softmax->to_exponent = snug_ratio_multiplier(softmax_beta(node), unary->input.tensor.scale, 0x1p-26f);
    SNUG_TRY(check_quantized_softmax(node, unary));
    return snug_require_quantization(node, &unary->output, type == SNUG_INT16 ? 65536 : 256, snug_type_range(type).min);
}

static snug_status emit_byte_softmax(snug_node *node, snug_unary *unary) {
    snug_softmax_params softmax;
    SNUG_TRY(resolve_byte_softmax(node, unary, &softmax));
    if (unary->output.tensor.type == SNUG_INT8 && softmax_wants_table(node, unary))
        return emit_softmax_by_table(node, unary, &softmax);
    return snug_emit_vectors(node, unary, &softmax.vectors, sizeof softmax);
}

static snug_status prepare_softmax(snug_node *node) {
    static const snug_typed_kernel kernels[] = {SNUG_TYPED(INT8, snug_softmax_s8), SNUG_TYPED(UINT8, snug_softmax_u8),
                                                SNUG_TYPED(INT16, snug_softmax_s16),
                                                SNUG_TYPED(FLOAT32, snug_softmax_f32), SNUG_NO_MORE_TYPES};
    snug_unary unary;
    SNUG_TRY(snug_open_unary(node, kernels, &unary));
    snug_type type = unary.input.tensor.type;
    bool widens = type == SNUG_INT8 && unary.output.tensor.type == SNUG_INT16;
    if (widens) unary.kernel = SNUG_KERNEL(snug_softmax_s8_to_s16);
    SNUG_TRY(snug_require_type(node, &unary.output, widens ? SNUG_INT16 : type));
    if (type != SNUG_FLOAT32) return (type == SNUG_INT16 ? emit_int16_softmax : emit_byte_softmax)(node, &unary);
    snug_softmax_float_params softmax = {.beta = softmax_beta(node)};
    return snug_emit_vectors(node, &unary, &softmax.vectors, sizeof softmax);
}

static snug_status open_int8_softmax(snug_node *node, snug_unary *unary) {
    unary->kernel = SNUG_KERNEL(snug_softmax_s8);
    SNUG_TRY(snug_open_unary(node, NULL, unary));
    if (unary->input.tensor.type != SNUG_INT8) return snug_refuse_type(node, &unary->input);
    return unary->output.tensor.type == SNUG_INT8 ? SNUG_OK : snug_refuse_type(node, &unary->output);
}

static snug_status prepare_softmax_int8(snug_node *node) {
    snug_unary unary;
    SNUG_TRY(open_int8_softmax(node, &unary));
    return emit_byte_softmax(node, &unary);
}

/* Takes what is too small for a table under any options. */
static snug_status prepare_common_softmax(snug_node *node) {
    snug_unary unary;
    snug_softmax_params softmax;
    SNUG_TRY(open_int8_softmax(node, &unary));
    if (unary.input.tensor.count >= SNUG_SOFTMAX_WEIGHTS) return snug_refuse_form(node);
    SNUG_TRY(resolve_byte_softmax(node, &unary, &softmax));
    return snug_emit_vectors(node, &unary, &softmax.vectors, sizeof softmax);
}

static snug_status prepare_log_softmax(snug_node *node) {
    static const snug_typed_kernel kernels[] = {SNUG_TYPED(INT8, snug_log_softmax_s8),
                                                SNUG_TYPED(UINT8, snug_log_softmax_u8),
                                                SNUG_TYPED(FLOAT32, snug_log_softmax_f32), SNUG_NO_MORE_TYPES};
    snug_unary unary;
    SNUG_TRY(snug_open_same_type(node, kernels, &unary));
    const snug_model_tensor *input = &unary.input.tensor;
    snug_softmax_params softmax = {.to_exponent = snug_make_multiplier((double)input->scale * (1 << 26))};
    if (input->type == SNUG_FLOAT32) return snug_emit_vectors(node, &unary, &softmax.vectors, sizeof softmax.vectors);
    SNUG_TRY(snug_require_input_scale(node, &unary.input));
    SNUG_TRY(snug_require_quantization(node, &unary.output, 16, snug_type_range(input->type).max));
    return snug_emit_vectors(node, &unary, &softmax.vectors, sizeof softmax);
}

static snug_status prepare_l2_normalization(snug_node *node) {
    static const snug_typed_kernel kernels[] = {SNUG_TYPED(INT8, snug_normalize_s8),
                                                SNUG_TYPED(UINT8, snug_normalize_u8),
                                                SNUG_TYPED(FLOAT32, snug_normalize_f32), SNUG_NO_MORE_TYPES};
    snug_unary unary;
    SNUG_TRY(snug_open_same_type(node, kernels, &unary));
    unsigned activation = snug_field_u8(&node->source.options, L2_NORM_ACTIVATION_SLOT, 0);
    SNUG_SUPPORT(node, activation == SNUG_ACTIVATION_NONE, "takes no fused activation, but has %u", activation);
    const snug_model_tensor *input = &unary.input.tensor;
    if (input->type != SNUG_FLOAT32)
        SNUG_TRY(snug_require_quantization(node, &unary.output, 128, snug_type_range(input->type).min + 128));
    snug_normalize_params normalize = {.zero_point = input->zero_point};
    return snug_emit_vectors(node, &unary, &normalize.vectors, sizeof normalize);
}

const snug_operator snug_op_softmax = {SNUG_TAKES(1, SOFTMAX, prepare_softmax), .options = SNUG_OPTIONS_SOFTMAX};
const snug_operator snug_op_softmax_int8 = {SNUG_TAKES(1, SOFTMAX, prepare_softmax_int8),
                                            .options = SNUG_OPTIONS_SOFTMAX, .is_narrow = true};
const snug_operator snug_op_softmax_common = {SNUG_TAKES(1, SOFTMAX, prepare_common_softmax),
                                              .options = SNUG_OPTIONS_SOFTMAX, .is_narrow = true};
const snug_operator snug_op_log_softmax = {SNUG_TAKES(1, LOG_SOFTMAX, prepare_log_softmax)};
const snug_operator snug_op_l2_normalization = {SNUG_TAKES(1, L2_NORMALIZATION, prepare_l2_normalization),
                                                .options = SNUG_OPTIONS_L2_NORM};
