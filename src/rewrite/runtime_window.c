/* A window at a run-time position, such as x[:, i:i+4]. The converter leaves its size open, so this proves it from the
 * operators that compute the bounds, or else takes what the model declares. The kernel checks it at every invoke.
 *
 * It takes only nodes that their operators would refuse. It comes with an operator of its own, which no node has, so
 * that other models with slices do not link it. */
#include "kernels/portable/runtime_window.h"
#include "builder/bindings.h"
#include "builder/flex_options.h"
#include "ops/movement/slice.h"
#include "rewrite/affine.h"
#include "rewrite/pattern.h"
#include "rewrite/walks.h"

#include <snug/operators.h>

enum { WINDOW_SOURCE, WINDOW_BEGINS, WINDOW_ENDS, WINDOW_STEPS };
enum { WINDOW_START, WINDOW_LIMIT, WINDOW_DELTA }; /* RANGE's inputs */
enum { UNKNOWN_EXTENT = -1 };

typedef struct window_plan {
    snug_window_table *table;
    snug_ref table_ref;
    snug_shape shape; /* the output's */
    /* For each of the table's axes: the input's, and the output's or -1. */
    int8_t from_axis[SNUG_MAX_RANK], to_axis[SNUG_MAX_RANK];
} window_plan;

static bool window_fits(const snug_window_bounds *axis, int32_t kept) {
    int64_t step = axis->step;
    return kept >= 1 && (kept - 1) * (step < 0 ? -step : step) < axis->extent;
}

static SNUG_OWN_FRAME snug_status prove_window_extent(snug_node *node, snug_window_bounds *axis) {
    snug_affine begin = {0}, end = {0};
    if (!(axis->form & SNUG_WINDOW_OMITS_BEGIN)) begin = snug_trace_affine(node, WINDOW_BEGINS, axis->entry);
    if (!(axis->form & SNUG_WINDOW_OMITS_END)) end = snug_trace_affine(node, WINDOW_ENDS, axis->entry);
    int32_t first, kept = UNKNOWN_EXTENT;
    if (!begin.scale && !end.scale) {
        axis->kept = snug_resolve_bounds(axis, (int32_t)begin.offset, (int32_t)end.offset, &first);
        SNUG_REQUIRE(node, axis->kept >= 0, "entry %d is outside its axis, of extent %d", axis->entry,
                     (int)axis->extent);
        if (!axis->kept) return snug_node_status(node);
        kept = axis->kept;
    } else if (axis->form & SNUG_WINDOW_PICKS) {
        kept = 1;
    } else if (axis->form & (SNUG_WINDOW_END_IS_OFFSET | SNUG_WINDOW_END_IS_SIZE)) {
        if (!end.scale) kept = snug_count_steps(0, (int32_t)end.offset, axis->step);
    } else if (snug_move_together(&begin, &end)) {
        kept = snug_count_steps(0, (int32_t)(end.offset - begin.offset), axis->step);
    }
    axis->kept = window_fits(axis, kept) ? kept : UNKNOWN_EXTENT;
    return snug_node_status(node);
}

static snug_status add_window_axis(snug_node *node, const snug_shape *from, int32_t axis, snug_window_bounds bounds,
                                   window_plan *plan) {
    uint32_t at = plan->table->count++;
    SNUG_REQUIRE(node, bounds.step != 0, "the stride of axis %d is 0", (int)axis);
    bounds.extent = from->dims[axis];
    SNUG_TRY(prove_window_extent(node, &bounds));
    plan->table->axes[at] = bounds;
    plan->from_axis[at] = (int8_t)axis;
    plan->to_axis[at] = (int8_t)(bounds.form & SNUG_WINDOW_PICKS ? -1 : plan->shape.rank);
    return bounds.form & SNUG_WINDOW_PICKS ? SNUG_OK
                                           : snug_insert_axis(node, &plan->shape, plan->shape.rank, bounds.kept);
}

static snug_status keep_whole_axes(snug_node *node, const snug_shape *from, int32_t *axis, int32_t end,
                                   snug_shape *shape) {
    for (; *axis < end; ++*axis) SNUG_TRY(snug_insert_axis(node, shape, shape->rank, from->dims[*axis]));
    return SNUG_OK;
}

static bool entry_has_mask(const snug_node *node, int32_t entry, uint32_t slot) {
    return (uint32_t)snug_field_i32(&node->source.options, slot, 0) >> entry & 1;
}

static uint16_t form_of_entry(const snug_node *node, int32_t entry) {
    return (
        uint16_t)((entry_has_mask(node, entry, SNUG_OMITS_BEGIN) ? SNUG_WINDOW_OMITS_BEGIN : 0) |
                  (entry_has_mask(node, entry, SNUG_OMITS_END) ? SNUG_WINDOW_OMITS_END : 0) |
                  (entry_has_mask(node, entry, SNUG_SHRINKS_AXIS) ? SNUG_WINDOW_PICKS : 0) |
                  (snug_field_u8(&node->source.options, SNUG_END_IS_OFFSET_SLOT, 0) ? SNUG_WINDOW_END_IS_OFFSET : 0));
}

static snug_status plan_subscript_window(snug_node *node, const snug_shape *from, int32_t entries, window_plan *plan) {
    int32_t steps[SNUG_MAX_RANK], unnamed_axes = from->rank, axis = 0;
    SNUG_TRY(snug_read_ints(node, WINDOW_STEPS, entries, steps));
    for (int32_t entry = 0; entry < entries; entry++)
        unnamed_axes -=
            !entry_has_mask(node, entry, SNUG_IS_ELLIPSIS) && !entry_has_mask(node, entry, SNUG_IS_NEW_AXIS);
    SNUG_REQUIRE(node, unnamed_axes >= 0, "%d axes are sliced, but the input has %d", (int)(from->rank - unnamed_axes),
                 (int)from->rank);
    for (int32_t entry = 0; entry < entries; entry++) {
        if (entry_has_mask(node, entry, SNUG_IS_ELLIPSIS)) {
            SNUG_TRY(keep_whole_axes(node, from, &axis, axis + unnamed_axes, &plan->shape));
            unnamed_axes = 0;
        } else if (entry_has_mask(node, entry, SNUG_IS_NEW_AXIS)) {
            SNUG_TRY(snug_insert_axis(node, &plan->shape, plan->shape.rank, 1));
        } else {
            snug_window_bounds bounds = {
                .step = steps[entry], .entry = (uint16_t)entry, .form = form_of_entry(node, entry)};
            SNUG_TRY(add_window_axis(node, from, axis++, bounds, plan));
        }
    }
    return keep_whole_axes(node, from, &axis, from->rank, &plan->shape);
}

static snug_status plan_slice_window(snug_node *node, const snug_shape *from, int32_t entries, window_plan *plan) {
    SNUG_REQUIRE(node, entries == from->rank, "%d axes are sliced, but the input has %d", (int)entries,
                 (int)from->rank);
    for (int32_t axis = 0; axis < entries; axis++) {
        snug_window_bounds bounds = {.step = 1, .entry = (uint16_t)axis, .form = SNUG_WINDOW_END_IS_SIZE};
        SNUG_TRY(add_window_axis(node, from, axis, bounds, plan));
    }
    return SNUG_OK;
}

/* The elements that the output must have for the RESHAPE that alone reads it, or 0. */
static SNUG_OWN_FRAME uint32_t count_after_reshape(const snug_node *node) {
    snug_node reader;
    snug_model_tensor reshaped;
    if (!snug_find_only_reader(node, &reader) || reader.source.code != SNUG_CODE_RESHAPE ||
        snug_int_at(reader.source.inputs, 0) != snug_int_at(node->source.outputs, 0))
        return 0;
    snug_peek_declared(node, snug_int_at(reader.source.outputs, 0), &reshaped);
    return snug_shape_is_open(&reshaped) ? 0 : reshaped.count;
}

static SNUG_OWN_FRAME void adopt_declared_extents(const snug_node *node, snug_shape *shape) {
    snug_model_tensor output;
    snug_peek_declared(node, snug_int_at(node->source.outputs, 0), &output);
    snug_vector declared = snug_shape_is_open(&output) ? snug_shape_signature(&output) : snug_tensor_dims(&output);
    for (int32_t axis = 0; declared.count == (uint32_t)shape->rank && axis < shape->rank; axis++)
        if (shape->dims[axis] < 0) shape->dims[axis] = snug_int_at(declared, (uint32_t)axis);
}

static snug_status refuse_varying_window(snug_node *node) {
    return snug_refuse(
        node, SNUG_ERROR_DYNAMIC_SHAPE,
        "its size depends on the input's values; make its end its begin plus a constant that fits, as in "
        "x[i:i+4], or use tf.slice with a constant size");
}

/* Gives the extents that were not proved what the model declares, for the output or for a reshape of it. */
static snug_status settle_window_shape(snug_node *node, snug_shape *shape) {
    adopt_declared_extents(node, shape);
    for (int32_t axis = 0; axis < shape->rank; axis++) {
        if (shape->dims[axis] >= 0) continue;
        shape->dims[axis] = 1;
        uint32_t others = snug_shape_count(shape), count = count_after_reshape(node);
        if (!others || !count || count % others) return refuse_varying_window(node);
        shape->dims[axis] = (int32_t)(count / others);
    }
    return SNUG_OK;
}

static SNUG_OWN_FRAME snug_status open_window_table(snug_node *node, int32_t *entries, window_plan *plan) {
    snug_arg bounds;
    snug_fetch_input(node, WINDOW_BEGINS, &bounds);
    SNUG_TRY(snug_require_indices(node, &bounds));
    uint32_t count = bounds.tensor.count, begin_bytes = snug_element_bytes(&bounds);
    SNUG_SUPPORT(node, count <= SNUG_MAX_RANK, "%d entries are above the limit of %d", (int)count, SNUG_MAX_RANK);
    snug_fetch_input(node, WINDOW_ENDS, &bounds);
    SNUG_TRY(snug_require_indices(node, &bounds));
    SNUG_REQUIRE(node, bounds.tensor.count == count, "input %u has %u values, expected %d", (unsigned)WINDOW_ENDS,
                 (unsigned)bounds.tensor.count, (int)count);
    *entries = (int32_t)count;
    plan->table = snug_new_table(node, sizeof *plan->table + count * sizeof *plan->table->axes, &plan->table_ref);
    if (!plan->table) return snug_node_status(node);
    plan->table->begin_bytes = (uint8_t)begin_bytes;
    plan->table->end_bytes = (uint8_t)snug_element_bytes(&bounds);
    return SNUG_OK;
}

static SNUG_OWN_FRAME snug_status plan_window(snug_node *node, const snug_shape *from, window_plan *plan) {
    int32_t entries = 0;
    snug_status status = open_window_table(node, &entries, plan);
    if (!plan->table) return status;
    SNUG_TRY(
        (node->source.code == SNUG_CODE_SLICE ? plan_slice_window : plan_subscript_window)(node, from, entries, plan));
    SNUG_TRY(settle_window_shape(node, &plan->shape));
    for (uint32_t i = 0; i < plan->table->count; i++) {
        snug_window_bounds *axis = &plan->table->axes[i];
        if (plan->to_axis[i] >= 0) axis->kept = plan->shape.dims[plan->to_axis[i]];
        SNUG_REQUIRE(node, !axis->kept || window_fits(axis, axis->kept),
                     "%d elements do not fit in axis %d, of extent %d", (int)axis->kept, plan->from_axis[i],
                     (int)axis->extent);
    }
    return SNUG_OK;
}

/* Describes the copy of the window at index 0, and returns the size of the parameters. */
static SNUG_OWN_FRAME uint32_t describe_window_copy(const snug_arg *input, const window_plan *plan,
                                                    snug_strided_params *params) {
    snug_walk walk = snug_plain_walk(&input->tensor.shape);
    uint32_t element_bytes = snug_element_bytes(input), rank = 0;
    for (uint32_t i = 0; i < plan->table->count; i++) {
        snug_window_bounds *axis = &plan->table->axes[i];
        axis->stride_bytes = (uint32_t)walk.axes[plan->from_axis[i]].stride * element_bytes;
        snug_narrow_walk(&walk, plan->from_axis[i], 0, axis->kept, axis->step);
    }
    snug_simplify_walk(&walk);
    params->start = 0;
    params->block_bytes = element_bytes;
    params->axes[0] = (snug_strided_axis){1, 0};
    if (walk.rank && walk.axes[walk.rank - 1].stride == 1) params->block_bytes *= walk.axes[--walk.rank].extent;
    for (; walk.rank--; rank++)
        params->axes[rank] =
            (snug_strided_axis){walk.axes[walk.rank].extent, walk.axes[walk.rank].stride * (int32_t)element_bytes};
    return SNUG_BYTES_UP_TO(*params, axes, rank ? rank : 1);
}

static SNUG_OWN_FRAME void read_window_bounds(snug_node *node, uint32_t first) {
    for (uint32_t position = first; position < first + 2; position++) {
        snug_arg bounds;
        snug_fetch_input(node, position, &bounds);
        snug_read(node, &bounds);
    }
}

static SNUG_OWN_FRAME snug_status emit_window_copy(snug_node *node, const snug_arg *input, const window_plan *plan) {
    snug_arg output;
    snug_strided_params params;
    SNUG_TRY(snug_moved_output(node, 0, input, &plan->shape, &output));
    if (!output.tensor.count) return snug_empty_output(node, &output);
    uint32_t params_bytes = describe_window_copy(input, plan, &params);
    snug_begin_move(node, SNUG_KERNEL(snug_copy_window), input, &output, &params.move, NULL);
    read_window_bounds(node, WINDOW_BEGINS);
    snug_use(node, plan->table_ref);
    return snug_end_step(node, &params, params_bytes, 0);
}

static SNUG_OWN_FRAME snug_status emit_sliced_window(snug_node *node) {
    snug_arg input;
    window_plan plan = {0};
    snug_fetch_input(node, WINDOW_SOURCE, &input);
    SNUG_TRY(plan_window(node, &input.tensor.shape, &plan));
    return emit_window_copy(node, &input, &plan);
}

/* The indices of a window, as in gather(x, range(i, i + 4)). */
static SNUG_OWN_FRAME snug_status emit_window_range(snug_node *node) {
    snug_arg arg;
    snug_window_range_params params;
    for (uint32_t position = WINDOW_START; position <= WINDOW_DELTA; position++) {
        snug_fetch_input(node, position, &arg);
        SNUG_TRY(snug_require_scalar(node, &arg, SNUG_INT32));
    }
    SNUG_TRY(snug_constant_ints(node, &arg, &params.step, 1));
    SNUG_REQUIRE(node, params.step != 0, "its step does not lead from its start to its limit");
    snug_affine start = snug_trace_affine(node, WINDOW_START, 0), limit = snug_trace_affine(node, WINDOW_LIMIT, 0);
    snug_shape shape = {1, {UNKNOWN_EXTENT}};
    if (snug_move_together(&start, &limit))
        shape.dims[0] = snug_count_steps(0, (int32_t)(limit.offset - start.offset), params.step);
    SNUG_TRY(settle_window_shape(node, &shape));
    params.count = shape.dims[0];
    snug_fetch_output(node, 0, &arg);
    SNUG_TRY(snug_require_type(node, &arg, SNUG_INT32));
    SNUG_TRY(snug_resolve_shape(node, &arg, &shape));
    snug_begin_step(node, SNUG_KERNEL(snug_window_range_s32), 1);
    snug_write(node, &arg);
    read_window_bounds(node, WINDOW_START);
    return snug_end_step(node, &params, sizeof params, 0);
}

static bool match_runtime_window(snug_node *node, snug_match *match) {
    (void)match;
    uint32_t code = node->source.code;
    if (code == SNUG_CODE_RANGE) return snug_is_computed(node, WINDOW_START) || snug_is_computed(node, WINDOW_LIMIT);
    return (code == SNUG_CODE_SLICE || code == SNUG_CODE_STRIDED_SLICE) && snug_slice_has_open_size(node);
}

static snug_status emit_runtime_window(snug_node *node, const snug_match *match) {
    (void)match;
    return node->source.code == SNUG_CODE_RANGE ? emit_window_range(node) : emit_sliced_window(node);
}

const snug_rule snug_rule_runtime_window = {
    .id = SNUG_RULE_ID(runtime_window), .match = match_runtime_window, .emit = emit_runtime_window, .required = true};

static snug_status refuse_window_node(snug_node *node) {
    return snug_refuse(node, SNUG_ERROR_MISSING_OPERATOR, "register custom operators through snug/kernel.h");
}

const snug_operator snug_op_runtime_window = {SNUG_BY_NAME("RUNTIME_WINDOW", refuse_window_node, 0, 0),
                                              .rules = SNUG_BRINGS(&snug_rule_runtime_window)};
