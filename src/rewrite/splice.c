/* The converter stores each step's result of a recurrent loop as
 *
 *     list = CONCATENATION(SLICE(list, [0, ...], [i, -1, ...]), item, SLICE(list, [i + 1, 0, ...], [-1, ...]))
 *
 * The slices' shapes vary with i but the whole's does not, so the three become one step that overwrites the item. */
#include "kernels/portable/splice.h"
#include "builder/move.h"
#include "builder/rules.h"
#include "ops/options.h"
#include "rewrite/pattern.h"
#include "weights/quantization.h"

enum { SLICED_TENSOR, SLICE_BEGINS, SLICE_SIZES };

/* True if the input at `varying` is computed, and the other vector takes everything from the start or to the end. */
static bool slice_varies_only_in(snug_node *slice, uint32_t varying) {
    bool is_head = varying == SLICE_SIZES;
    snug_arg list = snug_node_input(slice, SLICED_TENSOR), computed = snug_node_input(slice, varying);
    snug_arg fixed = snug_node_input(slice, is_head ? SLICE_BEGINS : SLICE_SIZES);
    uint32_t rank = (uint32_t)list.tensor.shape.rank;
    if (!list.tensor.count || list.tensor.is_variable || computed.tensor.data || computed.tensor.is_variable)
        return false;
    if (!rank || computed.tensor.count != rank || computed.tensor.type != SNUG_INT32) return false;
    if (!fixed.tensor.data || fixed.tensor.count != rank || fixed.tensor.type != SNUG_INT32) return false;
    const int32_t *values = fixed.tensor.data;
    for (uint32_t axis = 0; axis < rank; axis++)
        if (values[axis] != (is_head ? 0 : -1)) return false;
    return true;
}

/* True for a SLICE that has the form of either of those, and that only concatenations read. */
static bool may_be_list_part(snug_node *slice) {
    snug_arg part = snug_node_output(slice, 0);
    return part.absorbed & SNUG_ABSORBS_SLICING && snug_shape_is_open(&part.tensor) &&
           (slice_varies_only_in(slice, SLICE_SIZES) || slice_varies_only_in(slice, SLICE_BEGINS));
}

static bool item_fits_list(const snug_arg *item, const snug_arg *list) {
    snug_shape widened = item->tensor.shape;
    widened.dims[0] = list->tensor.shape.dims[0];
    return !item->deferred && item->tensor.type == list->tensor.type && item->tensor.count <= list->tensor.count &&
           snug_same_shape(&widened, &list->tensor.shape);
}

static snug_status refuse_varying_pieces(snug_node *node) {
    return snug_refuse(node, SNUG_ERROR_DYNAMIC_SHAPE,
                       "it joins a SLICE whose shape depends on the input's values; make the slice's bounds constant");
}

/* Anything but the form above is SNUG_ERROR_DYNAMIC_SHAPE. */
static snug_status emit_overwritten_item(snug_node *node) {
    int32_t axis = snug_field_i32(&node->source.options, SNUG_CONCATENATION_AXIS_SLOT, 0);
    snug_arg head = snug_node_input(node, 0), item = snug_node_input(node, 1), tail = snug_node_input(node, 2);
    if (axis != 0 || snug_input_total(node) != 3 || !head.deferred || !tail.deferred)
        return refuse_varying_pieces(node);
    snug_node before = snug_producer(node, &head), after = snug_producer(node, &tail);
    snug_arg list = snug_node_input(&before, SLICED_TENSOR), output = snug_node_output(node, 0);
    if (!slice_varies_only_in(&before, SLICE_SIZES) || !slice_varies_only_in(&after, SLICE_BEGINS) ||
        snug_node_input(&after, SLICED_TENSOR).index != list.index || !item_fits_list(&item, &list))
        return refuse_varying_pieces(node);
    SNUG_TRY(snug_require_same_quantization(node, &list, &output));
    SNUG_TRY(snug_require_same_quantization(node, &item, &output));
    SNUG_TRY(snug_moved_output(node, 0, &list, &list.tensor.shape, &output));

    const snug_shape *shape = &list.tensor.shape;
    snug_splice_params params = {.entry_bytes = list.tensor.bytes / (uint32_t)shape->dims[0],
                                 .item_entries = item.tensor.shape.dims[0],
                                 .rank = shape->rank};
    for (int32_t i = 0; i < shape->rank; i++) params.extents[i] = shape->dims[i];
    snug_arg sizes = snug_node_input(&before, SLICE_SIZES), begins = snug_node_input(&after, SLICE_BEGINS);
    snug_begin_step(node, SNUG_KERNEL(snug_splice), 1);
    snug_write_rows(node, &output);
    snug_read_rows(node, &list);
    snug_read(node, &item);
    snug_read(node, &sizes);
    snug_read(node, &begins);
    return snug_end_step(node, &params, SNUG_BYTES_UP_TO(params, extents, shape->rank), SNUG_IN_PLACE);
}

static bool match_splice(snug_node *node, snug_match *match) {
    (void)match;
    if (node->source.code == SNUG_CODE_SLICE) return may_be_list_part(node);
    if (node->source.code != SNUG_CODE_CONCATENATION ||
        snug_field_u8(&node->source.options, SNUG_CONCATENATION_ACTIVATION_SLOT, SNUG_ACTIVATION_NONE))
        return false;
    for (uint32_t i = 0; i < snug_input_total(node); i++)
        if (snug_node_input(node, i).deferred) return true;
    return false;
}

static snug_status emit_splice(snug_node *node, const snug_match *match) {
    return node->source.code == SNUG_CODE_SLICE ? snug_leave_to_readers(node, match) : emit_overwritten_item(node);
}

const snug_rule snug_rule_splice = {
    .id = SNUG_RULE_ID(splice), .match = match_splice, .emit = emit_splice, .required = true};
