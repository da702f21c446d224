/* SCATTER_ND. */
#include "kernels/portable/scatter.h"
#include "builder/move.h"
#include "ops/elementwise/elementwise.h"

static snug_status prepare_scatter(snug_node *node) {
    static const snug_typed_kernel kernels[] = {SNUG_TYPED(FLOAT32, snug_scatter_f32),
                                                SNUG_TYPED(INT8, snug_scatter_u8),
                                                SNUG_TYPED(UINT8, snug_scatter_u8),
                                                SNUG_TYPED(INT32, snug_scatter_u32),
                                                SNUG_TYPED(INT64, snug_scatter_u64),
                                                SNUG_TYPED(BOOL, snug_scatter_bool),
                                                SNUG_NO_MORE_TYPES};
    snug_arg indices = snug_node_input(node, 0), updates = snug_node_input(node, 1), output;
    snug_kernel_id kernel;
    snug_shape shape;
    SNUG_TRY(snug_kernel_for_type(node, &updates, kernels, &kernel));
    SNUG_SUPPORT(node, !snug_is_quantized_type(updates.tensor.type) || !updates.tensor.zero_point,
                 "the updates have zero point %d, expected 0", (int)updates.tensor.zero_point);
    SNUG_TRY(snug_require_indices(node, &indices));
    SNUG_TRY(snug_read_shape(node, 2, &shape));
    const snug_shape *picks = &indices.tensor.shape;
    SNUG_REQUIRE(node, picks->rank > 0, "the indices are a scalar");
    int32_t indexed = picks->dims[picks->rank - 1];
    SNUG_REQUIRE(node, indexed <= shape.rank, "%d axes are indexed, but the output has %d", (int)indexed,
                 (int)shape.rank);
    SNUG_TRY(snug_moved_output(node, 0, &updates, &shape, &output));

    snug_scatter_params params = {
        .output_bytes = output.tensor.bytes,
        .blocks = snug_shape_span(picks, 0, picks->rank - 1),
        .block_elements = snug_shape_span(&shape, indexed, shape.rank),
        .axes = {.rank = (uint16_t)indexed, .index_bytes = (uint16_t)snug_element_bytes(&indices)}};
    SNUG_REQUIRE(node, updates.tensor.count == (uint64_t)params.blocks * params.block_elements,
                 "there are %u updates, expected %u blocks of %u", (unsigned)updates.tensor.count,
                 (unsigned)params.blocks, (unsigned)params.block_elements);
    if (!output.tensor.count) return snug_empty_output(node, &output);
    for (int32_t axis = 0; axis < indexed; axis++) params.axes.extents[axis] = (uint32_t)shape.dims[axis];
    snug_begin_step(node, kernel, 1);
    snug_write(node, &output);
    snug_read(node, &updates);
    snug_read(node, &indices);
    return snug_end_step(node, &params, SNUG_BYTES_UP_TO(params, axes.extents, indexed), 0);
}

const snug_operator snug_op_scatter_nd = {SNUG_TAKES(3, SCATTER_ND, prepare_scatter), .convert = snug_convert_outputs};
