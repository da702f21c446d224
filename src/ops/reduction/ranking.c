/* TOPK_V2, which is also how the converter sorts. */
#include "kernels/portable/ranking.h"
#include "builder/move.h"
#include "ops/elementwise/elementwise.h"

static snug_status prepare_top(snug_node *node) {
    static const snug_typed_kernel kernels[] = {SNUG_TYPED(FLOAT32, snug_top_f32),
                                                SNUG_TYPED(INT8, snug_top_s8),
                                                SNUG_TYPED(UINT8, snug_top_u8),
                                                SNUG_TYPED(INT16, snug_top_s16),
                                                SNUG_TYPED(INT32, snug_top_s32),
                                                SNUG_TYPED(INT64, snug_top_s64),
                                                SNUG_NO_MORE_TYPES};
    snug_arg input = snug_node_input(node, 0), values, positions = snug_node_output(node, 1);
    snug_kernel_id kernel;
    SNUG_TRY(snug_kernel_for_type(node, &input, kernels, &kernel));
    snug_shape shape = input.tensor.shape;
    SNUG_REQUIRE(node, shape.rank > 0, "its input is a scalar");
    int32_t depth = shape.dims[shape.rank - 1], kept;
    SNUG_TRY(snug_read_ints(node, 1, 1, &kept));
    SNUG_REQUIRE(node, kept >= 0 && kept <= depth, "k is %d; expected 0 to %d", (int)kept, (int)depth);
    shape.dims[shape.rank - 1] = kept;
    SNUG_TRY(snug_moved_output(node, 0, &input, &shape, &values));
    SNUG_TRY(snug_require_type(node, &positions, SNUG_INT32));
    SNUG_TRY(snug_resolve_shape(node, &positions, &shape));

    snug_ranking_params params = {snug_shape_span(&shape, 0, shape.rank - 1), (uint32_t)depth, (uint32_t)kept};
    snug_begin_step(node, kernel, values.tensor.count != 0);
    snug_write(node, &values);
    snug_write(node, &positions);
    snug_read(node, &input);
    return snug_end_step(node, &params, sizeof params, 0);
}

const snug_operator snug_op_topk_v2 = {.prepare = prepare_top,
                                       .code = SNUG_CODE_TOPK_V2,
                                       .min_inputs = 2,
                                       .max_inputs = 2,
                                       .outputs = 2,
                                       .convert = snug_convert_outputs};
