/* A transformer that classifies by one token, or a sequence model that answers for its last step, slices away most of
 * what its last layers made. Those layers are narrowed to the part that the slice keeps, as far back as nothing else
 * reads their results. Where a narrowed operator reads a tensor that is whole, it gets a copy of the part. */
#include "builder/bindings.h"
#include "rewrite/free_axes.h"
#include "rewrite/slices.h"

/* A search looks this many operators ahead, at the first few slices. */
enum { SLICE_REACH = 96, MOST_SLICES_TRIED = 4, MOST_WANTED_TENSORS = 96 };

/* A tensor of which some readers want only the slice's part. */
typedef struct wanted_tensor {
    int32_t index, axis;
    uint32_t reads; /* by those readers */
    bool narrowed;
} wanted_tensor;

typedef struct narrowing {
    int32_t first, extent; /* the part, on any of the axes */
    wanted_tensor tensors[MOST_WANTED_TENSORS];
    uint32_t count;
} narrowing;

/* Starts from a slice that keeps at most half of one axis, and all of the others. */
static bool open_narrowing(snug_node *slice, narrowing *plan) {
    int32_t index = snug_int_at(slice->source.inputs, 0);
    snug_model_tensor input;
    snug_arg output;
    snug_walk walk;
    snug_shape shape;
    snug_peek_declared(slice, index, &input);
    const snug_binding *binding = snug_own_binding(slice, index);
    if (binding->kind != SNUG_UNBOUND || binding->reads != 1 || !input.count || snug_shape_is_open(&input) ||
        !snug_keeps_quantization(slice) || !snug_peek_output(slice, 0, NULL, &output) ||
        output.tensor.type != input.type || snug_shape_is_open(&output.tensor) ||
        !snug_walk_constant_slice(slice, &input.shape, &walk, &shape))
        return false;
    snug_walk plain = snug_plain_walk(&input.shape);
    plan->count = 0;
    for (int32_t axis = 0; axis < plain.rank; axis++) {
        snug_strided_axis kept = walk.axes[axis], whole = plain.axes[axis];
        if (kept.extent > 1 && kept.stride != whole.stride) return false;
        if (kept.extent == whole.extent) continue;
        if (plan->count++ || !kept.extent || 2 * kept.extent > whole.extent || whole.extent > SNUG_MAX_ROWS ||
            output.tensor.count != input.count / whole.extent * kept.extent)
            return false;
        plan->first = walk.start / whole.stride;
        plan->extent = (int32_t)kept.extent;
        plan->tensors[0] = (wanted_tensor){index, axis, 1, false};
    }
    return plan->count != 0;
}

static wanted_tensor *find_wanted_tensor(narrowing *plan, int32_t index) {
    for (uint32_t i = 0; i < plan->count; i++)
        if (plan->tensors[i].index == index) return &plan->tensors[i];
    return NULL;
}

static bool can_narrow_input(const snug_node *node, uint32_t position, int32_t output_axis) {
    int32_t axis = snug_free_input_axis(node, position, output_axis),
            index = snug_int_at(node->source.inputs, position);
    if (axis == SNUG_NOT_FREE || index < 0) return axis != SNUG_NOT_FREE;
    const snug_binding *binding = snug_own_binding(node, index);
    /* Weights may be deferred, but a view needs the rule that made it. */
    if (axis == SNUG_NEEDS_ALL) return binding->kind != SNUG_DEFERRED || node->source.code == SNUG_CODE_FULLY_CONNECTED;
    snug_model_tensor input;
    snug_peek_declared(node, index, &input);
    return !(snug_absorbed_at(node->op, position) & SNUG_ABSORBS_ENCODING) && binding->kind <= SNUG_BOUND &&
           !binding->shape && !input.is_variable && !input.is_sparse && input.scales.count <= 1 &&
           snug_type_bytes(input.type);
}

/* Narrows a node if all the readers of its output want the same part. */
static bool narrow_node(const snug_node *node, narrowing *plan) {
    if (snug_output_total(node) != 1 || plan->count + snug_input_total(node) > MOST_WANTED_TENSORS) return false;
    wanted_tensor *wanted = find_wanted_tensor(plan, snug_int_at(node->source.outputs, 0));
    snug_arg output;
    if (!wanted || wanted->narrowed || wanted->reads != snug_own_binding(node, wanted->index)->reads ||
        wanted->reads == SNUG_MANY_READS || !snug_may_take_over(node) || !snug_input_total(node) ||
        !snug_peek_output(node, 0, NULL, &output))
        return false;
    for (uint32_t i = 0; i < snug_input_total(node); i++)
        if (!can_narrow_input(node, i, wanted->axis)) return false;
    for (uint32_t i = 0; i < snug_input_total(node); i++) {
        int32_t axis = snug_free_input_axis(node, i, wanted->axis), index = snug_int_at(node->source.inputs, i);
        if (axis < 0) continue;
        wanted_tensor *input = find_wanted_tensor(plan, index);
        if (!input) *(input = &plan->tensors[plan->count++]) = (wanted_tensor){index, axis, 0, false};
        input->reads += input->axis == axis;
    }
    return wanted->narrowed = true;
}

/* True if the slice's part can be traced back to `first`, through a matrix product that makes it worth the copies. */
static bool plan_narrowing(const snug_node *first, uint32_t slice_at, narrowing *plan) {
    snug_node node = snug_node_at(first, slice_at);
    if (!snug_may_take_over(&node) || !open_narrowing(&node, plan)) return false;
    bool narrowed = false, multiplies = false;
    for (uint32_t at = slice_at; at-- > first->index;) {
        node = snug_node_at(first, at);
        narrowed = narrow_node(&node, plan);
        multiplies |=
            narrowed && (node.source.code == SNUG_CODE_FULLY_CONNECTED || node.source.code == SNUG_CODE_BATCH_MATMUL);
    }
    return narrowed && multiplies;
}

/* Matches the slice when the first node to be narrowed comes, and nothing at the later ones. */
static bool match_kept_slice(snug_node *node, snug_match *match) {
    if (snug_output_total(node) != 1) return false;
    if (snug_is_narrowed(node)) return true;
    snug_builder *builder = node->builder;
    const snug_subgraph *subgraph = &builder->frames[builder->depth].subgraph;
    uint32_t tried = 0;
    for (uint32_t at = node->index + 1;
         at < subgraph->operators.count && at <= node->index + SLICE_REACH && tried < MOST_SLICES_TRIED; at++) {
        snug_model_operator later;
        snug_read_operator(&builder->model, subgraph, at, &later);
        if (!snug_is_slice_code(later.code)) continue;
        narrowing plan;
        tried++;
        if (!plan_narrowing(node, at, &plan)) continue;
        *match = (snug_match){{(uint16_t)at}, 1};
        return true;
    }
    return false;
}

static void mark_narrowed(const snug_node *node, int32_t index, int32_t axis, int32_t first) {
    snug_binding *binding = snug_own_binding(node, index);
    binding->planned.axis = (uint32_t)(axis + 1) & 0xf;
    binding->planned.first = (uint32_t)first & 0x7ffffff;
}

static snug_status commit_narrowing(snug_node *first, uint32_t slice_at) {
    narrowing plan = {.count = 0};
    plan_narrowing(first, slice_at, &plan);
    for (const wanted_tensor *wanted = plan.tensors; wanted < plan.tensors + plan.count; wanted++) {
        if (!wanted->narrowed) continue;
        snug_model_tensor tensor;
        snug_peek_declared(first, wanted->index, &tensor);
        tensor.shape.dims[wanted->axis] = plan.extent;
        SNUG_TRY(snug_impose_shape(first, wanted->index, &tensor.shape));
        mark_narrowed(first, wanted->index, wanted->axis, plan.first);
    }
    mark_narrowed(first, snug_int_at(snug_node_at(first, slice_at).source.outputs, 0), 0, 0);
    return SNUG_OK;
}

/* Makes an input stand for a copy of its part. */
static snug_status rebind_to_part(snug_node *node, const snug_arg *whole, int32_t axis, uint32_t first,
                                  int32_t extent) {
    snug_shape shape = whole->tensor.shape;
    SNUG_REQUIRE(node, whole->tensor.count && axis < shape.rank && (int32_t)first + extent <= shape.dims[axis],
                 "tensor %d does not have the shape that is declared", (int)whole->index);
    uint32_t index_bytes = snug_shape_span(&shape, axis + 1, shape.rank) * snug_element_bytes(whole);
    snug_strided_params params = {
        .start = (int32_t)(first * index_bytes),
        .block_bytes = (uint32_t)extent * index_bytes,
        .axes = {{snug_shape_span(&shape, 0, axis), shape.dims[axis] * (int32_t)index_bytes}}};
    shape.dims[axis] = extent;
    snug_arg part = snug_new_temporary(node, whole->tensor.type, &shape);
    SNUG_TRY(snug_node_status(node));
    snug_begin_move(node, SNUG_KERNEL(snug_copy_strided), whole, &part, &params.move, snug_find_strided_run);
    SNUG_TRY(snug_end_step(node, &params, SNUG_BYTES_UP_TO(params, axes, 1), SNUG_FINDS_EACH_ROW));
    snug_binding *binding = snug_own_binding(node, whole->index);
    binding->kind = SNUG_BOUND;
    binding->ref = part.ref;
    return snug_impose_shape(node, whole->index, &shape);
}

static snug_status emit_kept_slice(snug_node *node, const snug_match *match) {
    enum { MOST_NARROWED_INPUTS = 3 };
    if (match->count) SNUG_TRY(commit_narrowing(node, match->positions[0]));
    snug_arg output = snug_node_output(node, 0);
    if (snug_is_slice_code(node->source.code)) {
        snug_arg kept = snug_node_input(node, 0);
        return snug_forward(node, &kept, &output);
    }
    const snug_binding mark = *snug_own_binding(node, output.index);
    int32_t output_axis = mark.planned.axis - 1, extent = output.tensor.shape.dims[output_axis];
    int32_t rebound[MOST_NARROWED_INPUTS];
    snug_binding originals[MOST_NARROWED_INPUTS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < snug_input_total(node) && i < MOST_NARROWED_INPUTS; i++) {
        int32_t axis = snug_free_input_axis(node, i, output_axis);
        snug_arg input = snug_node_input(node, i);
        if (axis < 0 || input.tensor.shape.dims[axis] == extent) continue;
        rebound[count] = input.index;
        originals[count++] = *snug_own_binding(node, input.index);
        SNUG_TRY(rebind_to_part(node, &input, axis, mark.planned.first, extent));
    }
    SNUG_TRY(node->op->prepare(node));
    while (count--) *snug_own_binding(node, rebound[count]) = originals[count];
    return SNUG_OK;
}

const snug_rule snug_rule_kept_slice = {
    .id = SNUG_RULE_ID(kept_slice), .match = match_kept_slice, .emit = emit_kept_slice};
