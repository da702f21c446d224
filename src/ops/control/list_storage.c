#include "ops/control/list_storage.h"

#include "builder/bindings.h"
#include "kernels/portable/move.h"
#include "runtime/flow.h"
#include <string.h>

_Static_assert(offsetof(snug_fill_params, row_bytes) == offsetof(snug_row_size, row_bytes),
               "a list's first step is given its size in the same way, whichever kernel it has");

snug_tensor_list *snug_tensor_list_of(const snug_node *node, snug_ref handle) {
    return snug_list_item(node->builder, SNUG_LIST_NOTES, (uint32_t)(-1 - snug_ref_offset(handle)));
}

snug_status snug_new_tensor_list(snug_node *node, int32_t length, snug_ref *handle) {
    snug_builder *builder = node->builder;
    *handle = snug_make_ref(SNUG_REGION_ABSENT, -1 - (int32_t)snug_list_count(builder, SNUG_LIST_NOTES));
    snug_tensor_list *list = snug_list_append(builder, SNUG_LIST_NOTES, sizeof *list / sizeof(uint32_t));
    if (!list) return builder->status;
    list->shape.dims[0] = length;
    list->items = list->original = SNUG_ABSENT;
    list->home = (uint8_t)builder->depth;
    list->writer = SNUG_NO_WRITER;
    return SNUG_OK;
}

snug_status snug_find_tensor_list(snug_node *node, uint32_t depth, int32_t tensor, snug_ref *handle) {
    const snug_binding *binding = snug_binding_of(node->builder, depth, tensor);
    *handle = binding->ref;
    SNUG_SUPPORT(node, binding->kind == SNUG_BOUND && snug_is_list_handle(*handle),
                 "tensor %d is not a list that the model makes as it runs", (int)tensor);
    return snug_node_status(node);
}

SNUG_OWN_FRAME snug_status snug_bind_tensor_list(snug_node *node, uint32_t output_position, snug_ref handle) {
    snug_arg output;
    snug_fetch_output(node, output_position, &output);
    SNUG_REQUIRE(node, output.tensor.type == SNUG_RESOURCE, "tensor %d has type %s; expected a list", (int)output.index,
                 snug_type_name(output.tensor.type));
    return snug_bind(node, node->builder->depth, &output, handle);
}

bool snug_consume_tensor_list(snug_node *node, uint32_t position, snug_ref handle) {
    snug_binding *binding = snug_own_binding(node, snug_int_at(node->source.inputs, position));
    if (!binding->reads || binding->reads == SNUG_MANY_READS) return false;
    binding->reads = (binding->reads - 1u) & SNUG_MANY_READS;
    return !binding->reads && snug_tensor_list_of(node, handle)->writer == node->builder->depth;
}

void snug_describe_items(const snug_node *node, snug_ref handle, snug_arg *items) {
    const snug_tensor_list *list = snug_tensor_list_of(node, handle);
    memset(items, 0, sizeof *items);
    items->present = true;
    items->rows = 1;
    items->index = -1;
    items->ref = list->items;
    items->tensor.type = (snug_type)list->type;
    items->tensor.shape = list->shape;
    if (list->shape.rank) snug_measure(items->tensor.type, &list->shape, &items->tensor.count, &items->tensor.bytes);
}

/* Every write of a list is a barrier, so that the reads of what it replaces stay before it. */
static SNUG_OWN_FRAME snug_status write_all_items(snug_node *node, snug_ref from, snug_ref to) {
    bool clears = snug_tensor_list_of(node, from)->items == SNUG_ABSENT;
    snug_arg items;
    snug_describe_items(node, to, &items);
    snug_fill_params params = {items.tensor.bytes, 1};
    snug_begin_step(node, clears ? SNUG_KERNEL(snug_fill) : SNUG_KERNEL(snug_copy_rows), 1);
    snug_write(node, &items);
    snug_describe_items(node, from, &items);
    items.present = !clears;
    snug_read(node, &items);
    return snug_end_step(node, &params, clears ? sizeof params : sizeof(snug_row_size), SNUG_STEP_BARRIER);
}

snug_status snug_copy_tensor_list(snug_node *node, snug_ref *handle) {
    snug_builder *builder = node->builder;
    snug_ref from = *handle, items = snug_new_value(builder, 0, SNUG_VALUE_PINNED);
    SNUG_TRY(snug_new_tensor_list(node, 0, handle));
    snug_tensor_list *copy = snug_tensor_list_of(node, *handle);
    const snug_tensor_list *original = snug_tensor_list_of(node, from);
    copy->shape = original->shape;
    copy->type = original->type;
    copy->items = items;
    copy->writer = copy->home;
    if (original->items != SNUG_ABSENT) copy->original = from;
    uint32_t count;
    if (copy->shape.rank)
        snug_measure((snug_type)copy->type, &copy->shape, &count, &snug_value_of(builder, items)->bytes);
    SNUG_TRY(write_all_items(node, from, *handle));
    snug_tensor_list_of(node, *handle)->first_step_at = builder->step.record_at;
    return SNUG_OK;
}

static snug_status refuse_varying_list(snug_node *node) {
    return snug_refuse(node, SNUG_ERROR_DYNAMIC_SHAPE,
                       "a list's length, or the type or shape of its items, varies; give the TensorArray one of each");
}

snug_status snug_shape_tensor_list(snug_node *node, snug_ref handle, snug_type type, const snug_shape *stacked) {
    uint32_t count, bytes;
    if (!snug_measure(type, stacked, &count, &bytes))
        return snug_refuse(node, SNUG_ERROR_LIMIT, "its list passes the limit of %u bytes", SNUG_MAX_BYTES);
    while (handle != SNUG_ABSENT) {
        snug_tensor_list *list = snug_tensor_list_of(node, handle);
        if (list->shape.dims[0] != stacked->dims[0]) return refuse_varying_list(node);
        if (list->shape.rank)
            return list->type == type && snug_same_shape(&list->shape, stacked) ? SNUG_OK : refuse_varying_list(node);
        list->shape = *stacked;
        list->type = (uint16_t)type;
        snug_value_of(node->builder, list->items)->bytes = bytes;
        snug_row_size *size =
            (void *)snug_step_params((const void *)(node->builder->arena->tail_end + list->first_step_at));
        size->row_bytes = bytes;
        handle = list->original;
    }
    return SNUG_OK;
}

snug_status snug_overwrite_tensor_list(snug_node *node, snug_ref from, snug_ref to) {
    if (snug_tensor_list_of(node, from)->items == SNUG_ABSENT) SNUG_TRY(snug_copy_tensor_list(node, &from));
    bool from_has_shape = snug_tensor_list_of(node, from)->shape.rank != 0;
    const snug_tensor_list *shaped = snug_tensor_list_of(node, from_has_shape ? from : to);
    if (!shaped->shape.rank)
        return snug_refuse(node, SNUG_ERROR_DYNAMIC_SHAPE,
                           "it replaces a list before any item has shown their shape; write an item first");
    SNUG_TRY(snug_shape_tensor_list(node, from_has_shape ? to : from, (snug_type)shaped->type, &shaped->shape));
    return write_all_items(node, from, to);
}
