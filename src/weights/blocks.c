#include "weights/blocks.h"

#include "builder/bindings.h"

enum { BLOCKS_SCALES, BLOCKS_ZERO_POINTS, BLOCKS_LENGTH, BLOCKS_SHAPE };

/* 0 unless the blocks lie along the last axis and divide it. Only for a matrix does a bare length name that axis. */
static uint32_t weight_block_length(const snug_table *blocks, const snug_shape *shape) {
    snug_vector extents = snug_field_vector(blocks, BLOCKS_SHAPE, sizeof(int32_t));
    if (!shape->rank || (uint32_t)shape->rank != (extents.count ? extents.count : 2)) return 0;
    for (uint32_t axis = 0; axis + 1 < extents.count; axis++)
        if (snug_int_at(extents, axis) != 1) return 0;
    int32_t length = extents.count ? snug_int_at(extents, extents.count - 1) : snug_field_i32(blocks, BLOCKS_LENGTH, 0);
    return length > 0 && shape->dims[shape->rank - 1] % length == 0 ? (uint32_t)length : 0;
}

/* Reads a tensor of the file, and returns true if it is a dense constant with a value for each block. */
static bool read_block_values(snug_builder *builder, int32_t index, const snug_arg *weights, uint32_t count,
                              snug_model_tensor *values) {
    const snug_subgraph *subgraph = &builder->frames[builder->depth].subgraph;
    if ((uint32_t)index >= subgraph->tensors.count) return false;
    snug_read_tensor(&builder->model, subgraph, (uint32_t)index, values);
    return values->data && !values->is_sparse && values->data_bytes >= values->bytes && values->count == count &&
           (values->shape.rank == 1 || values->shape.dims[0] == weights->tensor.shape.dims[0]);
}

SNUG_OWN_FRAME snug_status snug_open_block_scales(snug_node *node, const snug_arg *weights, snug_encoding *format,
                                                  snug_ref *scales, snug_ref *zero_points) {
    snug_table blocks = snug_tensor_blocks(&weights->tensor);
    SNUG_REQUIRE(node, blocks.file, "%s tensor %d needs a scale", snug_type_name(weights->tensor.type),
                 (int)weights->index);
    format->scale_span = weight_block_length(&blocks, &weights->tensor.shape);
    SNUG_SUPPORT(node, format->scale_span, "the blocks of tensor %d must divide its last axis", (int)weights->index);
    uint32_t count = format->scale_count = weights->tensor.count / format->scale_span;

    snug_model_tensor values;
    SNUG_SUPPORT(node,
                 read_block_values(node->builder, snug_field_i32(&blocks, BLOCKS_SCALES, 0), weights, count, &values) &&
                     (values.type == SNUG_FLOAT16 || values.type == SNUG_FLOAT32),
                 "tensor %d needs a constant float scale for each block", (int)weights->index);
    format->half_scales = values.type == SNUG_FLOAT16;
    *scales = snug_model_bytes(node, values.data, values.bytes);

    /* A writer that leaves the field out means none, although its default names tensor 0. */
    int32_t index = snug_field_i32(&blocks, BLOCKS_ZERO_POINTS, -1);
    if (index < 0) return SNUG_OK;
    SNUG_SUPPORT(node, read_block_values(node->builder, index, weights, count, &values) && values.type == SNUG_INT32,
                 "tensor %d needs a constant int32 zero point for each block, or none", (int)weights->index);
    format->zero_point_words = 1;
    *zero_points = snug_model_bytes(node, values.data, values.bytes);
    return SNUG_OK;
}
