/* CONCATENATION, and PACK, which is concatenation along a new axis. */
#include "builder/backend.h"
#include "builder/move.h"
#include "kernels/portable/concatenate.h"
#include "ops/options.h"
#include "weights/quantization.h"

#include <snug/operators.h>
#include <string.h>

enum { PACK_COUNT_SLOT, PACK_AXIS_SLOT };

/* Working by rows costs a look at every piece for every row, both at load and in an invoke. */
enum { MOST_PIECES_BY_ROWS = 255 };

/* What the inputs come to. */
typedef struct joined_inputs {
    snug_shape shape;
    int32_t axis;
    uint32_t pieces; /* inputs that are not empty */
    uint32_t main;   /* the position of the largest, preferring one that is not constant */
    bool rescaled;
} joined_inputs;

static snug_status shape_as_joined(snug_node *node, const snug_arg *input, int32_t axis, snug_shape *shape) {
    *shape = input->tensor.shape;
    return node->op->code == SNUG_CODE_PACK ? snug_insert_axis(node, shape, axis, 1) : SNUG_OK;
}

/* An 8-bit CONCATENATION converts between scales as it copies. The loader does so for the others. */
static bool piece_needs_rescaling(const snug_node *node, const snug_model_tensor *input,
                                  const snug_model_tensor *output) {
    if (node->op->code == SNUG_CODE_PACK || (input->type != SNUG_UINT8 && input->type != SNUG_INT8)) return false;
    return input->scale > 0 && output->scale > 0 && !snug_same_quantization(input, output);
}

static snug_status survey_joined_inputs(snug_node *node, const snug_arg *output, joined_inputs *joined) {
    uint32_t main_weight = 0;
    for (uint32_t i = 0; i < snug_input_total(node); i++) {
        snug_arg input = snug_node_input(node, i);
        SNUG_REQUIRE(node, input.present, "input %u is omitted", (unsigned)i);
        SNUG_TRY(snug_require_type(node, &input, output->tensor.type));
        snug_shape shape;
        SNUG_TRY(shape_as_joined(node, &input, joined->axis, &shape));
        SNUG_REQUIRE(node, shape.rank == joined->shape.rank, "inputs 0 and %u differ in rank", (unsigned)i);
        int32_t *total = &joined->shape.dims[joined->axis];
        shape.dims[joined->axis] = *total = snug_extent((int64_t)*total + shape.dims[joined->axis]);
        SNUG_REQUIRE(node, snug_same_shape(&shape, &joined->shape), "inputs 0 and %u differ in shape outside axis %d",
                     (unsigned)i, (int)joined->axis);
        if (!input.tensor.count) continue;
        joined->pieces++;
        joined->rescaled |= piece_needs_rescaling(node, &input.tensor, &output->tensor);
        uint32_t weight = input.tensor.data ? 1 : input.tensor.count + 1;
        if (weight > main_weight) {
            main_weight = weight;
            joined->main = i;
        }
    }
    return SNUG_OK;
}

static snug_rescaled_piece describe_piece(const snug_node *node, const snug_arg *input, const snug_arg *output,
                                          uint32_t rounds) {
    uint8_t flip = input->tensor.type == SNUG_INT8 ? 0x80 : 0;
    snug_rescaled_piece entry = {{input->tensor.bytes / rounds, input->tensor.bytes / input->rows}, 1, 0, 0, flip};
    if (piece_needs_rescaling(node, &input->tensor, &output->tensor)) {
        entry.scale = input->tensor.scale * (1 / output->tensor.scale);
        entry.input_zero_point = (uint8_t)(input->tensor.zero_point ^ flip);
        entry.output_zero_point = (uint8_t)(output->tensor.zero_point ^ flip);
    }
    return entry;
}

static snug_byte_span span_behind_piece(const void *context, snug_byte_span output) {
    return (snug_byte_span){snug_piece_bytes_before(context, output.first),
                            snug_piece_bytes_before(context, output.end)};
}

static snug_status emit_concatenation(snug_node *node, const joined_inputs *joined, const snug_arg *output,
                                      uint32_t rows) {
    uint32_t rounds = snug_shape_span(&joined->shape, 0, joined->axis);
    uint32_t entry_bytes = joined->rescaled ? sizeof(snug_rescaled_piece) : sizeof(snug_joined_piece);
    snug_ref table_ref;
    uint8_t *table = snug_new_table(node, (uint64_t)joined->pieces * entry_bytes, &table_ref);
    if (!table) return snug_node_status(node);

    snug_concatenate_params params = {output->tensor.bytes / rows, output->tensor.bytes / rounds};
    snug_kernel_id kernel = joined->rescaled ? SNUG_KERNEL(snug_concatenate_rescaled) : SNUG_KERNEL(snug_concatenate);
    if (!joined->rescaled) snug_override_concatenate(node, NULL, &kernel);
    snug_begin_step(node, kernel, rows);
    snug_write_rows(node, output);
    snug_use(node, table_ref);
    snug_piece_place place = {0, 0, params.round_bytes};
    for (uint32_t i = 0; i < snug_input_total(node); i++) {
        snug_arg input = snug_node_input(node, i);
        if (!input.tensor.count) continue;
        snug_rescaled_piece entry = describe_piece(node, &input, output, rounds);
        memcpy(table, &entry, entry_bytes);
        table += entry_bytes;
        place.start += place.bytes;
        place.bytes = entry.piece.bytes;
        snug_read_spans(node, &input, &(snug_move){params.row_bytes, entry.piece.input_row_bytes}, rows,
                        span_behind_piece, &place);
    }
    return snug_end_step(node, &params, sizeof params,
                         SNUG_FINDS_EACH_ROW | (rounds == 1 && !joined->rescaled ? SNUG_JOINS : 0));
}

static snug_status prepare_joining(snug_node *node, int32_t axis) {
    snug_arg input = snug_node_input(node, 0), output = snug_node_output(node, 0);
    joined_inputs joined = {.axis = axis};
    SNUG_TRY(snug_resolve_axis(node, input.tensor.shape.rank + (node->op->code == SNUG_CODE_PACK), &joined.axis));
    SNUG_TRY(shape_as_joined(node, &input, joined.axis, &joined.shape));
    joined.shape.dims[joined.axis] = 0;
    SNUG_TRY(survey_joined_inputs(node, &output, &joined));
    snug_fetch_input(node, joined.main, &input);
    SNUG_TRY(snug_moved_output(node, 0, &input, &joined.shape, &output));
    if (joined.pieces <= 1 && !joined.rescaled) return snug_forward(node, &input, &output);
    return emit_concatenation(node, &joined, &output,
                              joined.pieces > MOST_PIECES_BY_ROWS ? 1 : snug_moved_rows(&input, &output));
}

static snug_status prepare_concatenation(snug_node *node) {
    uint8_t activation = snug_field_u8(&node->source.options, SNUG_CONCATENATION_ACTIVATION_SLOT, SNUG_ACTIVATION_NONE);
    SNUG_SUPPORT(node, activation == SNUG_ACTIVATION_NONE, "fused activation %d is not taken", activation);
    int32_t axis = snug_field_i32(&node->source.options, SNUG_CONCATENATION_AXIS_SLOT, 0);
    return prepare_joining(node, axis);
}

static snug_status prepare_pack(snug_node *node) {
    return prepare_joining(node, snug_field_i32(&node->source.options, PACK_AXIS_SLOT, 0));
}

const snug_operator snug_op_concatenation = {.prepare = prepare_concatenation,
                                             .code = SNUG_CODE_CONCATENATION,
                                             .options = SNUG_OPTIONS_CONCATENATION,
                                             .min_inputs = 1,
                                             .max_inputs = SNUG_ANY_NUMBER,
                                             .outputs = 1,
                                             .absorbs = SNUG_ABSORBS_SLICING,
                                             .convert = snug_convert_inputs};
const snug_operator snug_op_pack = {.prepare = prepare_pack,
                                    .code = SNUG_CODE_PACK,
                                    .options = SNUG_OPTIONS_PACK,
                                    .min_inputs = 1,
                                    .max_inputs = SNUG_ANY_NUMBER,
                                    .outputs = 1,
                                    .convert = snug_convert_inputs};
