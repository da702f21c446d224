#include "rewrite/free_axes.h"

#include "ops/options.h"
#include "rewrite/reshapes.h"

static int32_t free_broadcast_axis(const snug_shape *input, const snug_shape *output, int32_t axis) {
    int32_t own = axis + input->rank - output->rank;
    if (own < 0 || input->dims[own] == 1) return SNUG_NEEDS_ALL;
    return own;
}

static int32_t free_reshaped_axis(const snug_shape *input, const snug_shape *output, int32_t axis) {
    int32_t own = snug_matching_axis(output, axis, input);
    return own < 0 ? SNUG_NOT_FREE : own;
}

/* The output has the input's axes in order, less those that are reduced. */
static int32_t free_kept_axis(const snug_node *reducer, const snug_shape *input, const snug_shape *output,
                              int32_t axis) {
    snug_model_tensor list;
    int32_t reduced[SNUG_MAX_RANK];
    if (!snug_peek_constant(reducer, snug_int_at(reducer->source.inputs, 1), &list) || list.count > SNUG_MAX_RANK ||
        !snug_peek_ints(reducer, 1, list.count, reduced))
        return SNUG_NOT_FREE;
    snug_shape kept = *input;
    for (uint32_t i = 0; i < list.count; i++) {
        if (reduced[i] < -input->rank || reduced[i] >= input->rank) return SNUG_NOT_FREE;
        kept.dims[reduced[i] < 0 ? reduced[i] + input->rank : reduced[i]] = 1;
    }
    return free_reshaped_axis(&kept, output, axis);
}

static int32_t free_first_axis(const snug_node *node, const snug_shape *input, const snug_shape *output, int32_t axis) {
    int32_t order[SNUG_MAX_RANK], own;
    switch (node->source.code) {
    case SNUG_CODE_RESHAPE:
        return snug_keeps_quantization(node) ? free_reshaped_axis(input, output, axis) : SNUG_NOT_FREE;
    case SNUG_CODE_TRANSPOSE:
        return input->rank == output->rank && snug_keeps_quantization(node) &&
                       snug_peek_permutation(node, input->rank, order)
                   ? order[axis]
                   : SNUG_NOT_FREE;
    case SNUG_CODE_MEAN:
    case SNUG_CODE_SUM: return free_kept_axis(node, input, output, axis);
    case SNUG_CODE_FULLY_CONNECTED:
    case SNUG_CODE_SOFTMAX:
    case SNUG_CODE_LOG_SOFTMAX:
        own = free_reshaped_axis(input, output, axis);
        return axis + 1 < output->rank && own + 1 < input->rank ? own : SNUG_NOT_FREE;
    case SNUG_CODE_BATCH_MATMUL:
        return axis + 2 == output->rank && input->rank >= 2 &&
                       !snug_field_u8(&node->source.options, MATMUL_TRANSPOSES_LEFT, 0)
                   ? input->rank - 2
                   : SNUG_NOT_FREE;
    default: return SNUG_NOT_FREE;
    }
}

int32_t snug_free_input_axis(const snug_node *node, uint32_t position, int32_t axis) {
    bool elementwise = snug_works_on_each_element(node->source.code);
    int32_t tensor = snug_int_at(node->source.inputs, position);
    if (position && !elementwise) return tensor == snug_int_at(node->source.inputs, 0) ? SNUG_NOT_FREE : SNUG_NEEDS_ALL;
    if (tensor < 0 || !snug_needs_no_conversion(node)) return SNUG_NOT_FREE;
    snug_model_tensor input, output;
    snug_peek_declared(node, tensor, &input);
    snug_peek_declared(node, snug_int_at(node->source.outputs, 0), &output);
    /* A scalar looks like an open shape, but a constant's is what it says. */
    if (!input.data && snug_shape_is_open(&input)) return SNUG_NOT_FREE;
    int32_t own = elementwise ? free_broadcast_axis(&input.shape, &output.shape, axis)
                              : free_first_axis(node, &input.shape, &output.shape, axis);
    return own < 0 || input.shape.dims[own] == output.shape.dims[axis] ? own : SNUG_NOT_FREE;
}
