/* PyTorch's exporters go back to channels first before a global mean. A reduction does not mind the order of the axes
 * that it reduces, so it reads the TRANSPOSE's input instead, by rows, if the axes that it keeps are in order there. */
#include "builder/bindings.h"
#include "ops/options.h"
#include "rewrite/pattern.h"

static bool reduces_in_any_order(uint32_t code, snug_type type) {
    return (code == SNUG_CODE_MEAN || code == SNUG_CODE_SUM || code == SNUG_CODE_REDUCE_MAX ||
            code == SNUG_CODE_REDUCE_MIN) &&
           (type == SNUG_INT8 || type == SNUG_UINT8 || type == SNUG_INT16 || type == SNUG_FLOAT32);
}

typedef struct reduced_axes {
    uint32_t count;
    int32_t of_input[SNUG_MAX_RANK]; /* the listed axes, as the TRANSPOSE's input numbers them */
    snug_shape result, untransposed_result;
} reduced_axes;

static bool find_reduced_axes(const snug_node *transpose, const snug_node *reducer, const snug_shape *input,
                              reduced_axes *axes) {
    int32_t order[SNUG_MAX_RANK], rank = input->rank, last_kept = -1;
    snug_model_tensor list;
    if (!snug_peek_permutation(transpose, rank, order) ||
        !snug_peek_constant(reducer, snug_int_at(reducer->source.inputs, 1), &list) || list.count > SNUG_MAX_RANK ||
        !snug_peek_ints(reducer, 1, list.count, axes->of_input))
        return false;
    uint32_t reduced = 0;
    for (axes->count = 0; axes->count < list.count; axes->count++) {
        int32_t *axis = &axes->of_input[axes->count];
        if (*axis < -rank || *axis >= rank) return false;
        *axis = order[*axis < 0 ? *axis + rank : *axis];
        reduced |= 1u << *axis;
    }
    bool keeps_axes = snug_field_u8(&reducer->source.options, REDUCER_KEEP_DIMS_SLOT, 0);
    axes->result = axes->untransposed_result = (snug_shape){0};
    for (int32_t i = 0; i < 2 * rank; i++) {
        int32_t axis = i < rank ? order[i] : i - rank, extent = reduced >> axis & 1 ? 1 : input->dims[axis];
        snug_shape *shape = i < rank ? &axes->result : &axes->untransposed_result;
        if (keeps_axes || !(reduced >> axis & 1)) shape->dims[shape->rank++] = extent;
        if (i >= rank || extent == 1) continue;
        if (axis < last_kept) return false;
        last_kept = axis;
    }
    return axes->count != 0;
}

static SNUG_OWN_FRAME bool has_plain_output(const snug_node *node, const snug_shape *shape, const snug_type *type) {
    snug_arg output;
    return snug_peek_output(node, 0, shape, &output) && (!type || output.tensor.type == *type);
}

static bool match_transposed_reduction(snug_node *node, snug_match *match) {
    snug_node reducer;
    if (node->source.code != SNUG_CODE_TRANSPOSE || !snug_find_only_reader(node, &reducer)) return false;
    snug_arg input = snug_node_input(node, 0);
    reduced_axes axes;
    snug_add_match(match, &reducer);
    return reduces_in_any_order(reducer.source.code, input.tensor.type) && snug_value_of(node->builder, input.ref) &&
           input.tensor.count && has_plain_output(node, NULL, &input.tensor.type) &&
           snug_int_at(reducer.source.inputs, 0) == snug_int_at(node->source.outputs, 0) &&
           snug_keeps_quantization(node) &&
           (reducer.source.code == SNUG_CODE_MEAN || reducer.source.code == SNUG_CODE_SUM ||
            snug_keeps_quantization(&reducer)) &&
           find_reduced_axes(node, &reducer, &input.tensor.shape, &axes) &&
           has_plain_output(&reducer, &axes.result, NULL);
}

/* Makes the TRANSPOSE's output stand for its input. */
static SNUG_OWN_FRAME snug_status undo_transpose(snug_node *node, const snug_node *reducer, reduced_axes *axes) {
    snug_arg input = snug_node_input(node, 0), transposed = snug_node_output(node, 0);
    find_reduced_axes(node, reducer, &input.tensor.shape, axes);
    SNUG_TRY(snug_impose_shape(node, transposed.index, &input.tensor.shape));
    return snug_bind(node, node->builder->depth, &transposed, input.ref);
}

/* Prepares the reduction with its arguments standing for the untransposed ones. Others may share its list of axes. */
static snug_status emit_transposed_reduction(snug_node *node, const snug_match *match) {
    snug_node reducer = snug_node_at(node, match->positions[0]);
    int32_t list = snug_int_at(reducer.source.inputs, 1), output = snug_int_at(reducer.source.outputs, 0);
    reduced_axes axes = {0};
    SNUG_TRY(undo_transpose(node, &reducer, &axes));
    SNUG_TRY(snug_impose_shape(node, output, &axes.untransposed_result));
    snug_ref ref = snug_share_table(node, axes.of_input, axes.count * sizeof(int32_t));
    snug_binding *binding = snug_own_binding(node, list), listed = *binding;
    binding->kind = SNUG_BOUND;
    binding->ref = ref;
    SNUG_TRY(reducer.op->prepare(&reducer));
    *snug_own_binding(node, list) = listed;
    snug_skip_matched(node, match);
    return snug_impose_shape(node, output, &axes.result);
}

const snug_rule snug_rule_transposed_reduction = {
    .id = SNUG_RULE_ID(transposed_reduction), .match = match_transposed_reduction, .emit = emit_transposed_reduction};
