/* QUANTIZE, DEQUANTIZE and CAST. */
#include "ops/elementwise/dequantize.h"

#include "builder/backend.h"
#include "builder/bindings.h"
#include "builder/rules.h"
#include "builder/storage.h"
#include "kernels/portable/complex.h"
#include "kernels/portable/convert.h"
#include "weights/encoded.h"

/* The kernels from one type, by the type that they give; NULL for a type that QUANTIZE does not take. */
static const snug_typed_kernel *quantize_kernels(snug_type from) {
    static const snug_typed_kernel from_f32[] = {SNUG_TYPED(INT8, snug_quantize_s8),
                                                 SNUG_TYPED(UINT8, snug_quantize_u8),
                                                 SNUG_TYPED(INT16, snug_quantize_s16), SNUG_NO_MORE_TYPES};
    static const snug_typed_kernel from_s8[] = {
        SNUG_TYPED(INT8, snug_requantize_s8_to_s8), SNUG_TYPED(UINT8, snug_requantize_s8_to_u8),
        SNUG_TYPED(INT16, snug_requantize_s8_to_s16), SNUG_TYPED(INT32, snug_requantize_s8_to_s32), SNUG_NO_MORE_TYPES};
    static const snug_typed_kernel from_u8[] = {SNUG_TYPED(INT8, snug_requantize_u8_to_s8),
                                                SNUG_TYPED(UINT8, snug_requantize_u8_to_u8),
                                                SNUG_TYPED(INT16, snug_requantize_u8_to_s16), SNUG_NO_MORE_TYPES};
    static const snug_typed_kernel from_s16[] = {SNUG_TYPED(INT8, snug_requantize_s16_to_s8),
                                                 SNUG_TYPED(INT16, snug_requantize_s16_to_s16),
                                                 SNUG_TYPED(INT32, snug_requantize_s16_to_s32), SNUG_NO_MORE_TYPES};
    static const snug_typed_kernel from_s32[] = {SNUG_TYPED(INT8, snug_requantize_s32_to_s8),
                                                 SNUG_TYPED(INT16, snug_requantize_s32_to_s16), SNUG_NO_MORE_TYPES};
    switch (from) {
    case SNUG_FLOAT32: return from_f32;
    case SNUG_INT8: return from_s8;
    case SNUG_UINT8: return from_u8;
    case SNUG_INT16: return from_s16;
    case SNUG_INT32: return from_s32;
    default: return NULL;
    }
}

static bool override_requantize(const snug_node *node, snug_unary *unary, const snug_requantize_params *params) {
    snug_type from = unary->input.tensor.type, to = unary->output.tensor.type;
    if (from == SNUG_INT8 && to == SNUG_INT8) return snug_override_requantize_s8_to_s8(node, params, &unary->kernel);
    if (from == SNUG_UINT8 && to == SNUG_INT8) return snug_override_requantize_u8_to_s8(node, params, &unary->kernel);
    return from == SNUG_INT8 && to == SNUG_UINT8 && snug_override_requantize_s8_to_u8(node, params, &unary->kernel);
}

/* An override spares a loaded model the table that snug_emit_map would make. In flash, the table is quicker. */
static snug_status emit_requantize(snug_node *node, snug_unary *unary, snug_requantize_params *params) {
    if (node->compiled || !override_requantize(node, unary, params))
        return snug_emit_map(node, unary, &params->map, sizeof *params);
    params->map.row_elements = unary->input.tensor.count / unary->input.rows;
    snug_begin_unary(node, unary, unary->input.rows);
    return snug_end_step(node, params, sizeof *params, SNUG_IN_PLACE);
}

/* `stored` is the quantized one of the two tensors. */
static snug_status emit_by_channel(snug_node *node, const snug_unary *unary, const snug_model_tensor *stored) {
    snug_vector zero_points = snug_tensor_zero_points(stored);
    snug_channel_params params = {.map = {stored->count / unary->input.rows},
                                  .channels = stored->scales.count,
                                  .channel_elements =
                                      snug_shape_span(&stored->shape, stored->channel_axis + 1, stored->shape.rank),
                                  .zero_point_step = zero_points.count > 1};
    snug_ref scales_ref = snug_model_bytes(node, stored->scales.data, 4 * stored->scales.count);
    snug_ref zeros_ref =
        zero_points.count ? snug_model_bytes(node, zero_points.data, 8 * zero_points.count) : SNUG_ABSENT;
    snug_begin_unary(node, unary, unary->input.rows);
    snug_use(node, scales_ref);
    snug_use(node, zeros_ref);
    return snug_end_step(node, &params, sizeof params, 0);
}

static snug_status prepare_quantize(snug_node *node) {
    snug_unary unary;
    SNUG_TRY(snug_open_unary(node, NULL, &unary));
    const snug_model_tensor *input = &unary.input.tensor, *output = &unary.output.tensor;
    const snug_typed_kernel *kernels = quantize_kernels(input->type);
    if (!kernels) return snug_refuse_type(node, &unary.input);
    SNUG_TRY(snug_kernel_for_type(node, &unary.output, kernels, &unary.kernel));
    SNUG_TRY(snug_require_scale(node, &unary.output));
    if (output->scales.count > 1 && input->type == SNUG_FLOAT32 && output->type != SNUG_INT16) {
        unary.kernel =
            output->type == SNUG_INT8 ? SNUG_KERNEL(snug_quantize_channels_s8) : SNUG_KERNEL(snug_quantize_channels_u8);
        return emit_by_channel(node, &unary, output);
    }
    SNUG_SUPPORT(node, output->scales.count == 1, "the output needs 1 scale, but has %u",
                 (unsigned)output->scales.count);
    if (input->type == SNUG_FLOAT32) {
        snug_quantize_params quantize = {.scale = output->scale, .zero_point = output->zero_point};
        return snug_emit_map(node, &unary, &quantize.map, sizeof quantize);
    }
    SNUG_SUPPORT(node, input->scales.count <= 1, "the input needs 1 scale, but has %u", (unsigned)input->scales.count);
    if (input->type == output->type && snug_same_quantization(input, output))
        return snug_forward(node, &unary.input, &unary.output);
    snug_requantize_params requantize = {.multiplier =
                                             snug_make_multiplier((double)input->scale / (double)output->scale),
                                         .input_zero_point = input->zero_point,
                                         .output_zero_point = output->zero_point};
    return emit_requantize(node, &unary, &requantize);
}

static snug_status emit_starting_values(snug_node *node, snug_unary *unary, snug_quantize_params *params) {
    uint32_t depth = node->builder->depth;
    node->builder->folding = false;
    unary->output.ref = snug_new_variable(node, &unary->output.tensor, depth ? -1 : unary->output.index);
    SNUG_TRY(snug_bind(node, depth, &unary->output, unary->output.ref));
    params->map.row_elements = unary->input.tensor.count;
    snug_begin_unary(node, unary, 1);
    return snug_end_step(node, params, sizeof *params, SNUG_AT_RESET);
}

static snug_status prepare_dequantize(snug_node *node) {
    snug_unary unary;
    SNUG_TRY(snug_open_dequantize(node, &unary));
    const snug_model_tensor *input = &unary.input.tensor;
    bool has_channels = input->scales.count > 1;
    snug_quantize_params dequantize = {.scale = input->scale, .zero_point = input->zero_point};
    if (snug_is_packed_type(input->type)) return snug_emit_expansion(node, &unary.input, &unary.output);
    if (snug_gives_starting_values(&unary)) return emit_starting_values(node, &unary, &dequantize);
    if (unary.input.deferred) unary.input = snug_expand_deferred(node, &unary.input);
    SNUG_TRY(snug_node_status(node));
    if (has_channels) return emit_by_channel(node, &unary, input);
    return snug_emit_map(node, &unary, &dequantize.map,
                         input->type == SNUG_FLOAT16 ? sizeof dequantize.map : sizeof dequantize);
}

static bool is_signed_integer(snug_type type) {
    return type == SNUG_INT8 || type == SNUG_INT16 || type == SNUG_INT32 || type == SNUG_INT64;
}

static bool is_castable(snug_type type) {
    return is_signed_integer(type) || type == SNUG_UINT8 || type == SNUG_UINT16 || type == SNUG_UINT32 ||
           type == SNUG_BOOL || type == SNUG_FLOAT32;
}

static snug_kernel_id cast_kernel(snug_type from, snug_type to) {
    if (from == SNUG_FLOAT16) return SNUG_KERNEL(snug_widen_f16);
    if (from == SNUG_COMPLEX64) return SNUG_KERNEL(snug_real_part_c64);
    if (from == SNUG_FLOAT32) {
        if (to == SNUG_COMPLEX64) return SNUG_KERNEL(snug_cast_f32_to_c64);
        if (to == SNUG_BOOL) return SNUG_KERNEL(snug_cast_f32_to_bool);
        return to == SNUG_INT64 ? SNUG_KERNEL(snug_cast_f32_to_s64) : SNUG_KERNEL(snug_cast_f32_to_integer);
    }
    if (to == SNUG_FLOAT32)
        return from == SNUG_INT64 ? SNUG_KERNEL(snug_cast_s64_to_f32) : SNUG_KERNEL(snug_cast_integer_to_f32);
    return to == SNUG_BOOL ? SNUG_KERNEL(snug_cast_integer_to_bool) : SNUG_KERNEL(snug_cast_integer);
}

static snug_status prepare_cast(snug_node *node) {
    snug_unary unary;
    SNUG_TRY(snug_open_unary(node, NULL, &unary));
    snug_type from = unary.input.tensor.type, to = unary.output.tensor.type;
    if (!is_castable(from) && !((from == SNUG_FLOAT16 || from == SNUG_COMPLEX64) && to == SNUG_FLOAT32))
        return snug_refuse_type(node, &unary.input);
    if (!is_castable(to) && !(from == SNUG_FLOAT32 && to == SNUG_COMPLEX64))
        return snug_refuse_type(node, &unary.output);
    if (from == to) return snug_forward(node, &unary.input, &unary.output);
    unary.kernel = cast_kernel(from, to);
    snug_cast_params cast = {.input_bytes = (uint8_t)snug_type_bytes(from),
                             .output_bytes = (uint8_t)snug_type_bytes(to),
                             .input_signed = is_signed_integer(from),
                             .output_signed = is_signed_integer(to)};
    return snug_emit_map(node, &unary, &cast.map, sizeof cast);
}

const snug_operator snug_op_quantize = {SNUG_TAKES(1, QUANTIZE, prepare_quantize)};
const snug_operator snug_op_dequantize = {SNUG_TAKES(1, DEQUANTIZE, prepare_dequantize),
                                          .rules = SNUG_BRINGS(&snug_rule_dequantized_weights),
                                          .absorbs = SNUG_ABSORBS_ENCODING};
const snug_operator snug_op_cast = {SNUG_TAKES(1, CAST, prepare_cast)};
