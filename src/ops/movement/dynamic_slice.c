#include "ops/movement/dynamic_slice.h"

#include "builder/move.h"
#include "kernels/portable/gather.h"
#include <snug/operators.h>

static snug_status describe_dynamic_slice(snug_node *node, const snug_arg *tensor, const snug_shape *box,
                                          const snug_arg *corner, snug_dynamic_slice_params *params) {
    const snug_shape *shape = &tensor->tensor.shape;
    *params = (snug_dynamic_slice_params){.rank = (uint8_t)shape->rank,
                                          .element_bytes = (uint8_t)snug_element_bytes(tensor),
                                          .index_bytes = (uint8_t)snug_element_bytes(corner),
                                          .is_subscript = node->op->code == SNUG_CODE_STRIDED_SLICE};
    SNUG_TRY(snug_require_indices(node, corner));
    SNUG_REQUIRE(node, params->is_subscript || corner->tensor.count == params->rank,
                 "there are %u start indices, expected %d", (unsigned)corner->tensor.count, params->rank);
    for (int32_t axis = 0; axis < shape->rank; axis++) {
        SNUG_REQUIRE(node, box->dims[axis] <= shape->dims[axis], "%d elements do not fit in axis %d, of extent %d",
                     (int)box->dims[axis], (int)axis, (int)shape->dims[axis]);
        params->axes[axis] = (snug_dynamic_slice_axis){(uint32_t)shape->dims[axis], (uint32_t)box->dims[axis]};
    }
    return SNUG_OK;
}

snug_status snug_emit_dynamic_slice(snug_node *node, const snug_arg *input, const snug_shape *box,
                                    const snug_shape *shape) {
    snug_arg corner = snug_node_input(node, 1), output;
    snug_dynamic_slice_params params;
    SNUG_TRY(describe_dynamic_slice(node, input, box, &corner, &params));
    SNUG_TRY(snug_moved_output(node, 0, input, shape, &output));
    if (!output.tensor.count) return snug_empty_output(node, &output);
    snug_begin_move(node, SNUG_KERNEL(snug_dynamic_slice), input, &output, &params.move, NULL);
    snug_read(node, &corner);
    return snug_end_step(node, &params, SNUG_BYTES_UP_TO(params, axes, params.rank), 0);
}

static snug_status prepare_dynamic_update_slice(snug_node *node) {
    snug_arg input = snug_node_input(node, 0), update = snug_node_input(node, 1), corner = snug_node_input(node, 2),
             output;
    snug_dynamic_slice_params params;
    SNUG_TRY(snug_require_type(node, &update, input.tensor.type));
    SNUG_TRY(snug_require_rank(node, &update, input.tensor.shape.rank));
    SNUG_TRY(describe_dynamic_slice(node, &input, &update.tensor.shape, &corner, &params));
    SNUG_TRY(snug_moved_output(node, 0, &input, &input.tensor.shape, &output));
    if (!update.tensor.count) return snug_forward(node, &input, &output);
    if (update.tensor.count == input.tensor.count) return snug_forward(node, &update, &output);

    output.rows = input.rows;
    snug_begin_move(node, SNUG_KERNEL(snug_dynamic_update_slice), &update, &output, &params.move, NULL);
    snug_read(node, &corner);
    snug_read_rows(node, &input);
    return snug_end_step(node, &params, SNUG_BYTES_UP_TO(params, axes, params.rank), SNUG_IN_PLACE);
}

const snug_operator snug_op_dynamic_update_slice = {.prepare = prepare_dynamic_update_slice,
                                                    .code = SNUG_CODE_DYNAMIC_UPDATE_SLICE,
                                                    .min_inputs = 3,
                                                    .max_inputs = 3,
                                                    .outputs = 1,
                                                    .convert = snug_convert_inputs};
