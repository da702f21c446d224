/* ADD_N and CUMSUM. */
#include "kernels/portable/add_n_cumsum.h"

#include "builder/move.h"
#include "ops/elementwise/elementwise.h"

enum { CUMSUM_EXCLUSIVE_SLOT, CUMSUM_REVERSE_SLOT };

/* Stores how much of `*scale` the kernel needs: all of it for int8, and otherwise none. */
static snug_status resolve_sum_scale(snug_node *node, const snug_unary *unary, snug_sum_scale *scale, uint32_t *bytes) {
    const snug_model_tensor *input = &unary->input.tensor, *output = &unary->output.tensor;
    *bytes = input->type == SNUG_INT8 ? sizeof *scale : 0;
    if (input->type != SNUG_INT8) return SNUG_OK;
    SNUG_TRY(snug_require_unary_scales(node, unary));
    scale->multiplier = snug_make_multiplier((double)input->scale / (double)output->scale / (1 << SNUG_SUM_HEADROOM));
    scale->multiplier.shift = snug_min(scale->multiplier.shift, 0); /* every total but 0 saturates either way */
    scale->input_zero_point = (int16_t)input->zero_point;
    scale->output_zero_point = (int16_t)output->zero_point;
    return SNUG_OK;
}

static snug_status check_addend(snug_node *node, uint32_t position, const snug_model_tensor *first) {
    snug_arg addend = snug_node_input(node, position);
    SNUG_REQUIRE(node, addend.present, "input %u is omitted", (unsigned)position);
    SNUG_TRY(snug_require_type(node, &addend, first->type));
    SNUG_REQUIRE(node, snug_same_shape(&addend.tensor.shape, &first->shape), "input %u needs the shape of input 0",
                 (unsigned)position);
    SNUG_SUPPORT(node, first->type != SNUG_INT8 || snug_same_quantization(&addend.tensor, first),
                 "input %u needs the scale and zero point of input 0", (unsigned)position);
    return SNUG_OK;
}

static snug_status prepare_add_n(snug_node *node) {
    static const snug_typed_kernel kernels[] = {SNUG_TYPED(FLOAT32, snug_add_n_f32), SNUG_TYPED(INT32, snug_add_n_s32),
                                                SNUG_TYPED(INT8, snug_add_n_s8), SNUG_NO_MORE_TYPES};
    snug_unary first;
    SNUG_TRY(snug_open_same_type(node, kernels, &first));
    snug_add_n_params add = {.row_elements = first.input.tensor.count / first.input.rows,
                             .input_count = snug_input_total(node)};
    for (uint32_t k = 1; k < add.input_count; k++) SNUG_TRY(check_addend(node, k, &first.input.tensor));
    uint32_t scale_bytes;
    SNUG_TRY(resolve_sum_scale(node, &first, &add.scale, &scale_bytes));
    snug_begin_unary(node, &first, first.input.rows);
    for (uint32_t k = 1; k < add.input_count; k++) {
        snug_arg addend = snug_node_input(node, k);
        snug_read_rows(node, &addend);
    }
    return snug_end_step(node, &add, (uint32_t)offsetof(snug_add_n_params, scale) + scale_bytes, SNUG_IN_PLACE);
}

static snug_status emit_runtime_cumsum(snug_node *node, snug_unary *unary, const snug_cumsum_params *running) {
    static const snug_typed_kernel kernels[] = {SNUG_TYPED(FLOAT32, snug_cumsum_runtime_axis_f32),
                                                SNUG_TYPED(INT32, snug_cumsum_runtime_axis_s32),
                                                SNUG_TYPED(INT64, snug_cumsum_runtime_axis_s64),
                                                SNUG_TYPED(INT8, snug_cumsum_runtime_axis_s8), SNUG_NO_MORE_TYPES};
    snug_arg axis = snug_node_input(node, 1);
    snug_runtime_cumsum_params params = {.running = *running};
    SNUG_TRY(snug_require_scalar(node, &axis, axis.tensor.type));
    if (!unary->output.tensor.count) return snug_empty_output(node, &unary->output);
    SNUG_TRY(snug_describe_listed_axes(node, &unary->input, &params.input));
    SNUG_TRY(snug_kernel_for_type(node, &unary->input, kernels, &unary->kernel));
    snug_begin_unary(node, unary, 1);
    snug_read(node, &axis);
    return snug_end_step(node, &params, sizeof params, SNUG_IN_PLACE);
}

static snug_status prepare_cumsum(snug_node *node) {
    static const snug_typed_kernel kernels[] = {SNUG_TYPED(FLOAT32, snug_cumsum_f32),
                                                SNUG_TYPED(INT32, snug_cumsum_s32), SNUG_TYPED(INT64, snug_cumsum_s64),
                                                SNUG_TYPED(INT8, snug_cumsum_s8), SNUG_NO_MORE_TYPES};
    snug_unary unary;
    SNUG_TRY(snug_open_same_type(node, kernels, &unary));
    snug_cumsum_params running = {.exclusive = snug_field_u8(&node->source.options, CUMSUM_EXCLUSIVE_SLOT, 0),
                                  .reverse = snug_field_u8(&node->source.options, CUMSUM_REVERSE_SLOT, 0)};
    uint32_t scale_bytes;
    SNUG_TRY(resolve_sum_scale(node, &unary, &running.scale, &scale_bytes));
    if (snug_is_computed(node, 1)) return emit_runtime_cumsum(node, &unary, &running);
    snug_shape *shape = &unary.input.tensor.shape;
    int32_t axis;
    SNUG_TRY(snug_read_axis(node, 1, shape->rank, &axis));
    running.stride = snug_shape_span(shape, axis + 1, shape->rank);
    shape->dims[axis] *= (int32_t)running.stride;
    shape->rank = axis + 1;
    return snug_emit_vectors(node, &unary, &running.vectors,
                             (uint32_t)offsetof(snug_cumsum_params, scale) + scale_bytes);
}

const snug_operator snug_op_add_n = {
    .prepare = prepare_add_n, .code = SNUG_CODE_ADD_N, .min_inputs = 1, .max_inputs = SNUG_ANY_NUMBER, .outputs = 1};
const snug_operator snug_op_cumsum = {SNUG_TAKES(2, CUMSUM, prepare_cumsum), .options = SNUG_OPTIONS_CUMSUM};
