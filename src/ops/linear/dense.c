/* FULLY_CONNECTED and BATCH_MATMUL. */
#include "kernels/portable/dense.h"

#include "builder/backend.h"
#include "builder/move.h"
#include "ops/int8_layers.h"
#include "ops/options.h"
#include "weights/panels.h"
#include "weights/weights.h"
#include <snug/operators.h>

enum {
    DENSE_ACTIVATION,
    DENSE_WEIGHTS_FORMAT,
    DENSE_KEEPS_RANK,
    DENSE_ASYMMETRIC_INPUT,
    DENSE_BIAS_TYPE,
    DENSE_QUANT_SPEC
};

static const snug_layer_kernels dense_kernels = {
    [SNUG_LAYER_S8] = SNUG_KERNEL_INIT(snug_dense_s8),
    [SNUG_LAYER_S8_ASYMMETRIC] = SNUG_KERNEL_INIT(snug_dense_s8_asymmetric),
    [SNUG_LAYER_U8] = SNUG_KERNEL_INIT(snug_dense_u8),
    [SNUG_LAYER_S16] = SNUG_KERNEL_INIT(snug_dense_s16),
    [SNUG_LAYER_S16_BY_S16] = SNUG_KERNEL_INIT(snug_dense_s16_by_s16),
    [SNUG_LAYER_F32] = SNUG_KERNEL_INIT(snug_dense_f32),
    [SNUG_LAYER_S8_ENCODED] = SNUG_KERNEL_INIT(snug_dense_s8_encoded),
    [SNUG_LAYER_S8_ASYMMETRIC_ENCODED] = SNUG_KERNEL_INIT(snug_dense_s8_asymmetric_encoded),
    [SNUG_LAYER_S16_ENCODED] = SNUG_KERNEL_INIT(snug_dense_s16_encoded),
    [SNUG_LAYER_S16_BY_S16_ENCODED] = SNUG_KERNEL_INIT(snug_dense_s16_by_s16_encoded),
    [SNUG_LAYER_F32_ENCODED] = SNUG_KERNEL_INIT(snug_dense_f32_encoded),
};

static const snug_layer_kernels matmul_kernels = {
    [SNUG_LAYER_S8] = SNUG_KERNEL_INIT(snug_matmul_s8),
    [SNUG_LAYER_S8_ASYMMETRIC] = SNUG_KERNEL_INIT(snug_matmul_s8),
    [SNUG_LAYER_S16] = SNUG_KERNEL_INIT(snug_matmul_s16),
    [SNUG_LAYER_S16_BY_S16] = SNUG_KERNEL_INIT(snug_matmul_s16_by_s16),
    [SNUG_LAYER_F32] = SNUG_KERNEL_INIT(snug_matmul_f32),
    [SNUG_LAYER_S8_ENCODED] = SNUG_KERNEL_INIT(snug_matmul_s8_encoded),
    [SNUG_LAYER_S8_ASYMMETRIC_ENCODED] = SNUG_KERNEL_INIT(snug_matmul_s8_encoded),
    [SNUG_LAYER_S16_ENCODED] = SNUG_KERNEL_INIT(snug_matmul_s16_encoded),
    [SNUG_LAYER_S16_BY_S16_ENCODED] = SNUG_KERNEL_INIT(snug_matmul_s16_by_s16_encoded),
    [SNUG_LAYER_F32_ENCODED] = SNUG_KERNEL_INIT(snug_matmul_f32_encoded),
};

static uint32_t dense_stretch(uint32_t depth) { return depth < SNUG_DENSE_STRETCH ? depth : SNUG_DENSE_STRETCH; }

/* Old converters keep leading dimensions without saying so, so any declared shape that holds the result stands. */
static snug_status resolve_dense_shape(snug_node *node, snug_layer *layer) {
    snug_shape shape = layer->output.tensor.shape;
    int32_t units = (int32_t)layer->units;
    if (!shape.rank || shape.dims[shape.rank - 1] != units ||
        layer->output.tensor.count != (uint64_t)layer->batches * layer->units) {
        shape = layer->input.tensor.shape;
        if (snug_field_u8(&node->source.options, DENSE_KEEPS_RANK, 0) && shape.rank &&
            shape.dims[shape.rank - 1] == (int32_t)layer->depth)
            shape.dims[shape.rank - 1] = units;
        else
            shape = (snug_shape){2, {(int32_t)layer->batches, units}};
    }
    return snug_resolve_shape(node, &layer->output, &shape);
}

static SNUG_OWN_FRAME snug_status resolve_dense_extents(snug_node *node, snug_layer *layer) {
    const snug_table *options = &node->source.options;
    SNUG_SUPPORT(node, !snug_field_u8(options, DENSE_WEIGHTS_FORMAT, 0), "shuffled weights are not taken");
    SNUG_SUPPORT(node, !snug_field_vector(options, DENSE_QUANT_SPEC, 1).count, "a quant_spec is not taken");
    const snug_shape *filter = &layer->filter.tensor.shape;
    SNUG_REQUIRE(node, filter->rank >= 2 && snug_shape_span(filter, 0, filter->rank - 2) == 1,
                 "its filter, of rank %d, is not one matrix", (int)filter->rank);
    layer->units = (uint32_t)filter->dims[filter->rank - 2];
    layer->depth = (uint32_t)filter->dims[filter->rank - 1];
    SNUG_REQUIRE(node, layer->depth && layer->input.tensor.count % layer->depth == 0,
                 "an input of %u values is not made of vectors of %u", (unsigned)layer->input.tensor.count,
                 (unsigned)layer->depth);
    layer->batches = layer->input.tensor.count / layer->depth;
    return resolve_dense_shape(node, layer);
}

static void choose_dense_rows(snug_layer *layer) {
    layer->rows = layer->input_rows =
        layer->batches == 1 ? layer->input.rows : snug_common_rows(layer->input.rows, layer->batches);
    layer->reach = SNUG_ROW_FOR_ROW;
}

static snug_dense_params portable_dense_params(const snug_layer *layer) {
    return (snug_dense_params){
        .depth = layer->depth, .units = layer->units, .row_values = layer->input.tensor.count / layer->rows};
}

static snug_status emit_dense_step(snug_node *node, const snug_layer *layer, const snug_dense_params *params,
                                   const snug_layer_step *step) {
    bool accumulates = params->row_values < layer->depth;
    snug_begin_step(node, step->kernel, layer->rows);
    if (accumulates)
        snug_write(node, &layer->output);
    else
        snug_write_rows(node, &layer->output);
    snug_read_rows(node, &layer->input);
    snug_use_weights(node, layer, step, dense_stretch(layer->depth), accumulates ? layer->units : 0);
    return snug_end_step(node, params, sizeof *params, 0);
}

static SNUG_OWN_FRAME snug_status emit_portable_dense(snug_node *node, const snug_layer *layer) {
    snug_dense_params params = portable_dense_params(layer);
    snug_layer_step step;
    SNUG_TRY(snug_plan_layer_step(node, dense_kernels, layer, &params.product, &step));
    if (layer->plain && step.kernel.run == snug_dense_s16) snug_override_dense_s16(node, &params, &step.kernel);
    return emit_dense_step(node, layer, &params, &step);
}

static snug_status prepare_fully_connected(snug_node *node) {
    const snug_table *options = &node->source.options;
    snug_layer layer;
    snug_read_layer(node, 0, 2, &layer);
    snug_read_bias_type(node, DENSE_BIAS_TYPE, &layer);
    SNUG_TRY(resolve_dense_extents(node, &layer));
    SNUG_TRY(snug_apply_dynamic_range(node, &layer, layer.batches, snug_field_u8(options, DENSE_ASYMMETRIC_INPUT, 0)));
    choose_dense_rows(&layer);
    SNUG_TRY(
        snug_resolve_weights(node, dense_kernels, layer.units, snug_field_u8(options, DENSE_ACTIVATION, 0), &layer));
    if (!layer.output.tensor.count) return snug_empty_output(node, &layer.output);
    bool taken = (layer.plain ? SNUG_OFFER_BY_TYPE(&layer, dense) : snug_offer_encoded_dense)(node, &layer);
    return taken ? snug_node_status(node) : emit_portable_dense(node, &layer);
}

static const snug_layer_kernels int8_dense_kernels = {[SNUG_LAYER_S8] = SNUG_KERNEL_INIT(snug_dense_s8)};

static SNUG_OWN_FRAME snug_status emit_portable_int8_dense(snug_node *node, const snug_layer *layer) {
    snug_dense_params params = portable_dense_params(layer);
    snug_layer_step step;
    SNUG_TRY(snug_plan_stored_step(node, int8_dense_kernels, layer, &params.product, &step));
    return emit_dense_step(node, layer, &params, &step);
}

snug_status snug_open_int8_dense(snug_node *node, snug_layer *layer) {
    snug_read_layer(node, 0, 2, layer);
    SNUG_TRY(resolve_dense_extents(node, layer));
    choose_dense_rows(layer);
    return snug_resolve_int8_weights(node, layer->units, snug_field_u8(&node->source.options, DENSE_ACTIVATION, 0),
                                     layer);
}

static snug_status prepare_fully_connected_int8(snug_node *node) {
    snug_layer layer;
    SNUG_TRY(snug_open_int8_dense(node, &layer));
    if (snug_offer_dense_int8(node, &layer)) return snug_node_status(node);
    return emit_portable_int8_dense(node, &layer);
}

static SNUG_OWN_FRAME snug_status resolve_matmul_shape(snug_node *node, snug_layer *layer, snug_matrices *params) {
    const snug_shape *left = &layer->input.tensor.shape, *right = &layer->filter.tensor.shape;
    snug_shape shape = {.rank = snug_max(left->rank, right->rank)};
    SNUG_REQUIRE(node, left->rank >= 2 && right->rank >= 2, "matrices need rank 2 or more, not %d and %d",
                 (int)left->rank, (int)right->rank);
    SNUG_SUPPORT(node, shape.rank <= 2 + SNUG_MATMUL_BATCH_AXES, "the rank is %d, and at most %d is taken",
                 (int)shape.rank, 2 + SNUG_MATMUL_BATCH_AXES);
    params->height = snug_extent_from_last(left, !params->left_transposed);
    params->depth = snug_extent_from_last(left, params->left_transposed);
    params->units = snug_extent_from_last(right, params->right_transposed);
    uint32_t right_depth = snug_extent_from_last(right, !params->right_transposed);
    SNUG_REQUIRE(node, params->depth == right_depth, "the matrices' inner dimensions differ: %u and %u",
                 (unsigned)params->depth, (unsigned)right_depth);
    shape.dims[shape.rank - 2] = (int32_t)params->height;
    shape.dims[shape.rank - 1] = (int32_t)params->units;

    uint32_t left_step = params->height * params->depth, right_step = params->depth * params->units;
    for (int32_t axis = 0; axis + 2 < shape.rank; axis++) {
        uint32_t lefts = snug_extent_from_last(left, axis + 2), rights = snug_extent_from_last(right, axis + 2);
        SNUG_REQUIRE(node, lefts == rights || lefts == 1 || rights == 1,
                     "batches of %u and %u matrices do not broadcast", (unsigned)lefts, (unsigned)rights);
        params->batch[axis].extent = lefts == 1 ? rights : lefts;
        params->batch[axis].left_step = lefts == 1 ? 0 : left_step;
        params->batch[axis].right_step = rights == 1 ? 0 : right_step;
        shape.dims[shape.rank - 3 - axis] = (int32_t)params->batch[axis].extent;
        left_step *= lefts;
        right_step *= rights;
    }
    return snug_resolve_shape(node, &layer->output, &shape);
}

static SNUG_OWN_FRAME snug_status emit_portable_matmul(snug_node *node, const snug_layer *layer,
                                                       const snug_matrices *matrices) {
    snug_matmul_params params = {.matrices = *matrices};
    snug_layer_step step;
    SNUG_TRY(snug_plan_layer_step(node, matmul_kernels, layer, &params.product, &step));
    snug_begin_step(node, step.kernel, layer->rows);
    snug_write_rows(node, &layer->output);
    if (matrices->left_by_rows)
        snug_read_rows(node, &layer->input);
    else
        snug_read(node, &layer->input);
    snug_use_weights(node, layer, &step, dense_stretch(matrices->depth), 0);
    return snug_end_step(node, &params, sizeof params, 0);
}

/* Attention's scores are wider than its queries, and a head's can be most of the peak. So when memory matters, a row
 * has only as many vectors as it takes to share the cost of readying the other matrix. */
static uint32_t rows_of_few_vectors(uint32_t vectors, uint32_t rows) {
    enum { LEAST_ROW_VECTORS = 12, MOST_ROW_VECTORS = 64 };
    for (uint32_t count = LEAST_ROW_VECTORS; count <= MOST_ROW_VECTORS && 2 * count <= vectors / rows; count++)
        if (vectors % count == 0 && vectors / count <= SNUG_MAX_ROWS) return vectors / count;
    return rows;
}

static snug_status prepare_batch_matmul(snug_node *node) {
    const snug_table *options = &node->source.options;
    snug_matmul_layer matmul;
    snug_layer *layer = &matmul.layer;
    snug_matrices *matrices = &matmul.matrices;
    snug_read_layer(node, 0, 2, layer);
    *matrices = (snug_matrices){.left_transposed = snug_field_u8(options, MATMUL_TRANSPOSES_LEFT, 0) != 0,
                                .right_transposed =
                                    snug_field_u8(options, MATMUL_TRANSPOSES_RIGHT, 0) || node->right_is_swapped};
    SNUG_TRY(resolve_matmul_shape(node, layer, matrices));
    SNUG_TRY(snug_resolve_weights(node, matmul_kernels, matrices->units, SNUG_ACTIVATION_NONE, layer));
    if (!layer->output.tensor.count || !matrices->units) return snug_empty_output(node, &layer->output);

    uint32_t depth = matrices->depth, columns = matrices->left_transposed ? matrices->height : 1;
    if (depth)
        SNUG_TRY(snug_apply_dynamic_range_to_columns(node, layer, layer->input.tensor.count / depth / columns, columns,
                                                     snug_field_u8(options, MATMUL_ASYMMETRIC_INPUT, 0)));
    uint32_t vectors = layer->output.tensor.count / matrices->units;
    matrices->left_by_rows = !matrices->left_transposed && depth && layer->input.tensor.count / depth == vectors;
    layer->rows = snug_common_rows(matrices->left_by_rows ? layer->input.rows : layer->output.rows, vectors);
    if (!node->for_speed && matrices->units > depth) layer->rows = rows_of_few_vectors(vectors, layer->rows);
    matrices->row_vectors = vectors / layer->rows;
    return snug_offer_matmul(node, &matmul) ? snug_node_status(node) : emit_portable_matmul(node, layer, matrices);
}

const snug_operator snug_op_fully_connected = {SNUG_DENSE_FIELDS(prepare_fully_connected)};
const snug_operator snug_op_fully_connected_int8 = {SNUG_DENSE_FIELDS(prepare_fully_connected_int8), .is_narrow = true};

const snug_operator snug_op_batch_matmul = {.prepare = prepare_batch_matmul,
                                            .code = SNUG_CODE_BATCH_MATMUL,
                                            .options = SNUG_OPTIONS_BATCH_MAT_MUL,
                                            .min_inputs = 2,
                                            .max_inputs = 2,
                                            .outputs = 1,
                                            .absorbs = SNUG_ABSORBS_ENCODING};
