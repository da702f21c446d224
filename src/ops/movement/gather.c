/* Operators that pick elements by a tensor of indices. */
#include "kernels/portable/gather.h"
#include "builder/move.h"
#include "ops/options.h"
#include "weights/encoded.h"
#include "weights/quantization.h"

#include <snug/operators.h>

enum { ONE_HOT_AXIS_SLOT };

/* Appends axes [first, end) of another shape. */
static snug_status append_axes(snug_node *node, snug_shape *shape, const snug_shape *from, int32_t first, int32_t end) {
    for (int32_t axis = first; axis < end; axis++)
        SNUG_TRY(snug_insert_axis(node, shape, shape->rank, from->dims[axis]));
    return SNUG_OK;
}

static snug_status gathered_shape(snug_node *node, const snug_arg *input, const snug_arg *indices, int32_t axis,
                                  int32_t batch_axes, snug_shape *shape) {
    const snug_shape *from = &input->tensor.shape, *picks = &indices->tensor.shape;
    SNUG_TRY(snug_require_indices(node, indices));
    for (int32_t i = 0; i < batch_axes; i++)
        SNUG_REQUIRE(node, from->dims[i] == picks->dims[i], "the indices have extent %d in batch axis %d, expected %d",
                     (int)picks->dims[i], (int)i, (int)from->dims[i]);
    *shape = (snug_shape){0};
    SNUG_TRY(append_axes(node, shape, from, 0, axis));
    SNUG_TRY(append_axes(node, shape, picks, batch_axes, picks->rank));
    return append_axes(node, shape, from, axis + 1, from->rank);
}

/* Checks constant indices, and stores whether they go up or down in even steps, as a slice's do. */
static snug_status survey_constant_indices(snug_node *node, const snug_arg *indices, int32_t extent, int32_t *first,
                                           int32_t *step, bool *even) {
    *even = true;
    for (uint32_t i = 0; i < indices->tensor.count; i++) {
        int32_t index = snug_index_at(indices->tensor.data, snug_element_bytes(indices), i);
        if (index < 0 || index >= extent)
            return snug_refuse(node, SNUG_ERROR_INDEX, "index %d is outside an axis of extent %d", (int)index,
                               (int)extent);
        if (i == 0) *first = index;
        if (i == 1) *step = index - *first;
        *even &= index == *first + (int64_t)i * *step;
    }
    return SNUG_OK;
}

static snug_status emit_gather(snug_node *node, const snug_arg *input, const snug_arg *indices, int32_t axis,
                               int32_t batch_axes) {
    const snug_shape *from = &input->tensor.shape;
    snug_shape shape;
    SNUG_TRY(gathered_shape(node, input, indices, axis, batch_axes, &shape));
    if (indices->tensor.data) {
        int32_t first = 0, step = 1;
        bool even;
        SNUG_TRY(survey_constant_indices(node, indices, from->dims[axis], &first, &step, &even));
        if (even && !batch_axes) {
            snug_walk walk = snug_plain_walk(from);
            snug_narrow_walk(&walk, axis, first, (int32_t)indices->tensor.count, step);
            return snug_emit_walk(node, input, &walk, 0, &shape);
        }
    }
    snug_arg output;
    shape = snug_shape_as_declared(node, 0, &shape);
    SNUG_TRY(snug_moved_output(node, 0, input, &shape, &output));
    if (!output.tensor.count) return snug_empty_output(node, &output);

    bool row_for_row = input->rows > 1 && snug_shape_span(from, 0, axis) % input->rows == 0;
    uint32_t rows = row_for_row ? input->rows : output.rows;
    snug_gather_params params = {.move = {output.tensor.bytes / rows, input->tensor.bytes / input->rows},
                                 .block_bytes = snug_shape_span(from, axis + 1, from->rank) * snug_element_bytes(input),
                                 .outer = snug_shape_span(from, batch_axes, axis),
                                 .extent = (uint32_t)from->dims[axis],
                                 .picks =
                                     snug_shape_span(&indices->tensor.shape, batch_axes, indices->tensor.shape.rank),
                                 .index_bytes = snug_element_bytes(indices)};
    snug_begin_step(node, SNUG_KERNEL(snug_gather), rows);
    snug_write_rows(node, &output);
    (row_for_row ? snug_read_rows : snug_read)(node, input);
    snug_read(node, indices);
    return snug_end_step(node, &params, sizeof params, 0);
}

static snug_status prepare_gather(snug_node *node) {
    snug_arg input = snug_node_input(node, 0), indices = snug_node_input(node, 1);
    int32_t axis = snug_field_i32(&node->source.options, GATHER_AXIS_SLOT, 0),
            batch_axes = snug_field_i32(&node->source.options, GATHER_BATCH_DIMS_SLOT, 0);
    SNUG_TRY(snug_resolve_axis(node, input.tensor.shape.rank, &axis));
    if (batch_axes < 0) batch_axes += indices.tensor.shape.rank;
    int32_t most = snug_min(axis, indices.tensor.shape.rank);
    SNUG_REQUIRE(node, batch_axes >= 0 && batch_axes <= most, "there are %d batch axes, expected 0 to %d",
                 (int)batch_axes, (int)most);
    return emit_gather(node, &input, &indices, axis, batch_axes);
}

static snug_status emit_dequantizing_look_up(snug_node *node, const snug_arg *table, const snug_arg *indices,
                                             snug_arg *output) {
    const snug_model_tensor *entries = &table->tensor;
    snug_shape shape;
    SNUG_TRY(gathered_shape(node, table, indices, 0, 0, &shape));
    SNUG_TRY(snug_resolve_shape(node, output, &shape));
    SNUG_REQUIRE(node, entries->scales.count, "the int8 table has no scale");
    bool scale_per_entry = entries->scales.count > 1;
    SNUG_SUPPORT(node,
                 !scale_per_entry ||
                     (entries->channel_axis == 0 && entries->scales.count == (uint32_t)entries->shape.dims[0] &&
                      !entries->zero_point),
                 "a table with several scales must have one for each entry, and be symmetric");
    if (!output->tensor.count) return snug_empty_output(node, output);

    uint32_t rows = indices->tensor.count % output->rows ? 1 : output->rows;
    snug_look_up_params params = {indices->tensor.count / rows,
                                  (uint32_t)entries->shape.dims[0],
                                  output->tensor.count / indices->tensor.count,
                                  entries->zero_point,
                                  (uint16_t)snug_element_bytes(indices),
                                  scale_per_entry};
    snug_ref scales = snug_model_bytes(node, entries->scales.data, entries->scales.count * (uint32_t)sizeof(float));
    snug_begin_step(node, SNUG_KERNEL(snug_look_up_s8_f32), rows);
    snug_write_rows(node, output);
    snug_read(node, table);
    snug_read_rows(node, indices);
    snug_use(node, scales);
    return snug_end_step(node, &params, sizeof params, 0);
}

static SNUG_OWN_FRAME snug_status emit_decoding_look_up(snug_node *node, const snug_arg *table, const snug_arg *indices,
                                                        snug_arg *output) {
    snug_shape shape;
    SNUG_TRY(gathered_shape(node, table, indices, 0, 0, &shape));
    shape = snug_shape_as_declared(node, 0, &shape);
    SNUG_TRY(snug_resolve_shape(node, output, &shape));
    if (table->tensor.type == SNUG_FLOAT32 || output->tensor.type != SNUG_FLOAT32)
        SNUG_TRY(snug_require_type(node, output, table->tensor.type));
    snug_encoded encoded;
    SNUG_TRY(snug_open_encoded(node, table, output->tensor.type, &encoded));
    if (!output->tensor.count) return snug_empty_output(node, output);

    uint32_t rows = indices->tensor.count % output->rows ? 1 : output->rows;
    snug_look_up_params params = {.picks_per_row = indices->tensor.count / rows,
                                  .entries = (uint32_t)table->tensor.shape.dims[0],
                                  .width = output->tensor.count / indices->tensor.count,
                                  .index_bytes = (uint16_t)snug_element_bytes(indices)};
    snug_begin_step(node, SNUG_KERNEL(snug_look_up_encoded), rows);
    snug_write_rows(node, output);
    snug_read_rows(node, indices);
    snug_use_encoded(node, &encoded);
    return snug_end_step(node, &params, sizeof params, 0);
}

static snug_status prepare_embedding_lookup(snug_node *node) {
    snug_arg indices = snug_node_input(node, 0), table = snug_node_input(node, 1), output = snug_node_output(node, 0);
    SNUG_REQUIRE(node, table.tensor.shape.rank >= 2, "the table has rank %d, expected at least 2",
                 (int)table.tensor.shape.rank);
    if (table.deferred || table.tensor.is_sparse || snug_is_packed_type(table.tensor.type))
        return emit_decoding_look_up(node, &table, &indices, &output);
    if (table.tensor.type == SNUG_INT8 && output.tensor.type == SNUG_FLOAT32)
        return emit_dequantizing_look_up(node, &table, &indices, &output);
    return emit_gather(node, &table, &indices, 0, 0);
}

static snug_status prepare_gather_nd(snug_node *node) {
    snug_arg input = snug_node_input(node, 0), indices = snug_node_input(node, 1), output;
    const snug_shape *from = &input.tensor.shape;
    snug_shape shape = indices.tensor.shape;
    SNUG_TRY(snug_require_indices(node, &indices));
    SNUG_REQUIRE(node, shape.rank > 0, "the indices are a scalar");
    int32_t indexed = shape.dims[--shape.rank];
    SNUG_REQUIRE(node, indexed <= from->rank, "%d axes are indexed, but the input has %d", (int)indexed,
                 (int)from->rank);
    SNUG_TRY(append_axes(node, &shape, from, indexed, from->rank));
    SNUG_TRY(snug_moved_output(node, 0, &input, &shape, &output));
    if (!output.tensor.count) return snug_empty_output(node, &output);

    snug_gather_nd_params params = {
        .block_bytes = snug_shape_span(from, indexed, from->rank) * snug_element_bytes(&input),
        .axes = {.rank = (uint16_t)indexed, .index_bytes = (uint16_t)snug_element_bytes(&indices)}};
    for (int32_t axis = 0; axis < indexed; axis++) params.axes.extents[axis] = (uint32_t)from->dims[axis];
    snug_begin_move(node, SNUG_KERNEL(snug_gather_nd), &input, &output, &params.move, NULL);
    snug_read(node, &indices);
    return snug_end_step(node, &params, SNUG_BYTES_UP_TO(params, axes.extents, indexed), 0);
}

static snug_status prepare_one_hot(snug_node *node) {
    snug_arg indices = snug_node_input(node, 0), on = snug_node_input(node, 2), off = snug_node_input(node, 3), output;
    snug_shape shape = indices.tensor.shape;
    int32_t axis = snug_field_i32(&node->source.options, ONE_HOT_AXIS_SLOT, 0), depth;
    SNUG_TRY(snug_require_indices(node, &indices));
    SNUG_TRY(snug_require_scalar(node, &on, off.tensor.type));
    SNUG_TRY(snug_require_scalar(node, &off, on.tensor.type));
    SNUG_TRY(snug_resolve_axis(node, shape.rank + 1, &axis));
    SNUG_TRY(snug_read_ints(node, 1, 1, &depth));
    SNUG_REQUIRE(node, depth >= 0, "depth %d is negative", (int)depth);
    SNUG_TRY(snug_insert_axis(node, &shape, axis, depth));
    SNUG_TRY(snug_moved_output(node, 0, &on, &shape, &output));
    if (!output.tensor.count) return snug_empty_output(node, &output);

    snug_one_hot_params params = {.depth = (uint32_t)depth,
                                  .inner = snug_shape_span(&shape, axis + 1, shape.rank),
                                  .element_bytes = (uint16_t)snug_element_bytes(&on),
                                  .index_bytes = (uint16_t)snug_element_bytes(&indices)};
    snug_begin_move(node, SNUG_KERNEL(snug_one_hot), &on, &output, &params.move, NULL);
    snug_read(node, &indices);
    snug_read(node, &off);
    return snug_end_step(node, &params, sizeof params, 0);
}

const snug_operator snug_op_gather = {.prepare = prepare_gather,
                                      .code = SNUG_CODE_GATHER,
                                      .options = SNUG_OPTIONS_GATHER,
                                      .min_inputs = 2,
                                      .max_inputs = 2,
                                      .outputs = 1,
                                      .convert = snug_convert_outputs};
const snug_operator snug_op_embedding_lookup = {.prepare = prepare_embedding_lookup,
                                                .code = SNUG_CODE_EMBEDDING_LOOKUP,
                                                .min_inputs = 2,
                                                .max_inputs = 2,
                                                .outputs = 1,
                                                .absorbs = SNUG_ABSORBS_ENCODING,
                                                .convert = snug_convert_outputs};
const snug_operator snug_op_gather_nd = {.prepare = prepare_gather_nd,
                                         .code = SNUG_CODE_GATHER_ND,
                                         .min_inputs = 2,
                                         .max_inputs = 2,
                                         .outputs = 1,
                                         .convert = snug_convert_outputs};
const snug_operator snug_op_one_hot = {.prepare = prepare_one_hot,
                                       .code = SNUG_CODE_ONE_HOT,
                                       .options = SNUG_OPTIONS_ONE_HOT,
                                       .min_inputs = 4,
                                       .max_inputs = 4,
                                       .outputs = 1,
                                       .convert = snug_convert_inputs};
