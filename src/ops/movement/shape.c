/* Operators that rename a tensor's bytes or compute with shapes. */
#include "builder/arguments.h"
#include "builder/step.h"
#include "kernels/portable/broadcast_shapes.h"
#include "weights/quantization.h"

#include <snug/operators.h>
#include <string.h>

enum { RESHAPE_SHAPE_SLOT };
enum { SQUEEZE_AXES_SLOT };

static snug_status forward_with_shape(snug_node *node, const snug_arg *input, const snug_shape *shape) {
    snug_arg output = snug_node_output(node, 0);
    SNUG_TRY(snug_require_type(node, &output, input->tensor.type));
    SNUG_TRY(snug_resolve_shape(node, &output, shape));
    return snug_forward(node, input, &output);
}

/* The shape that a RESHAPE asks for, in its second input or else in its options. */
static snug_status read_requested_shape(snug_node *node, snug_shape *shape) {
    snug_arg request = snug_node_input(node, 1);
    if (request.present && request.tensor.shape.rank == 1) {
        shape->rank = (int32_t)request.tensor.count;
        return snug_constant_ints(node, &request, shape->dims, SNUG_MAX_RANK);
    }
    snug_vector dims = snug_field_vector(&node->source.options, RESHAPE_SHAPE_SLOT, sizeof(int32_t));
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

/* Early converters wrote a scalar's shape as [0]. */
static snug_status forward_as_early_scalar(snug_node *node, const snug_arg *input) {
    snug_arg output = snug_node_output(node, 0);
    output.tensor.table = (snug_table){0}; /* which leaves its shape open */
    SNUG_TRY(snug_require_type(node, &output, input->tensor.type));
    SNUG_TRY(snug_resolve_shape(node, &output, &(snug_shape){0}));
    return snug_forward(node, input, &output);
}

/* As in TFLM, a declared shape that fits wins over the request, which then need not be constant. */
static snug_status prepare_reshape(snug_node *node) {
    snug_arg input = snug_node_input(node, 0);
    snug_shape shape = snug_node_output(node, 0).tensor.shape;
    if (snug_input_total(node) == 1 && input.tensor.count == 1 && shape.rank == 1 && shape.dims[0] == 0)
        return forward_as_early_scalar(node, &input);
    bool fits = snug_shape_count(&shape) == input.tensor.count;
    if (!fits || (shape.rank == 0 && snug_node_input(node, 1).tensor.data)) {
        SNUG_TRY(read_requested_shape(node, &shape));
        infer_free_extent(&shape, input.tensor.count);
    }
    SNUG_REQUIRE(node, snug_shape_count(&shape) == input.tensor.count, "the new shape has %u elements, expected %u",
                 (unsigned)snug_shape_count(&shape), (unsigned)input.tensor.count);
    return forward_with_shape(node, &input, &shape);
}

/* Takes a declared shape that fits, with no change of quantization. */
static snug_status prepare_common_reshape(snug_node *node) {
    snug_arg input, output;
    snug_fetch_input(node, 0, &input);
    snug_fetch_output(node, 0, &output);
    if (!output.tensor.shape.rank || output.tensor.count != input.tensor.count ||
        snug_quantizations_differ(&input.tensor, &output.tensor))
        return snug_refuse_form(node);
    SNUG_TRY(snug_require_type(node, &output, input.tensor.type));
    return snug_forward(node, &input, &output);
}

static snug_status prepare_squeeze(snug_node *node) {
    snug_arg input = snug_node_input(node, 0);
    const snug_shape *from = &input.tensor.shape;
    snug_vector axes = snug_field_vector(&node->source.options, SQUEEZE_AXES_SLOT, sizeof(int32_t));
    SNUG_REQUIRE(node, axes.count <= 2 * SNUG_MAX_RANK, "it lists %u axes; expected at most %d", (unsigned)axes.count,
                 2 * SNUG_MAX_RANK);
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

/* Resolves output 0 as an int32 or int64 vector of `rank` extents. */
static snug_status resolve_extents_output(snug_node *node, uint32_t rank, snug_arg *output) {
    snug_fetch_output(node, 0, output);
    if (output->tensor.type != SNUG_INT32 && output->tensor.type != SNUG_INT64) return snug_refuse_type(node, output);
    return snug_resolve_shape(node, output, &(snug_shape){1, {(int32_t)rank}});
}

static snug_status prepare_shape(snug_node *node) {
    snug_shape shape = snug_node_input(node, 0).tensor.shape;
    snug_arg output;
    SNUG_TRY(resolve_extents_output(node, (uint32_t)shape.rank, &output));
    uint8_t *bytes = snug_constant_output(node, &output);
    size_t extent_bytes = snug_type_bytes(output.tensor.type);
    for (int32_t axis = 0; bytes && axis < shape.rank; axis++, bytes += extent_bytes)
        memcpy(bytes, &(int64_t){shape.dims[axis]}, extent_bytes); /* the low bytes come first */
    return snug_node_status(node);
}

static snug_status prepare_broadcast_args(snug_node *node) {
    snug_arg a = snug_node_input(node, 0), b = snug_node_input(node, 1), output;
    const snug_arg *longer = a.tensor.count >= b.tensor.count ? &a : &b, *shorter = longer == &a ? &b : &a;
    SNUG_TRY(resolve_extents_output(node, longer->tensor.count, &output));
    SNUG_TRY(snug_require_type(node, &a, output.tensor.type));
    SNUG_TRY(snug_require_type(node, &b, output.tensor.type));
    if (!shorter->tensor.count) return snug_forward(node, longer, &output);
    snug_broadcast_shapes_params params = {longer->tensor.count, shorter->tensor.count, snug_type_bytes(a.tensor.type)};
    snug_begin_step(node, SNUG_KERNEL(snug_broadcast_shapes), 1);
    snug_write(node, &output);
    snug_read(node, longer);
    snug_read(node, shorter);
    return snug_end_step(node, &params, sizeof params, 0);
}

const snug_operator snug_op_reshape = {.prepare = prepare_reshape,
                                       .code = SNUG_CODE_RESHAPE,
                                       .options = SNUG_OPTIONS_RESHAPE,
                                       .min_inputs = 1,
                                       .max_inputs = 2,
                                       .outputs = 1,
                                       .convert = snug_convert_outputs};
const snug_operator snug_op_reshape_common = {.prepare = prepare_common_reshape,
                                              .code = SNUG_CODE_RESHAPE,
                                              .options = SNUG_OPTIONS_RESHAPE,
                                              .min_inputs = 1,
                                              .max_inputs = 2,
                                              .outputs = 1,
                                              .is_narrow = true};
const snug_operator snug_op_squeeze = {.prepare = prepare_squeeze,
                                       .code = SNUG_CODE_SQUEEZE,
                                       .options = SNUG_OPTIONS_SQUEEZE,
                                       .min_inputs = 1,
                                       .max_inputs = 1,
                                       .outputs = 1,
                                       .convert = snug_convert_outputs};
const snug_operator snug_op_expand_dims = {.prepare = prepare_expand_dims,
                                           .code = SNUG_CODE_EXPAND_DIMS,
                                           .min_inputs = 2,
                                           .max_inputs = 2,
                                           .outputs = 1,
                                           .convert = snug_convert_outputs};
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
