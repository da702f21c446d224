/* Carries tensor lists through WHILE and IF, whose own code passes over them. A loop gets each list that it changes to
 * itself, so that the body can write it in place. */
#include "builder/bindings.h"
#include "ops/control/list_storage.h"
#include "ops/options.h"
#include "rewrite/pattern.h"
#include "runtime/flow.h"

static const snug_frame *calling_frame(const snug_node *node) { return &node->builder->frames[node->builder->depth]; }

/* The list that one of these tensors stands for, or SNUG_ABSENT. */
static snug_ref carried_list(const snug_node *node, uint32_t depth, snug_vector tensors, uint32_t position) {
    int32_t tensor = snug_int_at(tensors, position);
    if (tensor < 0) return SNUG_ABSENT;
    const snug_binding *binding = snug_binding_of(node->builder, depth, tensor);
    return binding->kind == SNUG_BOUND && snug_is_list_handle(binding->ref) ? binding->ref : SNUG_ABSENT;
}

static snug_ref list_at_input(const snug_node *node, uint32_t position) {
    return carried_list(node, node->builder->depth, node->source.inputs, position);
}

static snug_ref list_at_output(const snug_node *node, uint32_t position) {
    return carried_list(node, node->builder->depth, node->source.outputs, position);
}

/* These two are for the subgraph that has just been walked. */
static bool returns_list(const snug_node *node, uint32_t position) {
    return carried_list(node, node->builder->depth + 1, calling_frame(node)[1].subgraph.outputs, position) !=
           SNUG_ABSENT;
}

static snug_status find_returned_list(snug_node *node, uint32_t position, snug_ref *handle) {
    return snug_find_tensor_list(node, node->builder->depth + 1,
                                 snug_int_at(calling_frame(node)[1].subgraph.outputs, position), handle);
}

static bool loop_changes(const snug_node *node, uint32_t position) {
    snug_model *model = &node->builder->model;
    uint32_t index = (uint32_t)snug_field_i32(&node->source.options, SNUG_WHILE_BODY_SLOT, 0);
    if (index >= model->subgraphs.count) return true;
    snug_subgraph body = snug_read_subgraph(model, index);
    return position >= body.inputs.count || position >= body.outputs.count ||
           snug_int_at(body.inputs, position) != snug_int_at(body.outputs, position);
}

/* A list that neither the loop nor the code around it can write needs no copy. */
static snug_status begin_loop_list(snug_node *node, uint32_t position) {
    snug_ref handle = list_at_input(node, position);
    bool may_change = loop_changes(node, position) || snug_tensor_list_of(node, handle)->writer == node->builder->depth;
    if (may_change && !snug_consume_tensor_list(node, position, handle)) SNUG_TRY(snug_copy_tensor_list(node, &handle));
    return snug_bind_tensor_list(node, position, handle);
}

static void lend_loop_list(snug_node *node, uint32_t position, uint32_t depth) {
    if (loop_changes(node, position))
        snug_tensor_list_of(node, list_at_output(node, position))->writer = (uint8_t)depth;
}

/* A result that is another of the loop's lists, as in a swap, must be set aside before any is rewritten. */
static snug_status set_aside_loop_list(snug_node *node, uint32_t position) {
    uint32_t depth = node->builder->depth;
    snug_ref result;
    lend_loop_list(node, position, depth);
    SNUG_TRY(find_returned_list(node, position, &result));
    if (!loop_changes(node, position) || result == list_at_output(node, position) ||
        snug_tensor_list_of(node, result)->home > depth)
        return SNUG_OK;
    SNUG_TRY(snug_copy_tensor_list(node, &result));
    int32_t tensor = snug_int_at(calling_frame(node)[1].subgraph.outputs, position);
    snug_binding_of(node->builder, depth + 1, tensor)->ref = result;
    return SNUG_OK;
}

static snug_status rewrite_loop_list(snug_node *node, uint32_t position) {
    snug_ref variable = list_at_output(node, position), result;
    SNUG_TRY(find_returned_list(node, position, &result));
    return !loop_changes(node, position) || result == variable ? SNUG_OK
                                                               : snug_overwrite_tensor_list(node, result, variable);
}

/* A step that only reads the loop's lists, so that they last through every round. */
static SNUG_OWN_FRAME snug_status keep_loop_lists(snug_node *node) {
    snug_begin_step(node, SNUG_KERNEL(snug_jump_always), 0);
    for (uint32_t i = 0; i < snug_output_total(node); i++) {
        if (list_at_output(node, i) == SNUG_ABSENT) continue;
        snug_arg items;
        snug_describe_items(node, list_at_output(node, i), &items);
        if (snug_value_of(node->builder, items.ref)) snug_read(node, &items);
    }
    return snug_end_step(node, NULL, 0, SNUG_STEP_BARRIER);
}

static snug_status emit_loop_with_lists(snug_node *node) {
    enum { BEFORE_CONDITION, BEFORE_BODY, AFTER_BODY };
    uint32_t stage = calling_frame(node)->stage;
    for (uint32_t i = 0; stage == BEFORE_CONDITION && i < snug_input_total(node); i++)
        if (list_at_input(node, i) != SNUG_ABSENT) SNUG_TRY(begin_loop_list(node, i));
    for (uint32_t i = 0; i < snug_input_total(node); i++) {
        if (list_at_input(node, i) == SNUG_ABSENT) continue;
        SNUG_REQUIRE(node, list_at_output(node, i) != SNUG_ABSENT, "its input %u is one of its outputs", (unsigned)i);
        if (stage == BEFORE_BODY) lend_loop_list(node, i, node->builder->depth + 1);
        if (stage == AFTER_BODY) SNUG_TRY(set_aside_loop_list(node, i));
    }
    for (uint32_t i = 0; stage == AFTER_BODY && i < snug_input_total(node); i++)
        if (list_at_input(node, i) != SNUG_ABSENT) SNUG_TRY(rewrite_loop_list(node, i));
    SNUG_TRY(node->op->prepare(node));
    return stage == AFTER_BODY ? keep_loop_lists(node) : SNUG_OK;
}

/* Each branch copies its result into one list. */
static snug_status end_branch_list(snug_node *node, uint32_t position) {
    snug_ref result, output;
    SNUG_TRY(find_returned_list(node, position, &result));
    if (calling_frame(node)->stage == 1) {
        SNUG_TRY(snug_copy_tensor_list(node, &result));
        return snug_bind_tensor_list(node, position, result);
    }
    SNUG_TRY(snug_find_tensor_list(node, node->builder->depth, snug_int_at(node->source.outputs, position), &output));
    return snug_overwrite_tensor_list(node, result, output);
}

static bool branch_gives_list(const snug_node *node, uint32_t position) {
    return returns_list(node, position) || list_at_output(node, position) != SNUG_ABSENT;
}

static bool match_carried_lists(snug_node *node, snug_match *match) {
    (void)match;
    bool is_loop = node->source.code == SNUG_CODE_WHILE && snug_input_total(node) == snug_output_total(node);
    if (!is_loop && (node->source.code != SNUG_CODE_IF || !calling_frame(node)->stage)) return false;
    for (uint32_t i = 0; i < snug_output_total(node); i++)
        if (is_loop ? list_at_input(node, i) != SNUG_ABSENT : branch_gives_list(node, i)) return true;
    return false;
}

static snug_status emit_carried_lists(snug_node *node, const snug_match *match) {
    (void)match;
    if (node->source.code == SNUG_CODE_WHILE) return emit_loop_with_lists(node);
    for (uint32_t i = 0; i < snug_output_total(node); i++)
        if (branch_gives_list(node, i)) SNUG_TRY(end_branch_list(node, i));
    return node->op->prepare(node);
}

const snug_rule snug_rule_carried_lists = {
    .id = SNUG_RULE_ID(carried_lists), .match = match_carried_lists, .emit = emit_carried_lists, .required = true};
