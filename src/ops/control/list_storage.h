/* The memory behind TensorFlow's tensor lists. A list's tensor is a handle that is resolved at load, and its items lie
 * end to end in one pinned value. A write gives a new list, which takes over the memory of the old one if nothing will
 * read that again, and is a copy otherwise.
 *
 * Converters leave the items' shape open, so the first item to be written decides it. By then the value and the step
 * that starts it may exist already, and are given their size afterwards. */
#ifndef SNUG_OPS_CONTROL_LIST_STORAGE_H
#define SNUG_OPS_CONTROL_LIST_STORAGE_H

#include "builder/lists.h"

enum { SNUG_NO_WRITER = SNUG_MAX_NESTING };

typedef struct snug_tensor_list {
    snug_shape shape; /* of all its items stacked; until they have a shape, of rank 0 with the length in dims[0] */
    snug_ref items;   /* SNUG_ABSENT for a list of zeros that has no memory */
    /* While it has no shape. */
    int32_t first_step_at; /* the record of the step that clears it, or copies it from `original` */
    snug_ref original;     /* a handle, or SNUG_ABSENT */
    uint16_t type;
    uint8_t home;   /* the depth of the frame that made it */
    uint8_t writer; /* the depth of the one frame that may write it in place, or SNUG_NO_WRITER */
} snug_tensor_list;

/* A handle is a ref to no memory. Its offset is negative, unlike that of a resource variable's. */
static inline bool snug_is_list_handle(snug_ref ref) {
    return snug_ref_region(ref) == SNUG_REGION_ABSENT && snug_ref_offset(ref) < 0;
}

/* The pointer lasts until one of the builder's lists next grows. */
snug_tensor_list *snug_tensor_list_of(const snug_node *node, snug_ref handle);

/* A list without memory, shape or writer. */
snug_status snug_new_tensor_list(snug_node *node, int32_t length, snug_ref *handle);

/* The list that a tensor of frames[depth] stands for. */
snug_status snug_find_tensor_list(snug_node *node, uint32_t depth, int32_t tensor, snug_ref *handle);
snug_status snug_bind_tensor_list(snug_node *node, uint32_t output_position, snug_ref handle);

/* Counts a read of the list at an input. True if it was the last, and the current frame may write the list. */
bool snug_consume_tensor_list(snug_node *node, uint32_t position, snug_ref handle);

/* Replaces the handle with that of a copy, which the current frame may write. */
snug_status snug_copy_tensor_list(snug_node *node, snug_ref *handle);

/* Copies one list into the memory of another, which must have some. */
snug_status snug_overwrite_tensor_list(snug_node *node, snug_ref from, snug_ref to);

/* Gives a list that has memory its type and stacked shape, or fails if it has others. */
snug_status snug_shape_tensor_list(snug_node *node, snug_ref handle, snug_type type, const snug_shape *stacked);

/* All of a list's items as one tensor, for a step to use. */
void snug_describe_items(const snug_node *node, snug_ref handle, snug_arg *items);

#endif
