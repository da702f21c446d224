/* STABLEHLO_PAD, whose borders may be negative, and which may also pad between elements. */
#include "builder/lookup.h"
#include "builder/move.h"
#include "kernels/portable/spaced_pad.h"

#include <snug/operators.h>

/* The slots of its options, each a vector of int64 with an entry for each axis. */
enum { PADDING_BEFORE, PADDING_AFTER, PADDING_BETWEEN, PADDING_KINDS };

static snug_status read_spaced_axis(snug_node *node, int32_t rank, int32_t axis, int32_t inside,
                                    snug_spaced_axis *spaced) {
    int32_t amounts[PADDING_KINDS];
    for (uint32_t slot = 0; slot < PADDING_KINDS; slot++) {
        snug_vector listed = snug_field_vector(&node->source.options, slot, sizeof(int64_t));
        SNUG_REQUIRE(node, listed.count == (uint32_t)rank, "it pads %u axes, but the input has %d",
                     (unsigned)listed.count, (int)rank);
        amounts[slot] = snug_index_at(listed.data, sizeof(int64_t), (uint32_t)axis);
        if (amounts[slot] > (int32_t)SNUG_MAX_BYTES || amounts[slot] < -(int32_t)SNUG_MAX_BYTES)
            return snug_refuse(node, SNUG_ERROR_LIMIT, "the padding of axis %d passes the limit of %u", (int)axis,
                               SNUG_MAX_BYTES);
    }
    int32_t between = amounts[PADDING_BETWEEN];
    SNUG_REQUIRE(node, between >= 0, "axis %d has an interior padding of %d", (int)axis, (int)between);
    int64_t extent =
        (int64_t)(inside ? inside - 1 : 0) * between + inside + amounts[PADDING_BEFORE] + amounts[PADDING_AFTER];
    SNUG_REQUIRE(node, extent >= 0, "axis %d loses more elements than it has", (int)axis);
    *spaced = (snug_spaced_axis){amounts[PADDING_BEFORE], (uint32_t)between + 1, (uint32_t)inside,
                                 (uint32_t)snug_extent(extent)};
    return SNUG_OK;
}

/* Leaves `rank` at 0 if nothing is padded. */
static SNUG_OWN_FRAME snug_status open_spaced_pad(snug_node *node, const snug_arg *input,
                                                  snug_spaced_pad_params *params, snug_arg *output) {
    snug_shape shape = input->tensor.shape;
    params->block_bytes = snug_element_bytes(input);
    params->element_bytes = (uint16_t)params->block_bytes;
    for (int32_t axis = shape.rank; axis--;) {
        snug_spaced_axis *spaced = &params->axes[params->rank];
        SNUG_TRY(read_spaced_axis(node, shape.rank, axis, shape.dims[axis], spaced));
        shape.dims[axis] = (int32_t)spaced->extent;
        if (params->rank || spaced->before || spaced->step > 1 || spaced->extent != spaced->inside)
            params->rank++;
        else
            params->block_bytes *= spaced->extent;
    }
    return snug_moved_output(node, 0, input, &shape, output);
}

static snug_status prepare_stablehlo_pad(snug_node *node) {
    snug_arg input, value, output;
    snug_spaced_pad_params params = {0};
    snug_adopt_second_options(node);
    snug_fetch_input(node, 0, &input);
    snug_fetch_input(node, 1, &value);
    SNUG_TRY(snug_require_scalar(node, &value, input.tensor.type));
    SNUG_TRY(open_spaced_pad(node, &input, &params, &output));
    if (!input.tensor.count || !output.tensor.count) return snug_emit_fill(node, &output, &value);
    if (!params.rank) return snug_forward(node, &input, &output);
    snug_begin_move(node, SNUG_KERNEL(snug_pad_spaced), &input, &output, &params.move, snug_find_spaced_run);
    snug_read(node, &value);
    return snug_end_step(node, &params, SNUG_BYTES_UP_TO(params, axes, params.rank), SNUG_FINDS_EACH_ROW);
}

const snug_operator snug_op_stablehlo_pad = {.prepare = prepare_stablehlo_pad,
                                             .code = SNUG_CODE_STABLEHLO_PAD,
                                             .options = SNUG_OPTIONS_STABLEHLO_PAD,
                                             .min_inputs = 2,
                                             .max_inputs = 2,
                                             .outputs = 1,
                                             .convert = snug_convert_inputs};
