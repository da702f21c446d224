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
 * own axes counts in whole digits, and if no digit ever carries. */
typedef struct walk_digits {
    snug_walk walk;
    uint32_t units[SNUG_MAX_STRIDED_AXES];   /* the positions that one count of each digit stands for */
    uint32_t highest[SNUG_MAX_STRIDED_AXES]; /* that each digit reaches, by the axes composed so far */
} walk_digits;

/* Puts the axes that one of the outer walk's becomes before those that `composed` has. */
static bool compose_axis(walk_digits *digits, snug_strided_axis axis, snug_walk *composed) {
    if (axis.stride <= 0) return false;
    uint32_t stride = (uint32_t)axis.stride;
    for (int32_t at = digits->walk.rank - 1; at >= 0 && axis.extent > 1; at--) {
        snug_strided_axis digit = digits->walk.axes[at];
        if (stride >= digits->units[at] * digit.extent) continue;
        uint32_t step = stride / digits->units[at], extent = axis.extent;
        if (stride % digits->units[at] || composed->rank == SNUG_MAX_STRIDED_AXES) return false;
        if ((extent - 1) * step >= digit.extent) {
            extent = digit.extent / step;
            if (digit.extent % step || axis.extent % extent) return false;
        }
        digits->highest[at] += (extent - 1) * step;
        if (digits->highest[at] >= digit.extent) return false;
        for (int32_t moved = composed->rank++; moved; moved--) composed->axes[moved] = composed->axes[moved - 1];
        composed->axes[0] = (snug_strided_axis){extent, (int32_t)step * digit.stride};
        axis.extent /= extent;
        stride *= extent;
    }
    return axis.extent == 1;
}

bool snug_compose_walks(const snug_walk *inner, const snug_walk *outer, snug_walk *composed) {
    walk_digits digits = {.walk = *inner};
    snug_simplify_walk(&digits.walk);
    *composed = (snug_walk){.start = inner->start};
    uint32_t unit = 1;
    for (int32_t at = digits.walk.rank; at--; unit *= digits.walk.axes[at].extent) {
        digits.units[at] = unit;
        digits.highest[at] = (uint32_t)outer->start / unit % digits.walk.axes[at].extent;
        composed->start += (int32_t)digits.highest[at] * digits.walk.axes[at].stride;
    }
    snug_walk simple = *outer;
    snug_simplify_walk(&simple);
    while (simple.rank--)
        if (!compose_axis(&digits, simple.axes[simple.rank], composed)) return false;
    snug_simplify_walk(composed);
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
