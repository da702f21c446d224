#include "builder/arguments.h"

#include "kernels/elements.h"

snug_status snug_read_ints(snug_node *node, uint32_t position, int32_t count, int32_t *values) {
    snug_arg arg;
    snug_fetch_input(node, position, &arg);
    SNUG_REQUIRE(node, arg.tensor.count == (uint32_t)count, "input %u has %u values, expected %d", (unsigned)position,
                 (unsigned)arg.tensor.count, (int)count);
    return count ? snug_constant_ints(node, &arg, values, (uint32_t)count) : snug_node_status(node);
}

static bool same_but_for_unit_axes(const snug_shape *a, const snug_shape *b) {
    for (int32_t i = 0, k = 0;; i++, k++) {
        while (i < a->rank && a->dims[i] == 1) i++;
        while (k < b->rank && b->dims[k] == 1) k++;
        if (i >= a->rank || k >= b->rank) return i >= a->rank && k >= b->rank;
        if (a->dims[i] != b->dims[k]) return false;
    }
}

snug_shape snug_shape_as_declared(snug_node *node, uint32_t position, const snug_shape *shape) {
    snug_arg output;
    snug_fetch_output(node, position, &output);
    if (output.tensor.shape.rank == shape->rank || snug_shape_is_open(&output.tensor)) return *shape;
    return same_but_for_unit_axes(&output.tensor.shape, shape) ? output.tensor.shape : *shape;
}

snug_status snug_read_axis(snug_node *node, uint32_t position, int32_t rank, int32_t *axis) {
    SNUG_TRY(snug_read_ints(node, position, 1, axis));
    return snug_resolve_axis(node, rank, axis);
}

static snug_status require_storable_rank(snug_node *node, int32_t rank) {
    if (rank <= SNUG_MAX_RANK) return SNUG_OK;
    return snug_refuse(node, SNUG_ERROR_LIMIT, "rank %d is above the limit of %d", (int)rank, SNUG_MAX_RANK);
}

snug_status snug_read_shape(snug_node *node, uint32_t position, snug_shape *shape) {
    snug_arg extents;
    snug_fetch_input(node, position, &extents);
    *shape = (snug_shape){.rank = (int32_t)extents.tensor.count};
    SNUG_TRY(require_storable_rank(node, shape->rank));
    if (extents.tensor.type == SNUG_INT8 || extents.tensor.type == SNUG_INT16) {
        SNUG_TRY(snug_require_constant(node, &extents));
        for (uint32_t axis = 0; axis < extents.tensor.count; axis++)
            shape->dims[axis] = snug_get_stored(extents.tensor.type, extents.tensor.data, axis);
    } else {
        SNUG_TRY(shape->rank ? snug_constant_ints(node, &extents, shape->dims, extents.tensor.count)
                             : snug_node_status(node));
    }
    for (int32_t axis = 0; axis < shape->rank; axis++)
        SNUG_REQUIRE(node, shape->dims[axis] >= 0, "extent %d is negative", (int)shape->dims[axis]);
    return SNUG_OK;
}

snug_status snug_require_indices(snug_node *node, const snug_arg *arg) {
    snug_type type = arg->tensor.type;
    return type == SNUG_INT16 || type == SNUG_INT32 || type == SNUG_INT64 ? SNUG_OK : snug_refuse_type(node, arg);
}

snug_status snug_require_scalar(snug_node *node, const snug_arg *arg, snug_type type) {
    SNUG_REQUIRE(node, arg->tensor.count == 1, "tensor %d has %u values, expected 1", (int)arg->index,
                 (unsigned)arg->tensor.count);
    return snug_require_type(node, arg, type);
}

snug_status snug_insert_axis(snug_node *node, snug_shape *shape, int32_t axis, int32_t extent) {
    SNUG_TRY(require_storable_rank(node, shape->rank + 1));
    for (int32_t moved = shape->rank++; moved > axis; moved--) shape->dims[moved] = shape->dims[moved - 1];
    shape->dims[axis] = extent;
    return SNUG_OK;
}
