#include "kernels/portable/svdf.h"
#include "builder/backend.h"
#include "builder/move.h"
#include "ops/recurrent/recurrent.h"
#include "weights/quantization.h"
#include "weights/weights.h"

#include <snug/operators.h>

/* Positions among the node's inputs. */
enum { SVDF_FEATURE_AT = 1, SVDF_TIME_AT, SVDF_BIAS_AT, SVDF_STATE_AT, SVDF_INPUTS };

enum { SVDF_RANK_SLOT, SVDF_ACTIVATION_SLOT, SVDF_ASYMMETRIC_INPUT_SLOT };

typedef struct svdf_layer {
    snug_arg input, feature, time, state, output;
    snug_svdf_shape shape;
} svdf_layer;

static snug_status resolve_svdf_shape(snug_node *node, svdf_layer *svdf) {
    SNUG_TRY(snug_require_rank(node, &svdf->input, 2));
    SNUG_TRY(snug_require_rank(node, &svdf->time, 2));
    const int32_t *input = svdf->input.tensor.shape.dims, *time = svdf->time.tensor.shape.dims;
    int32_t rank = snug_field_i32(&node->source.options, SVDF_RANK_SLOT, 0);
    SNUG_REQUIRE(node, rank > 0 && time[0] % rank == 0, "%d filters do not divide into rank %d", (int)time[0],
                 (int)rank);
    SNUG_REQUIRE(node, time[1] > 0, "the filters remember no steps");
    svdf->shape = (snug_svdf_shape){(uint32_t)input[0], (uint32_t)input[1], (uint32_t)(time[0] / rank), (uint32_t)rank,
                                    (uint32_t)time[1]};
    return snug_resolve_shape(node, &svdf->output, &(snug_shape){2, {input[0], time[0] / rank}});
}

static SNUG_OWN_FRAME snug_status check_svdf_tensors(snug_node *node, const svdf_layer *svdf) {
    const snug_svdf_shape *shape = &svdf->shape;
    snug_type type = svdf->input.tensor.type;
    if (type != SNUG_FLOAT32 && type != SNUG_INT8) return snug_refuse_type(node, &svdf->input);
    snug_type state_type = type == SNUG_INT8 && svdf->time.tensor.type == SNUG_INT16 ? SNUG_INT16 : type;
    uint32_t filters = shape->units * shape->rank;
    bool hybrid = type == SNUG_FLOAT32 && svdf->feature.tensor.type == SNUG_INT8;
    SNUG_TRY(snug_require_weights(node, SVDF_FEATURE_AT, hybrid ? SNUG_INT8 : type, filters, shape->depth));
    SNUG_TRY(snug_require_weights(node, SVDF_TIME_AT, hybrid ? SNUG_INT8 : state_type, filters, shape->memory));
    if (snug_node_input(node, SVDF_BIAS_AT).present)
        SNUG_TRY(snug_require_matrix(node, SVDF_BIAS_AT, type == SNUG_INT8 ? SNUG_INT32 : type, 1, shape->units));
    SNUG_TRY(snug_require_matrix(node, SVDF_STATE_AT, state_type, shape->batches, filters * shape->memory));
    return snug_require_type(node, &svdf->output, type);
}

static snug_status emit_svdf(snug_node *node, const svdf_layer *svdf, snug_kernel_id kernel, const void *params,
                             uint32_t params_bytes) {
    snug_begin_step(node, kernel, 1);
    snug_write(node, &svdf->output);
    snug_read(node, &svdf->input);
    snug_read_inputs(node, SVDF_FEATURE_AT, SVDF_STATE_AT - SVDF_FEATURE_AT);
    snug_update(node, &svdf->state);
    return snug_end_step(node, params, params_bytes, 0);
}

/* As in TFLM, multipliers are worked out in float, and the fused activation is left to the output's range. */
static snug_status emit_integer_svdf(snug_node *node, const svdf_layer *svdf) {
    const snug_model_tensor *input = &svdf->input.tensor, *state = &svdf->state.tensor, *output = &svdf->output.tensor;
    SNUG_TRY(snug_require_scale(node, &svdf->state));
    SNUG_TRY(snug_require_scale(node, &svdf->output));
    snug_integer_svdf_params params = {
        .shape = svdf->shape,
        .to_state = snug_make_multiplier((double)(input->scale * svdf->feature.tensor.scale / state->scale)),
        .to_output = snug_make_multiplier((double)(state->scale * svdf->time.tensor.scale / output->scale)),
        .state_zero_point = (int16_t)state->zero_point,
        .input_zero_point = (int8_t)input->zero_point,
        .output_zero_point = (int8_t)output->zero_point};
    bool narrow = state->type == SNUG_INT8;
    snug_kernel_id kernel = narrow ? SNUG_KERNEL(snug_svdf_state_s8) : SNUG_KERNEL(snug_svdf_state_s16);
    (narrow ? snug_override_svdf_state_s8 : snug_override_svdf_state_s16)(node, &params, &kernel);
    return emit_svdf(node, svdf, kernel, &params, sizeof params);
}

static SNUG_OWN_FRAME snug_status round_svdf_input(snug_node *node, svdf_layer *svdf) {
    snug_layer layer = {.input = svdf->input, .filter = svdf->feature};
    SNUG_TRY(snug_apply_dynamic_range(node, &layer, svdf->shape.batches,
                                      snug_field_u8(&node->source.options, SVDF_ASYMMETRIC_INPUT_SLOT, 0)));
    svdf->input = layer.input;
    return SNUG_OK;
}

static snug_status emit_real_svdf(snug_node *node, svdf_layer *svdf) {
    snug_real_svdf_params params = {
        .shape = svdf->shape, .feature_scale = svdf->feature.tensor.scale, .time_scale = svdf->time.tensor.scale};
    SNUG_TRY(snug_resolve_squash(node, snug_field_u8(&node->source.options, SVDF_ACTIVATION_SLOT, SNUG_ACTIVATION_NONE),
                                 &params.activation));
    if (svdf->feature.tensor.type == SNUG_INT8) {
        SNUG_TRY(round_svdf_input(node, svdf));
        return emit_svdf(node, svdf, SNUG_KERNEL(snug_svdf_hybrid), &params, sizeof params);
    }
    if (params.activation.kind != SNUG_SQUASH_CLAMP)
        return emit_svdf(node, svdf, SNUG_KERNEL(snug_svdf_squashed_f32), &params, sizeof params);
    return emit_svdf(node, svdf, SNUG_KERNEL(snug_svdf_f32), &params, offsetof(snug_real_svdf_params, activation.kind));
}

static snug_status prepare_svdf(snug_node *node) {
    svdf_layer svdf = {0};
    snug_fetch_input(node, 0, &svdf.input);
    snug_fetch_input(node, SVDF_FEATURE_AT, &svdf.feature);
    snug_fetch_input(node, SVDF_TIME_AT, &svdf.time);
    snug_fetch_input(node, SVDF_STATE_AT, &svdf.state);
    snug_fetch_output(node, 0, &svdf.output);
    SNUG_TRY(resolve_svdf_shape(node, &svdf));
    SNUG_TRY(check_svdf_tensors(node, &svdf));
    if (!svdf.output.tensor.count) return snug_empty_output(node, &svdf.output);
    return svdf.input.tensor.type == SNUG_INT8 ? emit_integer_svdf(node, &svdf) : emit_real_svdf(node, &svdf);
}

const snug_operator snug_op_svdf = {.prepare = prepare_svdf,
                                    .code = SNUG_CODE_SVDF,
                                    .options = SNUG_OPTIONS_SVDF,
                                    .min_inputs = 3,
                                    .max_inputs = SVDF_INPUTS,
                                    .outputs = 1,
                                    .stateful = true};
