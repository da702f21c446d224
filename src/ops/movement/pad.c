/* Operators that add borders, and the pair that deals an image's pixels out to a batch and back. */
#include "ops/movement/borders.h"

#include "builder/move.h"
#include "builder/rules.h"
#include "kernels/fixed.h"
#include "kernels/portable/pad.h"
#include "weights/quantization.h"

#include <snug/operators.h>

enum { MIRROR_PAD_MODE_SLOT };

/* Axes without a border merge: into the block, into each other, or, if outermost, into nothing. */
static void describe_padding(const snug_arg *input, const snug_arg *output, const snug_border *borders,
                             snug_pad_params *params) {
    uint32_t element_bytes = snug_element_bytes(input), unpadded = 1;
    *params = (snug_pad_params){.element_bytes = (uint8_t)element_bytes};
    for (int32_t axis = input->tensor.shape.rank; axis--;) {
        uint32_t inside = (uint32_t)input->tensor.shape.dims[axis], extent = (uint32_t)output->tensor.shape.dims[axis];
        if (inside == extent) {
            unpadded *= extent;
            continue;
        }
        if (!params->rank)
            params->block_bytes = unpadded * element_bytes;
        else if (unpadded > 1)
            params->axes[params->rank++] = (snug_pad_axis){0, unpadded, unpadded};
        params->axes[params->rank++] = (snug_pad_axis){(uint32_t)borders[axis].before, inside, extent};
        unpadded = 1;
    }
}

static snug_status prepare_pad(snug_node *node) {
    snug_pad_node pad;
    SNUG_TRY(snug_open_pad(node, &pad));
    if (pad.output.tensor.count == pad.input.tensor.count) return snug_forward(node, &pad.input, &pad.output);
    snug_arg value = snug_node_input(node, 2);
    snug_pad_params params;
    describe_padding(&pad.input, &pad.output, pad.borders, &params);
    params.zero_point = snug_padding_byte(&pad.output);
    snug_begin_move(node, pad.by_default ? SNUG_KERNEL(snug_pad) : SNUG_KERNEL(snug_pad_with_value), &pad.input,
                    &pad.output, &params.move, snug_find_pad_run);
    if (!pad.by_default) snug_read(node, &value);
    return snug_end_step(node, &params, SNUG_BYTES_UP_TO(params, axes, params.rank), SNUG_FINDS_EACH_ROW);
}

/* Borders and blocks that arrive as the model runs are taken if it declares the shape that they lead to. */
static bool takes_runtime_args(snug_node *node, uint32_t position) {
    if (!snug_is_computed(node, position)) return false;
    snug_arg output = snug_node_output(node, 0);
    return !snug_shape_is_open(&output.tensor);
}

static snug_status open_declared_output(snug_node *node, const snug_arg *input, snug_arg *output) {
    snug_shape declared = snug_node_output(node, 0).tensor.shape;
    SNUG_TRY(snug_moved_output(node, 0, input, &declared, output));
    return snug_require_rank(node, output, input->tensor.shape.rank);
}

static snug_status require_border_pairs(snug_node *node, const snug_arg *borders, int32_t axes) {
    SNUG_REQUIRE(node, borders->tensor.count == 2 * (uint32_t)axes, "there are %u borders, expected %d",
                 (unsigned)borders->tensor.count, (int)(2 * axes));
    return snug_require_indices(node, borders);
}

static snug_status require_mirrored_width(snug_node *node, const snug_arg *input, int32_t axis, int32_t width,
                                          uint8_t repeats_edge) {
    int32_t widest = snug_max(input->tensor.shape.dims[axis] - 1 + repeats_edge, 0);
    SNUG_REQUIRE(node, width <= widest, "axis %d has a border of %d, but can mirror only %d", (int)axis, (int)width,
                 (int)widest);
    return SNUG_OK;
}

static SNUG_OWN_FRAME snug_status emit_runtime_mirror_pad(snug_node *node, const snug_arg *input,
                                                          uint8_t repeats_edge) {
    snug_arg borders = snug_node_input(node, 1), output;
    int32_t rank = input->tensor.shape.rank;
    SNUG_TRY(open_declared_output(node, input, &output));
    SNUG_TRY(require_border_pairs(node, &borders, rank));
    snug_runtime_mirror_params params = {
        snug_element_bytes(&borders),
        {.block_bytes = snug_element_bytes(input), .rank = (uint8_t)rank, .repeats_edge = repeats_edge}};
    for (int32_t axis = 0; axis < rank; axis++) {
        int32_t inside = input->tensor.shape.dims[axis], extent = output.tensor.shape.dims[axis];
        SNUG_REQUIRE(node, extent >= inside, "axis %d shrinks from %d to %d", (int)axis, (int)inside, (int)extent);
        SNUG_TRY(require_mirrored_width(node, input, axis, (extent - inside + 1) / 2, repeats_edge));
        params.pad.axes[rank - 1 - axis] = (snug_pad_axis){0, (uint32_t)inside, (uint32_t)extent};
    }
    if (!output.tensor.count) return snug_empty_output(node, &output);
    snug_begin_move(node, SNUG_KERNEL(snug_mirror_pad_runtime_args), input, &output, &params.pad.move, NULL);
    snug_read(node, &borders);
    return snug_end_step(node, &params, sizeof params, 0);
}

static snug_status prepare_mirror_pad(snug_node *node) {
    snug_arg input = snug_node_input(node, 0), output;
    uint8_t repeats_edge = snug_field_u8(&node->source.options, MIRROR_PAD_MODE_SLOT, 0);
    SNUG_REQUIRE(node, repeats_edge <= 1, "mode %d is neither REFLECT nor SYMMETRIC", repeats_edge);
    if (takes_runtime_args(node, 1)) return emit_runtime_mirror_pad(node, &input, repeats_edge);
    snug_border borders[SNUG_MAX_RANK] = {0};
    SNUG_TRY(snug_resolve_padded_output(node, &input, borders, &output));
    for (int32_t axis = 0; axis < input.tensor.shape.rank; axis++)
        SNUG_TRY(require_mirrored_width(node, &input, axis, snug_max(borders[axis].before, borders[axis].after),
                                        repeats_edge));
    if (output.tensor.count == input.tensor.count) return snug_forward(node, &input, &output);

    snug_pad_params params;
    describe_padding(&input, &output, borders, &params);
    params.repeats_edge = repeats_edge;
    snug_begin_move(node, SNUG_KERNEL(snug_mirror_pad), &input, &output, &params.move, snug_find_mirror_run);
    return snug_end_step(node, &params, SNUG_BYTES_UP_TO(params, axes, params.rank), SNUG_FINDS_EACH_ROW);
}

/* Turns `*extent` from the input's into the output's. */
static snug_status resolve_dealt_axis(snug_node *node, int32_t block, snug_border border, int32_t *extent,
                                      snug_dealt_axis *axis) {
    SNUG_REQUIRE(node, block > 0, "the block size is %d, expected at least 1", (int)block);
    int64_t border_total = (int64_t)border.before + border.after;
    uint32_t given = (uint32_t)*extent;
    bool to_batch = node->op->code == SNUG_CODE_SPACE_TO_BATCH_ND;
    int64_t bordered = to_batch ? given + border_total : (int64_t)given * block;
    SNUG_REQUIRE(node, bordered <= INT32_MAX && bordered >= border_total && (int32_t)bordered % block == 0,
                 "extent %u does not suit blocks of %d with a border of %d and %d", (unsigned)given, (int)block,
                 (int)border.before, (int)border.after);
    *axis = (snug_dealt_axis){(uint32_t)(bordered - border_total), (uint32_t)((int32_t)bordered / block),
                              (uint32_t)block, (uint32_t)border.before};
    *extent = (int32_t)(to_batch ? axis->dealt_extent : axis->extent);
    return SNUG_OK;
}

static void describe_dealt_pixels(const snug_arg *output, int32_t axes, int32_t images,
                                  snug_batch_space_params *params) {
    params->images = (uint32_t)images;
    params->element_bytes = (uint16_t)snug_element_bytes(output);
    params->pixel_bytes =
        snug_shape_span(&output->tensor.shape, axes + 1, output->tensor.shape.rank) * params->element_bytes;
    params->zero_point = snug_padding_byte(output);
}

static SNUG_OWN_FRAME snug_status emit_runtime_batch_space(snug_node *node, const snug_arg *input, int32_t axes) {
    snug_arg blocks = snug_node_input(node, 1), borders = snug_node_input(node, 2), output;
    SNUG_TRY(open_declared_output(node, input, &output));
    SNUG_TRY(snug_require_indices(node, &blocks));
    SNUG_TRY(require_border_pairs(node, &borders, axes));
    bool to_batch = node->op->code == SNUG_CODE_SPACE_TO_BATCH_ND;
    const int32_t *whole = (to_batch ? input : &output)->tensor.shape.dims,
                  *dealt = (to_batch ? &output : input)->tensor.shape.dims;
    for (int32_t axis = axes + 1; axis < input->tensor.shape.rank; axis++)
        SNUG_REQUIRE(node, whole[axis] == dealt[axis], "axis %d has extent %d on one side and %d on the other",
                     (int)axis, (int)whole[axis], (int)dealt[axis]);
    if (!output.tensor.count) return snug_empty_output(node, &output);
    SNUG_REQUIRE(node, whole[0] && dealt[0] % whole[0] == 0, "a batch of %d is not a multiple of %d", (int)dealt[0],
                 (int)whole[0]);

    snug_runtime_batch_space_params params = {
        .resolved = {.y = {(uint32_t)whole[1], (uint32_t)dealt[1], 1, 0}, .x = {1, 1, 1, 0}},
        .phases = (uint32_t)(dealt[0] / whole[0]),
        .axes = (uint16_t)axes,
        .block_index_bytes = (uint8_t)snug_element_bytes(&blocks),
        .border_index_bytes = (uint8_t)snug_element_bytes(&borders)};
    if (axes == 2) params.resolved.x = (snug_dealt_axis){(uint32_t)whole[2], (uint32_t)dealt[2], 1, 0};
    describe_dealt_pixels(&output, axes, whole[0], &params.resolved);
    snug_begin_move(
        node, to_batch ? SNUG_KERNEL(snug_space_to_batch_runtime_args) : SNUG_KERNEL(snug_batch_to_space_runtime_args),
        input, &output, &params.resolved.move, NULL);
    snug_read(node, &blocks);
    snug_read(node, &borders);
    return snug_end_step(node, &params, sizeof params, 0);
}

static snug_status prepare_batch_space(snug_node *node) {
    snug_arg input = snug_node_input(node, 0), output;
    snug_shape shape = input.tensor.shape;
    int32_t axes = (int32_t)snug_node_input(node, 1).tensor.count, blocks[2] = {1, 1};
    SNUG_SUPPORT(node, axes == 1 || axes == 2, "the blocks have %d axes, expected 1 or 2", (int)axes);
    SNUG_REQUIRE(node, shape.rank > axes, "the input has rank %d, expected above %d", (int)shape.rank, (int)axes);
    if (takes_runtime_args(node, 1) || takes_runtime_args(node, 2)) return emit_runtime_batch_space(node, &input, axes);
    snug_border borders[2] = {0};
    SNUG_TRY(snug_read_ints(node, 1, axes, blocks));
    SNUG_TRY(snug_read_borders(node, 2, axes, borders));
    snug_batch_space_params params = {.x = {1, 1, 1, 0}};
    SNUG_TRY(resolve_dealt_axis(node, blocks[0], borders[0], &shape.dims[1], &params.y));
    if (axes == 2) SNUG_TRY(resolve_dealt_axis(node, blocks[1], borders[1], &shape.dims[2], &params.x));

    bool to_batch = node->op->code == SNUG_CODE_SPACE_TO_BATCH_ND;
    int32_t batches = shape.dims[0], phases = snug_extent((int64_t)blocks[0] * blocks[1]);
    SNUG_REQUIRE(node, to_batch || batches % phases == 0, "a batch of %d does not divide into blocks of %d",
                 (int)batches, (int)phases);
    shape.dims[0] = to_batch ? snug_extent((int64_t)batches * phases) : batches / phases;
    SNUG_TRY(snug_moved_output(node, 0, &input, &shape, &output));
    if (!output.tensor.count) return snug_empty_output(node, &output);

    describe_dealt_pixels(&output, axes, to_batch ? batches : shape.dims[0], &params);
    snug_begin_move(node, to_batch ? SNUG_KERNEL(snug_space_to_batch) : SNUG_KERNEL(snug_batch_to_space), &input,
                    &output, &params.move, NULL);
    return snug_end_step(node, &params, sizeof params, 0);
}

const snug_operator snug_op_pad = {.prepare = prepare_pad,
                                   .rules = SNUG_BRINGS(&snug_rule_padding),
                                   .code = SNUG_CODE_PAD,
                                   .min_inputs = 2,
                                   .max_inputs = 3,
                                   .outputs = 1,
                                   .convert = snug_convert_inputs};
const snug_operator snug_op_padv2 = {.prepare = prepare_pad,
                                     .rules = SNUG_BRINGS(&snug_rule_padding),
                                     .code = SNUG_CODE_PADV2,
                                     .min_inputs = 2,
                                     .max_inputs = 3,
                                     .outputs = 1,
                                     .convert = snug_convert_inputs};
const snug_operator snug_op_mirror_pad = {.prepare = prepare_mirror_pad,
                                          .code = SNUG_CODE_MIRROR_PAD,
                                          .options = SNUG_OPTIONS_MIRROR_PAD,
                                          .min_inputs = 2,
                                          .max_inputs = 2,
                                          .outputs = 1,
                                          .convert = snug_convert_inputs};
const snug_operator snug_op_space_to_batch_nd = {.prepare = prepare_batch_space,
                                                 .rules = SNUG_BRINGS(&snug_rule_dilation),
                                                 .code = SNUG_CODE_SPACE_TO_BATCH_ND,
                                                 .min_inputs = 3,
                                                 .max_inputs = 3,
                                                 .outputs = 1,
                                                 .convert = snug_convert_inputs};
const snug_operator snug_op_batch_to_space_nd = {.prepare = prepare_batch_space,
                                                 .code = SNUG_CODE_BATCH_TO_SPACE_ND,
                                                 .min_inputs = 3,
                                                 .max_inputs = 3,
                                                 .outputs = 1,
                                                 .convert = snug_convert_outputs};
