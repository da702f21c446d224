/* Operators whose outputs are parts of their input. */
#include "ops/movement/slice.h"

#include "builder/arguments.h"
#include "builder/rules.h"
#include "kernels/fixed.h"
#include "kernels/portable/gather.h"
#include "ops/movement/dynamic_slice.h"

#include <snug/operators.h>

enum { UNPACK_COUNT_SLOT, UNPACK_AXIS_SLOT };

/* Sizes that are computed as the model runs are taken if the model declares what they come to. */
static SNUG_OWN_FRAME snug_status read_slice_sizes(snug_node *node, int32_t rank, snug_shape *sizes) {
    if (snug_is_computed(node, 2)) {
        snug_arg output = snug_node_output(node, 0);
        *sizes = output.tensor.shape;
        if (sizes->rank == rank && !snug_shape_is_open(&output.tensor)) return SNUG_OK;
    }
    sizes->rank = rank;
    return snug_read_ints(node, 2, rank, sizes->dims);
}

/* A size of -1 depends on the begin, so without one it must come from the declared shape. */
static SNUG_OWN_FRAME bool resolve_sizes_without_begin(snug_node *node, snug_shape *sizes) {
    snug_model_tensor output = snug_node_output(node, 0).tensor;
    for (int32_t axis = 0; axis < sizes->rank; axis++) {
        if (sizes->dims[axis] >= 0) continue;
        if (sizes->dims[axis] != -1 || output.shape.rank != sizes->rank || snug_shape_is_open(&output)) return false;
        sizes->dims[axis] = output.shape.dims[axis];
    }
    return true;
}

static snug_status prepare_slice(snug_node *node) {
    snug_arg input = snug_node_input(node, 0);
    const snug_shape *from = &input.tensor.shape;
    snug_shape shape;
    SNUG_TRY(read_slice_sizes(node, from->rank, &shape));
    if (from->rank && snug_is_computed(node, 1) && resolve_sizes_without_begin(node, &shape))
        return snug_emit_dynamic_slice(node, &input, &shape, &shape);

    int32_t begin[SNUG_MAX_RANK];
    SNUG_TRY(snug_read_ints(node, 1, from->rank, begin));
    snug_walk walk = snug_plain_walk(from);
    for (int32_t axis = 0; axis < from->rank; axis++) {
        int32_t extent = from->dims[axis], *size = &shape.dims[axis];
        SNUG_REQUIRE(node, begin[axis] >= 0 && begin[axis] <= extent && *size >= -1 && *size <= extent - begin[axis],
                     "%d elements from %d do not fit in axis %d, of extent %d", (int)*size, (int)begin[axis], (int)axis,
                     (int)extent);
        if (*size == -1) *size = extent - begin[axis];
        snug_narrow_walk(&walk, axis, begin[axis], *size, 1);
    }
    return snug_emit_walk(node, &input, &walk, 0, &shape);
}

/* The entries of a subscript such as x[1:, ..., ::-2]. */
typedef struct slice_subscript {
    int32_t count;
    int32_t begin[SNUG_MAX_RANK], end[SNUG_MAX_RANK], step[SNUG_MAX_RANK];
    uint32_t masks[SNUG_END_IS_OFFSET_SLOT];
    bool end_is_offset;
} slice_subscript;

static bool entry_is(const slice_subscript *subscript, int32_t entry, int mask) {
    return subscript->masks[mask] >> entry & 1;
}

static SNUG_OWN_FRAME int32_t count_subscript_entries(snug_node *node) {
    snug_arg begins;
    snug_fetch_input(node, 1, &begins);
    return (int32_t)begins.tensor.count;
}

static snug_status read_subscript(snug_node *node, slice_subscript *subscript) {
    subscript->count = count_subscript_entries(node);
    SNUG_SUPPORT(node, subscript->count <= SNUG_MAX_RANK, "%d entries are above the limit of %d", (int)subscript->count,
                 SNUG_MAX_RANK);
    for (uint32_t slot = 0; slot < SNUG_END_IS_OFFSET_SLOT; slot++)
        subscript->masks[slot] = (uint32_t)snug_field_i32(&node->source.options, slot, 0);
    subscript->end_is_offset = snug_field_u8(&node->source.options, SNUG_END_IS_OFFSET_SLOT, 0);
    return snug_read_ints(node, 3, subscript->count, subscript->step);
}

/* For a subscript such as x[:, i], whose shape does not depend on i: stores its box and shape, or returns false. */
static bool only_picks_indices(const slice_subscript *subscript, const snug_shape *from, snug_shape *box,
                               snug_shape *shape) {
    if (!from->rank || subscript->count > from->rank) return false;
    *box = *from;
    *shape = (snug_shape){0};
    for (int32_t axis = 0; axis < from->rank; axis++) {
        bool listed = axis < subscript->count, picks = listed && entry_is(subscript, axis, SNUG_SHRINKS_AXIS);
        if (listed) {
            bool whole = entry_is(subscript, axis, SNUG_OMITS_BEGIN) && entry_is(subscript, axis, SNUG_OMITS_END);
            bool moves_axes =
                entry_is(subscript, axis, SNUG_IS_ELLIPSIS) || entry_is(subscript, axis, SNUG_IS_NEW_AXIS);
            if (moves_axes || subscript->step[axis] != 1 ||
                (picks ? entry_is(subscript, axis, SNUG_OMITS_BEGIN) : !whole))
                return false;
        }
        if (picks)
            box->dims[axis] = 1;
        else
            shape->dims[shape->rank++] = from->dims[axis];
    }
    return true;
}

/* Counts a negative bound from the end, and clamps it to where a walk in that direction can start or stop. */
static int32_t resolve_slice_bound(int64_t bound, int32_t extent, bool backwards) {
    if (bound < 0) bound += extent;
    int32_t lowest = -backwards, highest = extent - backwards;
    return bound < lowest ? lowest : bound > highest ? highest : (int32_t)bound;
}

static snug_status narrow_by_entry(snug_node *node, const slice_subscript *subscript, int32_t entry, snug_walk *walk,
                                   int32_t axis) {
    int32_t extent = (int32_t)walk->axes[axis].extent, step = subscript->step[entry];
    SNUG_REQUIRE(node, step != 0, "the stride of axis %d is 0", (int)axis);
    bool backwards = step < 0;
    int64_t far_end = backwards ? INT32_MIN : INT32_MAX;
    int32_t first = resolve_slice_bound(
        entry_is(subscript, entry, SNUG_OMITS_BEGIN) ? -far_end : subscript->begin[entry], extent, backwards);
    if (entry_is(subscript, entry, SNUG_SHRINKS_AXIS)) {
        SNUG_REQUIRE(node, first >= 0 && first < extent, "index %d is outside axis %d, of extent %d",
                     (int)subscript->begin[entry], (int)axis, (int)extent);
        snug_narrow_walk(walk, axis, first, 1, 1);
        return SNUG_OK;
    }
    int64_t end = (int64_t)subscript->end[entry] + (subscript->end_is_offset ? first : 0);
    int32_t last = resolve_slice_bound(entry_is(subscript, entry, SNUG_OMITS_END) ? far_end : end, extent, backwards) +
                   (backwards ? 1 : -1);
    bool empty = backwards ? last > first : last < first;
    snug_narrow_walk(walk, axis, first, empty ? 0 : (last - first) / step + 1, step);
    return SNUG_OK;
}

/* Passes the walk's axes from `*axis` up to `end` on to the output's shape. */
static snug_status keep_walk_axes(snug_node *node, const snug_walk *walk, int32_t *axis, int32_t end,
                                  snug_shape *shape) {
    for (; *axis < end; ++*axis)
        SNUG_TRY(snug_insert_axis(node, shape, shape->rank, (int32_t)walk->axes[*axis].extent));
    return SNUG_OK;
}

static SNUG_OWN_FRAME void start_plain_walk(const snug_shape *from, snug_walk *walk) { *walk = snug_plain_walk(from); }

snug_status snug_walk_subscript(snug_node *node, const snug_shape *from, snug_walk *walk, snug_shape *shape) {
    slice_subscript subscript = {0};
    start_plain_walk(from, walk);
    *shape = (snug_shape){0};
    SNUG_TRY(read_subscript(node, &subscript));
    SNUG_TRY(snug_read_ints(node, 1, subscript.count, subscript.begin));
    SNUG_TRY(snug_read_ints(node, 2, subscript.count, subscript.end));
    int32_t unnamed_axes = walk->rank;
    for (int32_t entry = 0; entry < subscript.count; entry++)
        unnamed_axes -=
            !entry_is(&subscript, entry, SNUG_IS_ELLIPSIS) && !entry_is(&subscript, entry, SNUG_IS_NEW_AXIS);
    SNUG_REQUIRE(node, unnamed_axes >= 0, "%d axes are sliced, but the input has %d", (int)(walk->rank - unnamed_axes),
                 (int)walk->rank);

    int32_t axis = 0;
    for (int32_t entry = 0; entry < subscript.count; entry++) {
        if (entry_is(&subscript, entry, SNUG_IS_ELLIPSIS)) {
            SNUG_TRY(keep_walk_axes(node, walk, &axis, axis + unnamed_axes, shape));
            unnamed_axes = 0;
        } else if (entry_is(&subscript, entry, SNUG_IS_NEW_AXIS)) {
            SNUG_TRY(snug_insert_axis(node, shape, shape->rank, 1));
        } else {
            SNUG_TRY(narrow_by_entry(node, &subscript, entry, walk, axis));
            int32_t next = axis + 1;
            if (!entry_is(&subscript, entry, SNUG_SHRINKS_AXIS))
                SNUG_TRY(keep_walk_axes(node, walk, &axis, next, shape));
            axis = next;
        }
    }
    return keep_walk_axes(node, walk, &axis, walk->rank, shape);
}

static snug_status prepare_strided_slice(snug_node *node) {
    snug_arg input = snug_node_input(node, 0);
    snug_shape box, shape;
    if (snug_is_computed(node, 1)) {
        slice_subscript subscript = {0};
        SNUG_TRY(read_subscript(node, &subscript));
        if (only_picks_indices(&subscript, &input.tensor.shape, &box, &shape))
            return snug_emit_dynamic_slice(node, &input, &box, &shape);
    }
    snug_walk walk;
    SNUG_TRY(snug_walk_subscript(node, &input.tensor.shape, &walk, &shape));
    return snug_emit_walk(node, &input, &walk, 0, &shape);
}

static SNUG_OWN_FRAME bool declares_slice_shape(snug_node *node, int32_t rank) {
    snug_arg output;
    snug_fetch_output(node, 0, &output);
    return output.tensor.shape.rank == rank && !snug_shape_is_open(&output.tensor);
}

bool snug_slice_has_open_size(snug_node *node) {
    bool begins_vary = snug_is_computed(node, 1), ends_vary = snug_is_computed(node, 2);
    if (!begins_vary && !ends_vary) return false;
    snug_shape from = snug_node_input(node, 0).tensor.shape, box, shape = {.rank = from.rank};
    if (!from.rank) return false;
    if (node->source.code == SNUG_CODE_STRIDED_SLICE) {
        slice_subscript subscript = {0};
        return read_subscript(node, &subscript) == SNUG_OK && subscript.count &&
               !(begins_vary && only_picks_indices(&subscript, &from, &box, &shape));
    }
    if (declares_slice_shape(node, from.rank)) return false;
    if (ends_vary) return true;
    if (snug_read_ints(node, 2, from.rank, shape.dims) != SNUG_OK) return false;
    for (int32_t axis = 0; axis < from.rank; axis++)
        if (shape.dims[axis] < 0) return true;
    return false;
}

/* Makes an output of `extent` indices of an axis, from `first` on. */
static snug_status emit_section(snug_node *node, const snug_arg *input, int32_t axis, int32_t first, int32_t extent,
                                uint32_t position) {
    snug_shape shape = input->tensor.shape;
    snug_walk walk = snug_plain_walk(&shape);
    snug_narrow_walk(&walk, axis, first, extent, 1);
    shape.dims[axis] = extent;
    if (node->op->code == SNUG_CODE_UNPACK)
        for (shape.rank--; axis < shape.rank; axis++) shape.dims[axis] = shape.dims[axis + 1];
    return snug_emit_walk(node, input, &walk, position, &shape);
}

static snug_status emit_equal_sections(snug_node *node, const snug_arg *input, int32_t axis, int32_t extent) {
    int32_t sections = (int32_t)snug_output_total(node), whole = input->tensor.shape.dims[axis];
    SNUG_REQUIRE(node, sections && (int64_t)sections * extent == whole,
                 "axis %d, of extent %d, does not divide among %d outputs", (int)axis, (int)whole, (int)sections);
    for (int32_t i = 0; i < sections; i++) SNUG_TRY(emit_section(node, input, axis, i * extent, extent, (uint32_t)i));
    return SNUG_OK;
}

static snug_status prepare_unpack(snug_node *node) {
    snug_arg input = snug_node_input(node, 0);
    int32_t axis = snug_field_i32(&node->source.options, UNPACK_AXIS_SLOT, 0);
    SNUG_TRY(snug_resolve_axis(node, input.tensor.shape.rank, &axis));
    return emit_equal_sections(node, &input, axis, 1);
}

static snug_status prepare_split(snug_node *node) {
    snug_arg input = snug_node_input(node, 1);
    int32_t axis;
    SNUG_TRY(snug_read_axis(node, 0, input.tensor.shape.rank, &axis));
    return emit_equal_sections(node, &input, axis,
                               input.tensor.shape.dims[axis] / snug_max((int32_t)snug_output_total(node), 1));
}

/* A size of -1 stands for what the others leave. Sizes that are not constant are the outputs' declared ones. */
static int32_t section_size(snug_node *node, const snug_arg *sizes, uint32_t position, int32_t axis) {
    if (sizes->tensor.data) return snug_index_at(sizes->tensor.data, snug_element_bytes(sizes), position);
    snug_arg output = snug_node_output(node, position);
    if (axis < output.tensor.shape.rank && !snug_shape_is_open(&output.tensor)) return output.tensor.shape.dims[axis];
    snug_refuse(node, SNUG_ERROR_DYNAMIC_SHAPE, "the sizes in tensor %d are not constant", (int)sizes->index);
    return 0;
}

static snug_status prepare_split_v(snug_node *node) {
    snug_arg input = snug_node_input(node, 0), sizes = snug_node_input(node, 1);
    int32_t axis;
    SNUG_TRY(snug_read_axis(node, 2, input.tensor.shape.rank, &axis));
    SNUG_TRY(snug_require_indices(node, &sizes));
    uint32_t sections = snug_output_total(node), inferred = sections;
    SNUG_REQUIRE(node, sizes.tensor.count == sections, "there are %u sizes for %u outputs",
                 (unsigned)sizes.tensor.count, (unsigned)sections);
    int32_t left = input.tensor.shape.dims[axis];
    for (uint32_t i = 0; i < sections; i++) {
        int32_t size = section_size(node, &sizes, i, axis);
        if (size == -1 && inferred == sections) {
            inferred = i;
            continue;
        }
        SNUG_REQUIRE(node, size >= 0 && size <= left, "size %d does not fit in the %d that are left of axis %d",
                     (int)size, (int)left, (int)axis);
        left -= size;
    }
    SNUG_REQUIRE(node, !left || inferred < sections, "the sizes leave %d of axis %d over", (int)left, (int)axis);
    int32_t first = 0;
    for (uint32_t i = 0; i < sections; i++) {
        int32_t size = i == inferred ? left : section_size(node, &sizes, i, axis);
        SNUG_TRY(emit_section(node, &input, axis, first, size, i));
        first += size;
    }
    return SNUG_OK;
}

const snug_operator snug_op_slice = {.prepare = prepare_slice,
                                     .rules = SNUG_BRINGS(&snug_rule_splice),
                                     .code = SNUG_CODE_SLICE,
                                     .min_inputs = 3,
                                     .max_inputs = 3,
                                     .outputs = 1,
                                     .convert = snug_convert_outputs};
const snug_operator snug_op_strided_slice = {.prepare = prepare_strided_slice,
                                             .code = SNUG_CODE_STRIDED_SLICE,
                                             .options = SNUG_OPTIONS_STRIDED_SLICE,
                                             .min_inputs = 4,
                                             .max_inputs = 4,
                                             .outputs = 1,
                                             .convert = snug_convert_outputs};
const snug_operator snug_op_unpack = {.prepare = prepare_unpack,
                                      .code = SNUG_CODE_UNPACK,
                                      .options = SNUG_OPTIONS_UNPACK,
                                      .min_inputs = 1,
                                      .max_inputs = 1,
                                      .outputs = SNUG_ANY_NUMBER,
                                      .convert = snug_convert_outputs};
const snug_operator snug_op_split = {.prepare = prepare_split,
                                     .code = SNUG_CODE_SPLIT,
                                     .min_inputs = 2,
                                     .max_inputs = 2,
                                     .outputs = SNUG_ANY_NUMBER,
                                     .convert = snug_convert_outputs};
const snug_operator snug_op_split_v = {.prepare = prepare_split_v,
                                       .code = SNUG_CODE_SPLIT_V,
                                       .min_inputs = 3,
                                       .max_inputs = 3,
                                       .outputs = SNUG_ANY_NUMBER,
                                       .convert = snug_convert_outputs};
