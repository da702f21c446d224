/* Operators that reorder or repeat all of their input's elements. */
#include "builder/move.h"
#include "builder/rules.h"

#include <snug/operators.h>

enum { BLOCK_SIZE_SLOT }; /* of DEPTH_TO_SPACE and SPACE_TO_DEPTH */

static snug_status prepare_transpose(snug_node *node) {
    snug_arg input = snug_node_input(node, 0);
    snug_shape shape = {.rank = input.tensor.shape.rank};
    int32_t order[SNUG_MAX_RANK];
    SNUG_TRY(snug_read_ints(node, 1, shape.rank, order));
    snug_walk walk = {.rank = shape.rank};
    uint32_t seen = 0;
    for (int32_t axis = 0; axis < shape.rank; axis++) {
        SNUG_TRY(snug_resolve_axis(node, shape.rank, &order[axis]));
        SNUG_REQUIRE(node, !(seen >> order[axis] & 1), "the permutation has axis %d twice", (int)order[axis]);
        seen |= 1u << order[axis];
        shape.dims[axis] = input.tensor.shape.dims[order[axis]];
        walk.axes[axis] = (snug_strided_axis){
            (uint32_t)shape.dims[axis], (int32_t)snug_shape_span(&input.tensor.shape, order[axis] + 1, shape.rank)};
    }
    return snug_emit_walk(node, &input, &walk, 0, &shape);
}

static snug_status emit_runtime_reverse(snug_node *node, const snug_arg *input, const snug_arg *chosen) {
    snug_arg output;
    snug_runtime_move_params params;
    SNUG_TRY(snug_moved_output(node, 0, input, &input->tensor.shape, &output));
    if (!output.tensor.count) return snug_empty_output(node, &output);
    SNUG_TRY(snug_describe_listed_axes(node, input, &params.input));
    snug_begin_move(node, SNUG_KERNEL(snug_reverse_runtime_axes), input, &output, &params.move, NULL);
    snug_read(node, chosen);
    return snug_end_step(node, &params, SNUG_BYTES_UP_TO(params, input.extents, params.input.rank), 0);
}

static snug_status prepare_reverse(snug_node *node) {
    snug_arg input = snug_node_input(node, 0), chosen = snug_node_input(node, 1);
    if (!chosen.tensor.data) return emit_runtime_reverse(node, &input, &chosen);
    const snug_shape *shape = &input.tensor.shape;
    int32_t axes[SNUG_MAX_RANK];
    SNUG_TRY(snug_constant_ints(node, &chosen, axes, SNUG_MAX_RANK));
    snug_walk walk = snug_plain_walk(shape);
    for (uint32_t i = 0; i < chosen.tensor.count; i++) {
        SNUG_TRY(snug_resolve_axis(node, shape->rank, &axes[i]));
        SNUG_REQUIRE(node, walk.axes[axes[i]].stride >= 0, "axis %d is reversed twice", (int)axes[i]);
        snug_narrow_walk(&walk, axes[i], shape->dims[axes[i]] - 1, shape->dims[axes[i]], -1);
    }
    return snug_emit_walk(node, &input, &walk, 0, shape);
}

static snug_status prepare_tile(snug_node *node) {
    snug_arg input = snug_node_input(node, 0);
    snug_shape shape;
    SNUG_TRY(snug_read_shape(node, 1, &shape));
    SNUG_TRY(snug_require_rank(node, &input, shape.rank));
    snug_walk plain = snug_plain_walk(&input.tensor.shape), walk = {0};
    for (int32_t axis = 0; axis < shape.rank; axis++) {
        walk.axes[walk.rank++] = (snug_strided_axis){(uint32_t)shape.dims[axis], 0};
        walk.axes[walk.rank++] = plain.axes[axis];
        shape.dims[axis] = snug_extent((int64_t)shape.dims[axis] * input.tensor.shape.dims[axis]);
    }
    return snug_emit_walk(node, &input, &walk, 0, &shape);
}

static snug_status prepare_broadcast_to(snug_node *node) {
    snug_arg input = snug_node_input(node, 0);
    snug_shape shape;
    SNUG_TRY(snug_read_shape(node, 1, &shape));
    snug_walk plain = snug_plain_walk(&input.tensor.shape), walk = {.rank = shape.rank};
    int32_t added = shape.rank - plain.rank;
    SNUG_REQUIRE(node, added >= 0, "rank %d does not broadcast to rank %d", (int)plain.rank, (int)shape.rank);
    for (int32_t axis = 0; axis < shape.rank; axis++) {
        walk.axes[axis] = (snug_strided_axis){(uint32_t)shape.dims[axis], 0};
        if (axis < added || plain.axes[axis - added].extent == 1) continue;
        walk.axes[axis] = plain.axes[axis - added];
        SNUG_REQUIRE(node, walk.axes[axis].extent == (uint32_t)shape.dims[axis], "extent %u does not broadcast to %d",
                     (unsigned)walk.axes[axis].extent, (int)shape.dims[axis]);
    }
    return snug_emit_walk(node, &input, &walk, 0, &shape);
}

/* Either way, the input is [lines, a, b, run] and the output [lines, b, a, run]. */
static snug_status prepare_depth_space(snug_node *node) {
    snug_arg input = snug_node_input(node, 0);
    SNUG_TRY(snug_require_rank(node, &input, 4));
    int32_t block = snug_field_i32(&node->source.options, BLOCK_SIZE_SLOT, 0);
    SNUG_REQUIRE(node, block > 0, "the block size is %d, expected at least 1", (int)block);
    const int32_t *dims = input.tensor.shape.dims;
    int32_t batches = dims[0], height = dims[1], width = dims[2], depth = dims[3];
    snug_shape shape, split;
    if (node->op->code == SNUG_CODE_DEPTH_TO_SPACE) {
        SNUG_REQUIRE(node, depth % block == 0 && depth / block % block == 0,
                     "%d channels do not divide into blocks of %d by %d", (int)depth, (int)block, (int)block);
        shape = (snug_shape){4,
                             {batches, snug_extent((int64_t)height * block), snug_extent((int64_t)width * block),
                              depth / block / block}};
        split = (snug_shape){4, {batches * height, width, block, depth / block}};
    } else {
        SNUG_REQUIRE(node, height % block == 0 && width % block == 0, "%d by %d pixels do not divide into blocks of %d",
                     (int)height, (int)width, (int)block);
        int32_t run = snug_extent((int64_t)depth * block);
        shape = (snug_shape){4, {batches, height / block, width / block, snug_extent((int64_t)run * block)}};
        split = (snug_shape){4, {batches * (height / block), block, width / block, run}};
    }
    snug_walk walk = snug_plain_walk(&split);
    snug_strided_axis swapped = walk.axes[1];
    walk.axes[1] = walk.axes[2];
    walk.axes[2] = swapped;
    return snug_emit_walk(node, &input, &walk, 0, &shape);
}

static snug_status prepare_fill(snug_node *node) {
    snug_arg value = snug_node_input(node, 1), output;
    snug_shape shape;
    SNUG_TRY(snug_read_shape(node, 0, &shape));
    SNUG_TRY(snug_require_scalar(node, &value, value.tensor.type));
    SNUG_TRY(snug_moved_output(node, 0, &value, &shape, &output));
    return snug_emit_fill(node, &output, &value);
}

/* As in TFLM, a quantized output holds stored zeros, whatever its zero point. */
static snug_status prepare_zeros_like(snug_node *node) {
    snug_arg input = snug_node_input(node, 0), output;
    SNUG_TRY(snug_moved_output(node, 0, &input, &input.tensor.shape, &output));
    return snug_emit_fill(node, &output, &(snug_arg){0});
}

const snug_operator snug_op_transpose = {
    .prepare = prepare_transpose,
    .rules = SNUG_BRINGS(&snug_rule_layout, &snug_rule_planar_input, &snug_rule_transposed_reduction),
    .code = SNUG_CODE_TRANSPOSE,
    .min_inputs = 2,
    .max_inputs = 2,
    .outputs = 1,
    .convert = snug_convert_outputs};
const snug_operator snug_op_reverse_v2 = {.prepare = prepare_reverse,
                                          .code = SNUG_CODE_REVERSE_V2,
                                          .min_inputs = 2,
                                          .max_inputs = 2,
                                          .outputs = 1,
                                          .convert = snug_convert_outputs};
const snug_operator snug_op_tile = {.prepare = prepare_tile,
                                    .code = SNUG_CODE_TILE,
                                    .min_inputs = 2,
                                    .max_inputs = 2,
                                    .outputs = 1,
                                    .convert = snug_convert_inputs};
const snug_operator snug_op_broadcast_to = {.prepare = prepare_broadcast_to,
                                            .code = SNUG_CODE_BROADCAST_TO,
                                            .min_inputs = 2,
                                            .max_inputs = 2,
                                            .outputs = 1,
                                            .convert = snug_convert_inputs};
const snug_operator snug_op_depth_to_space = {.prepare = prepare_depth_space,
                                              .code = SNUG_CODE_DEPTH_TO_SPACE,
                                              .options = SNUG_OPTIONS_DEPTH_TO_SPACE,
                                              .min_inputs = 1,
                                              .max_inputs = 1,
                                              .outputs = 1,
                                              .convert = snug_convert_outputs};
const snug_operator snug_op_space_to_depth = {.prepare = prepare_depth_space,
                                              .code = SNUG_CODE_SPACE_TO_DEPTH,
                                              .options = SNUG_OPTIONS_SPACE_TO_DEPTH,
                                              .min_inputs = 1,
                                              .max_inputs = 1,
                                              .outputs = 1,
                                              .convert = snug_convert_outputs};
const snug_operator snug_op_fill = {.prepare = prepare_fill,
                                    .code = SNUG_CODE_FILL,
                                    .min_inputs = 2,
                                    .max_inputs = 2,
                                    .outputs = 1,
                                    .convert = snug_convert_inputs};
const snug_operator snug_op_zeros_like = {.prepare = prepare_zeros_like,
                                          .code = SNUG_CODE_ZEROS_LIKE,
                                          .min_inputs = 1,
                                          .max_inputs = 1,
                                          .outputs = 1,
                                          .shape_only = true};
