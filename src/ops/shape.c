/* Operators that rename a tensor's bytes or compute with shapes. None of them needs a step. */
#include "ops/arguments.h"

#include <snug/operators.h>
#include <string.h>

static snug_status forward_with_shape(snug_node *node, const snug_arg *input, const snug_shape *shape) {
    snug_arg output = snug_node_output(node, 0);
    SNUG_TRY(snug_require_type(node, &output, input->tensor.type));
    SNUG_TRY(snug_settle_shape(node, &output, shape));
    return snug_forward(node, input, &output);
}

/* The shape that a RESHAPE asks for, in its second input or else in its options. */
static snug_status read_requested_shape(snug_node *node, snug_shape *shape) {
    snug_arg request = snug_node_input(node, 1);
    if (request.present && request.tensor.shape.rank == 1) {
        shape->rank = (int32_t)request.tensor.count;
        return snug_constant_ints(node, &request, shape->dims, SNUG_MAX_RANK);
    }
    snug_vector dims = snug_field_vector(&node->source.options, 0, sizeof(int32_t));
    SNUG_SUPPORT(node, dims.count <= SNUG_MAX_RANK, "rank %u is above %d", (unsigned)dims.count, SNUG_MAX_RANK);
    shape->rank = (int32_t)dims.count;
    for (uint32_t axis = 0; axis < dims.count; axis++) shape->dims[axis] = snug_int_at(dims, axis);
    return SNUG_OK;
}

/* Replaces the first -1 with the extent that gives the shape `count` elements. */
static void infer_free_extent(snug_shape *shape, uint32_t count) {
    for (int32_t axis = 0; axis < shape->rank; axis++) {
        if (shape->dims[axis] != -1) continue;
        shape->dims[axis] = 1;
        uint32_t others = snug_shape_count(shape);
        if (others) shape->dims[axis] = (int32_t)(count / others);
        return;
    }
}

/* As in TFLM, a declared shape that fits wins over the request, which then need not be constant. */
static snug_status prepare_reshape(snug_node *node) {
    snug_arg input = snug_node_input(node, 0);
    snug_shape shape = snug_node_output(node, 0).tensor.shape;
    bool fits = snug_shape_count(&shape) == input.tensor.count;
    if (!fits || (shape.rank == 0 && snug_node_input(node, 1).tensor.data)) {
        SNUG_TRY(read_requested_shape(node, &shape));
        infer_free_extent(&shape, input.tensor.count);
    }
    SNUG_REQUIRE(node, snug_shape_count(&shape) == input.tensor.count, "the new shape has %u elements, expected %u",
                 (unsigned)snug_shape_count(&shape), (unsigned)input.tensor.count);
    return forward_with_shape(node, &input, &shape);
}

static snug_status prepare_squeeze(snug_node *node) {
    snug_arg input = snug_node_input(node, 0);
    const snug_shape *from = &input.tensor.shape;
    snug_vector axes = snug_field_vector(&node->source.options, 0, sizeof(int32_t));
    uint32_t chosen = axes.count ? 0 : UINT32_MAX;
    for (uint32_t i = 0; i < axes.count; i++) {
        int32_t axis = snug_int_at(axes, i);
        SNUG_TRY(snug_resolve_axis(node, from->rank, &axis));
        SNUG_REQUIRE(node, from->dims[axis] == 1, "axis %d has extent %d, expected 1", (int)axis,
                     (int)from->dims[axis]);
        chosen |= 1u << axis;
    }
    snug_shape shape = {0};
    for (int32_t axis = 0; axis < from->rank; axis++)
        if (from->dims[axis] != 1 || !(chosen >> axis & 1)) shape.dims[shape.rank++] = from->dims[axis];
    return forward_with_shape(node, &input, &shape);
}

static snug_status prepare_expand_dims(snug_node *node) {
    snug_arg input = snug_node_input(node, 0);
    snug_shape shape = input.tensor.shape;
    int32_t axis;
    SNUG_TRY(snug_read_axis(node, 1, shape.rank + 1, &axis));
    SNUG_TRY(snug_insert_axis(node, &shape, axis, 1));
    return forward_with_shape(node, &input, &shape);
}

/* Makes output 0 an int32 or int64 vector of a shape's extents. */
static snug_status output_extents(snug_node *node, const snug_shape *shape) {
    snug_arg output = snug_node_output(node, 0);
    if (output.tensor.type != SNUG_INT32 && output.tensor.type != SNUG_INT64) return snug_refuse_type(node, &output);
    SNUG_TRY(snug_settle_shape(node, &output, &(snug_shape){1, {shape->rank}}));
    uint8_t *bytes = snug_constant_output(node, &output);
    for (int32_t axis = 0; bytes && axis < shape->rank; axis++) {
        int64_t wide = shape->dims[axis];
        if (output.tensor.type == SNUG_INT64)
            memcpy(bytes + (size_t)axis * sizeof wide, &wide, sizeof wide);
        else
            memcpy(bytes + (size_t)axis * sizeof(int32_t), &shape->dims[axis], sizeof(int32_t));
    }
    return snug_node_status(node);
}

static snug_status prepare_shape(snug_node *node) {
    snug_arg input = snug_node_input(node, 0);
    return output_extents(node, &input.tensor.shape);
}

static snug_status prepare_broadcast_args(snug_node *node) {
    snug_shape a, b;
    SNUG_TRY(snug_read_shape(node, 0, &a));
    SNUG_TRY(snug_read_shape(node, 1, &b));
    snug_shape *longer = a.rank >= b.rank ? &a : &b, *shorter = a.rank >= b.rank ? &b : &a;
    for (int32_t back = 1; back <= shorter->rank; back++) {
        int32_t *extent = &longer->dims[longer->rank - back], other = shorter->dims[shorter->rank - back];
        if (*extent == 1) *extent = other;
        SNUG_REQUIRE(node, other == 1 || other == *extent, "extents %d and %d do not broadcast", (int)*extent,
                     (int)other);
    }
    return output_extents(node, longer);
}

const snug_operator snug_op_reshape = {.prepare = prepare_reshape,
                                       .code = SNUG_CODE_RESHAPE,
                                       .options = SNUG_OPTIONS_RESHAPE,
                                       .min_inputs = 1,
                                       .max_inputs = 2,
                                       .outputs = 1};
const snug_operator snug_op_squeeze = {.prepare = prepare_squeeze,
                                       .code = SNUG_CODE_SQUEEZE,
                                       .options = SNUG_OPTIONS_SQUEEZE,
                                       .min_inputs = 1,
                                       .max_inputs = 1,
                                       .outputs = 1};
const snug_operator snug_op_expand_dims = {
    .prepare = prepare_expand_dims, .code = SNUG_CODE_EXPAND_DIMS, .min_inputs = 2, .max_inputs = 2, .outputs = 1};
const snug_operator snug_op_shape = {.prepare = prepare_shape,
                                     .code = SNUG_CODE_SHAPE,
                                     .min_inputs = 1,
                                     .max_inputs = 1,
                                     .outputs = 1,
                                     .shape_only = true};
const snug_operator snug_op_broadcast_args = {.prepare = prepare_broadcast_args,
                                              .code = SNUG_CODE_BROADCAST_ARGS,
                                              .min_inputs = 2,
                                              .max_inputs = 2,
                                              .outputs = 1};
