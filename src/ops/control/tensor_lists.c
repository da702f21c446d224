/* TensorFlow's operators on lists of a fixed length, which the converter leaves in a recurrent layer whose batch is
 * unknown. Their options and their `element_shape` inputs only repeat what the items show, and are not read. */
#include "builder/bindings.h"
#include "builder/flex_options.h"
#include "builder/move.h"
#include "builder/rules.h"
#include "kernels/portable/set_item.h"
#include "ops/control/list_storage.h"

#include <snug/operators.h>

enum { LIST_INPUT, LIST_INDEX_INPUT, LIST_ITEM_INPUT };
enum { RESERVED_LENGTH_INPUT = 1 };

static snug_status find_input_list(snug_node *node, snug_ref *handle) {
    return snug_find_tensor_list(node, node->builder->depth, snug_int_at(node->source.inputs, LIST_INPUT), handle);
}

/* A list has no quantization in which to keep its items. */
static snug_status require_listable(snug_node *node, const snug_arg *arg) {
    if (!snug_element_bytes(arg) || arg->tensor.type == SNUG_RESOURCE) return snug_refuse_type(node, arg);
    SNUG_SUPPORT(node, !arg->tensor.scales.count, "tensor %d is quantized, which a list's items cannot be",
                 (int)arg->index);
    return snug_node_status(node);
}

static snug_status shape_list_by_item(snug_node *node, snug_ref handle, const snug_arg *item) {
    SNUG_TRY(require_listable(node, item));
    SNUG_SUPPORT(node, item->tensor.count, "tensor %d is empty, which a list's items cannot be", (int)item->index);
    snug_shape stacked = item->tensor.shape;
    SNUG_TRY(snug_insert_axis(node, &stacked, 0, snug_tensor_list_of(node, handle)->shape.dims[0]));
    return snug_shape_tensor_list(node, handle, item->tensor.type, &stacked);
}

static SNUG_OWN_FRAME snug_status read_list_index(snug_node *node) {
    snug_arg index;
    snug_fetch_input(node, LIST_INDEX_INPUT, &index);
    SNUG_TRY(snug_require_scalar(node, &index, SNUG_INT32));
    snug_read(node, &index);
    return snug_node_status(node);
}

static snug_status prepare_list_reserve(snug_node *node) {
    int32_t length;
    snug_ref handle;
    SNUG_TRY(snug_read_ints(node, RESERVED_LENGTH_INPUT, 1, &length));
    if (length < 1)
        return snug_refuse(node, SNUG_ERROR_DYNAMIC_SHAPE,
                           "its list starts with %d items, and cannot grow; give the TensorArray its full size",
                           (int)length);
    SNUG_TRY(snug_new_tensor_list(node, length, &handle));
    return snug_bind_tensor_list(node, 0, handle);
}

/* The list borrows the tensor's bytes. It copies a variable's, which may change. */
static snug_status prepare_list_from_tensor(snug_node *node) {
    snug_arg input;
    snug_ref handle;
    snug_fetch_input(node, 0, &input);
    SNUG_TRY(require_listable(node, &input));
    SNUG_SUPPORT(node, input.tensor.shape.rank && input.tensor.count, "tensor %d has no items", (int)input.index);
    SNUG_REQUIRE(node, snug_ref_region(input.ref) != SNUG_REGION_ABSENT, "tensor %d has no values", (int)input.index);
    SNUG_TRY(snug_new_tensor_list(node, 0, &handle));
    snug_tensor_list *list = snug_tensor_list_of(node, handle);
    list->shape = input.tensor.shape;
    list->type = (uint16_t)input.tensor.type;
    list->items = input.ref;
    if (input.tensor.is_variable) SNUG_TRY(snug_copy_tensor_list(node, &handle));
    return snug_bind_tensor_list(node, 0, handle);
}

static SNUG_OWN_FRAME snug_status write_list_item(snug_node *node, snug_ref handle) {
    snug_arg item, items;
    snug_fetch_input(node, LIST_ITEM_INPUT, &item);
    SNUG_TRY(shape_list_by_item(node, handle, &item));
    snug_describe_items(node, handle, &items);
    snug_set_item_params params = {(uint32_t)items.tensor.shape.dims[0], item.tensor.bytes};
    snug_begin_step(node, SNUG_KERNEL(snug_set_item), 1);
    snug_write(node, &items);
    snug_read(node, &item);
    SNUG_TRY(read_list_index(node));
    return snug_end_step(node, &params, sizeof params, SNUG_STEP_BARRIER);
}

static snug_status prepare_list_set_item(snug_node *node) {
    snug_ref handle;
    SNUG_TRY(find_input_list(node, &handle));
    if (!snug_consume_tensor_list(node, LIST_INPUT, handle)) SNUG_TRY(snug_copy_tensor_list(node, &handle));
    SNUG_TRY(write_list_item(node, handle));
    return snug_bind_tensor_list(node, 0, handle);
}

static void remove_first_axis(snug_shape *shape) {
    if (shape->rank) shape->rank--;
    for (int32_t axis = 0; axis < shape->rank; axis++) shape->dims[axis] = shape->dims[axis + 1];
}

/* Opens a list and the output that is read from it. If no item has been written yet, the output's declared shape
 * decides theirs. */
static snug_status open_list_read(snug_node *node, bool stacks, snug_ref *handle, snug_arg *items, snug_arg *output) {
    if (snug_tensor_list_of(node, *handle)->items == SNUG_ABSENT) SNUG_TRY(snug_copy_tensor_list(node, handle));
    snug_fetch_output(node, 0, output);
    SNUG_TRY(require_listable(node, output));
    if (!snug_tensor_list_of(node, *handle)->shape.rank) {
        if (stacks) remove_first_axis(&output->tensor.shape);
        SNUG_TRY(shape_list_by_item(node, *handle, output));
    }
    snug_describe_items(node, *handle, items);
    snug_shape shape = items->tensor.shape;
    if (!stacks) remove_first_axis(&shape);
    return snug_moved_output(node, 0, items, &shape, output);
}

static snug_status prepare_list_get_item(snug_node *node) {
    snug_ref handle;
    snug_arg items, output;
    SNUG_TRY(find_input_list(node, &handle));
    snug_consume_tensor_list(node, LIST_INPUT, handle);
    SNUG_TRY(open_list_read(node, false, &handle, &items, &output));
    snug_gather_params params = {.block_bytes = output.tensor.bytes,
                                 .outer = 1,
                                 .extent = (uint32_t)items.tensor.shape.dims[0],
                                 .picks = 1,
                                 .index_bytes = sizeof(int32_t)};
    snug_begin_move(node, SNUG_KERNEL(snug_gather), &items, &output, &params.move, NULL);
    SNUG_TRY(read_list_index(node));
    return snug_end_step(node, &params, sizeof params, 0);
}

/* The output is the list's own memory if nothing can write that again. */
static snug_status prepare_list_stack(snug_node *node) {
    snug_ref handle;
    snug_arg items, output;
    SNUG_TRY(find_input_list(node, &handle));
    bool is_last_use = snug_consume_tensor_list(node, LIST_INPUT, handle);
    SNUG_TRY(open_list_read(node, true, &handle, &items, &output));
    const snug_tensor_list *list = snug_tensor_list_of(node, handle);
    if (list->writer == SNUG_NO_WRITER || (is_last_use && list->home == node->builder->depth))
        return snug_forward(node, &items, &output);
    return snug_copy_tensor(node, &items, &output, 0);
}

#define LIST_OPERATOR(name, prepare, inputs) \
    { SNUG_BY_NAME("FlexTensorList" name, prepare, inputs, 1), .rules = SNUG_BRINGS(&snug_rule_carried_lists) }

const snug_operator snug_op_tensor_list_reserve = LIST_OPERATOR("Reserve", prepare_list_reserve, 2);
const snug_operator snug_op_tensor_list_from_tensor = LIST_OPERATOR("FromTensor", prepare_list_from_tensor, 2);
const snug_operator snug_op_tensor_list_set_item = LIST_OPERATOR("SetItem", prepare_list_set_item, 3);
const snug_operator snug_op_tensor_list_get_item = LIST_OPERATOR("GetItem", prepare_list_get_item, 3);
const snug_operator snug_op_tensor_list_stack = LIST_OPERATOR("Stack", prepare_list_stack, 2);
