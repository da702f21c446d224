#include "rewrite/slices.h"

#include "ops/movement/slice.h"

bool snug_walk_constant_slice(snug_node *slice, const snug_shape *from, snug_walk *walk, snug_shape *shape) {
    snug_model_tensor argument;
    if (slice->source.code == SNUG_CODE_GATHER) return snug_walk_one_index(slice, from, walk, shape);
    if (slice->source.code == SNUG_CODE_STRIDED_SLICE) {
        for (uint32_t i = 1; i < snug_input_total(slice); i++)
            if (!snug_peek_constant(slice, snug_int_at(slice->source.inputs, i), &argument)) return false;
        return snug_walk_subscript(slice, from, walk, shape) == SNUG_OK;
    }
    int32_t begins[SNUG_MAX_RANK], sizes[SNUG_MAX_RANK];
    if (!snug_peek_ints(slice, 1, (uint32_t)from->rank, begins) ||
        !snug_peek_ints(slice, 2, (uint32_t)from->rank, sizes))
        return false;
    *walk = snug_plain_walk(from);
    *shape = *from;
    for (int32_t axis = 0; axis < from->rank; axis++) {
        if (begins[axis] < 0 || begins[axis] >= from->dims[axis]) return false;
        int32_t rest = from->dims[axis] - begins[axis], size = sizes[axis] == -1 ? rest : sizes[axis];
        if (size < 1 || size > rest) return false;
        snug_narrow_walk(walk, axis, begins[axis], size, 1);
        shape->dims[axis] = size;
    }
    return true;
}
