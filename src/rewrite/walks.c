#include "rewrite/walks.h"

#include "ops/options.h"
#include "rewrite/pattern.h"

void snug_simplify_walk(snug_walk *walk) {
    int32_t kept = 0;
    for (int32_t i = 0; i < walk->rank; i++) {
        snug_strided_axis axis = walk->axes[i];
        if (axis.extent == 1) continue;
        if (kept && walk->axes[kept - 1].stride == (int64_t)axis.stride * axis.extent)
            axis.extent *= walk->axes[--kept].extent;
        walk->axes[kept++] = axis;
    }
    walk->rank = kept;
}

/* A position in a walk is a number with one digit for each of its axes. Another walk composes with it if each of its
 * own axes counts in whole digits, and if no digit ever carries. `highest` is what each digit reaches, by the axes
 * composed so far.
 *
 * This puts the axes that one of the outer walk's becomes before those that `composed` has. */
static bool compose_axis(const snug_walk *digits, uint32_t *highest, snug_strided_axis axis, snug_walk *composed) {
    if (axis.stride <= 0) return false;
    uint32_t stride = (uint32_t)axis.stride, unit = 1;
    for (int32_t at = digits->rank; at-- && axis.extent > 1; unit *= digits->axes[at].extent) {
        snug_strided_axis digit = digits->axes[at];
        if (stride >= unit * digit.extent) continue;
        uint32_t step = stride / unit, extent = axis.extent;
        if (stride % unit || composed->rank == SNUG_MAX_STRIDED_AXES) return false;
        if ((extent - 1) * step >= digit.extent) {
            extent = digit.extent / step;
            if (digit.extent % step || axis.extent % extent) return false;
        }
        highest[at] += (extent - 1) * step;
        if (highest[at] >= digit.extent) return false;
        for (int32_t moved = composed->rank++; moved; moved--) composed->axes[moved] = composed->axes[moved - 1];
        composed->axes[0] = (snug_strided_axis){extent, (int32_t)step * digit.stride};
        axis.extent /= extent;
        stride *= extent;
    }
    return axis.extent == 1;
}

SNUG_OWN_FRAME bool snug_compose_walks(snug_walk *inner, snug_walk *outer) {
    snug_simplify_walk(inner);
    snug_simplify_walk(outer);
    snug_walk composed = {.start = inner->start};
    uint32_t highest[SNUG_MAX_STRIDED_AXES], unit = 1;
    for (int32_t at = inner->rank; at--; unit *= inner->axes[at].extent) {
        highest[at] = (uint32_t)outer->start / unit % inner->axes[at].extent;
        composed.start += (int32_t)highest[at] * inner->axes[at].stride;
    }
    for (int32_t axis = outer->rank; axis--;)
        if (!compose_axis(inner, highest, outer->axes[axis], &composed)) return false;
    *outer = composed;
    snug_simplify_walk(outer);
    return true;
}

bool snug_walk_one_index(const snug_node *gather, const snug_shape *from, snug_walk *walk, snug_shape *shape) {
    int32_t axis = snug_field_i32(&gather->source.options, GATHER_AXIS_SLOT, 0), index;
    snug_model_tensor indices;
    if (axis < 0) axis += from->rank;
    if (axis < 0 || axis >= from->rank || snug_field_i32(&gather->source.options, GATHER_BATCH_DIMS_SLOT, 0) ||
        !snug_peek_constant(gather, snug_int_at(gather->source.inputs, 1), &indices) || indices.shape.rank > 1 ||
        !snug_peek_ints(gather, 1, 1, &index) || index < 0 || index >= from->dims[axis])
        return false;
    *walk = snug_plain_walk(from);
    snug_narrow_walk(walk, axis, index, 1, 1);
    *shape = (snug_shape){0};
    for (int32_t i = 0; i < from->rank; i++)
        if (i != axis || indices.shape.rank) shape->dims[shape->rank++] = (int32_t)walk->axes[i].extent;
    return true;
}
