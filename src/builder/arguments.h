/* Reads the inputs that steer an operator: axes, shapes and a number or two for each axis. */
#ifndef SNUG_BUILDER_ARGUMENTS_H
#define SNUG_BUILDER_ARGUMENTS_H

#include "builder/node.h"

/* The input at `position` must hold exactly `count` integers. */
snug_status snug_read_ints(snug_node *node, uint32_t position, int32_t count, int32_t *values);

/* True if the input at `position` only gets its values as the model runs. */
static inline bool snug_is_computed(snug_node *node, uint32_t position) {
    return !snug_node_input(node, position).tensor.data;
}

/* `shape`, or the one that an output declares if the two differ only by axes of extent 1, which TFLM does not mind. */
snug_shape snug_shape_as_declared(snug_node *node, uint32_t position, const snug_shape *shape);

/* One integer in [-rank, rank), stored in [0, rank). */
snug_status snug_read_axis(snug_node *node, uint32_t position, int32_t rank, int32_t *axis);

/* A list of extents in any signed integer type, none of them negative. */
snug_status snug_read_shape(snug_node *node, uint32_t position, snug_shape *shape);

/* Fails unless the tensor is int16, int32 or int64. It need not be constant. */
snug_status snug_require_indices(snug_node *node, const snug_arg *arg);

/* Fails unless the tensor has one element, of this type. It need not be constant. */
snug_status snug_require_scalar(snug_node *node, const snug_arg *arg, snug_type type);

/* Adds an axis before `axis`, which is in [0, rank]. Fails past SNUG_MAX_RANK. */
snug_status snug_insert_axis(snug_node *node, snug_shape *shape, int32_t axis, int32_t extent);

/* The extent of the axis that is `back` before a shape's last, or 1 past its first, as broadcasting sees it. */
static inline uint32_t snug_extent_from_last(const snug_shape *shape, int32_t back) {
    return back < shape->rank ? (uint32_t)shape->dims[shape->rank - 1 - back] : 1;
}

#endif
