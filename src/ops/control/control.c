/* IF, WHILE, CALL_ONCE and STABLEHLO_COMPOSITE. The subgraphs that they call are laid out in line, between jumps, so
 * they share the arena and the executor needs no stack. Each operator is prepared once before its first subgraph and
 * again after each. Tensor lists are left to rewrite/carried_lists.c. */
#include "builder/bindings.h"
#include "builder/frames.h"
#include "builder/lookup.h"
#include "ops/control/list_storage.h"
#include "ops/options.h"
#include "runtime/flow.h"
#include "weights/quantization.h"

enum { DEFAULT_LOOP_LIMIT = 1000000 };
enum { IF_THEN_SLOT, IF_ELSE_SLOT };
enum { CALL_ONCE_SUBGRAPH_SLOT };
enum { COMPOSITE_NAME_SLOT, COMPOSITE_DECOMPOSITION_SLOT };

static snug_frame *own_frame(const snug_node *node) { return &node->builder->frames[node->builder->depth]; }
static uint32_t callee_depth(const snug_node *node) { return node->builder->depth + 1; }
static const snug_subgraph *callee(const snug_node *node) { return &own_frame(node)[1].subgraph; }
static uint32_t next_step(const snug_node *node) { return snug_list_count(node->builder, SNUG_LIST_STEPS); }

/* Checks the subgraph that an option names against the number of inputs and outputs that it must have. */
static snug_status find_callee(snug_node *node, uint32_t slot, uint32_t inputs, uint32_t outputs, uint32_t *index) {
    snug_builder *builder = node->builder;
    *index = (uint32_t)snug_field_i32(&node->source.options, slot, 0);
    SNUG_REQUIRE(node, *index < builder->model.subgraphs.count, "it calls subgraph %d of %u", (int)*index,
                 (unsigned)builder->model.subgraphs.count);
    for (uint32_t depth = 0; depth <= builder->depth; depth++)
        SNUG_REQUIRE(node, builder->frames[depth].index != *index, "subgraph %u calls itself", (unsigned)*index);
    snug_subgraph subgraph = snug_read_subgraph(&builder->model, *index);
    SNUG_REQUIRE(node, subgraph.inputs.count == inputs && subgraph.outputs.count == outputs,
                 "subgraph %u has %u inputs and %u outputs; expected %u and %u", (unsigned)*index,
                 (unsigned)subgraph.inputs.count, (unsigned)subgraph.outputs.count, (unsigned)inputs,
                 (unsigned)outputs);
    return SNUG_OK;
}

static snug_status enter_callee(snug_node *node, uint32_t slot, uint32_t inputs, uint32_t outputs) {
    uint32_t index;
    SNUG_TRY(find_callee(node, slot, inputs, outputs, &index));
    if (callee_depth(node) == node->builder->frame_room)
        return snug_refuse(node, SNUG_ERROR_LIMIT, "subgraphs nest deeper than the limit of %d", SNUG_MAX_NESTING);
    node->builder->entering = true;
    return snug_open_frame(node->builder, callee_depth(node), index);
}

/* Values pass between subgraphs as they are stored. */
static snug_status require_same_storage(snug_node *node, const snug_arg *from, const snug_arg *to) {
    SNUG_TRY(snug_require_type(node, from, to->tensor.type));
    return snug_require_same_quantization(node, from, to);
}

static snug_status pass_argument(snug_node *node, uint32_t position, const snug_arg *argument) {
    SNUG_REQUIRE(node, argument->present, "its argument %u is omitted", (unsigned)position);
    snug_arg parameter = snug_frame_tensor(node, callee_depth(node), snug_int_at(callee(node)->inputs, position));
    SNUG_TRY(require_same_storage(node, argument, &parameter));
    SNUG_TRY(snug_resolve_frame_shape(node, callee_depth(node), &parameter, &argument->tensor.shape));
    return snug_bind(node, callee_depth(node), &parameter, argument->ref);
}

static snug_arg callee_result(snug_node *node, uint32_t position) {
    return snug_frame_input(node, callee_depth(node), snug_int_at(callee(node)->outputs, position));
}

/* One of the node's outputs that has already been given its memory. */
static snug_arg written_output(snug_node *node, uint32_t position) {
    return snug_frame_input(node, node->builder->depth, snug_int_at(node->source.outputs, position));
}

/* Memory that is written on several paths cannot be moved, shared or reordered, hence pinned values and barriers. */
static snug_status create_output(snug_node *node, uint32_t position, const snug_arg *first) {
    snug_arg output = snug_node_output(node, position);
    SNUG_TRY(require_same_storage(node, first, &output));
    SNUG_TRY(snug_resolve_shape(node, &output, &first->tensor.shape));
    output.ref = snug_new_value(node->builder, output.tensor.bytes, SNUG_VALUE_PINNED);
    SNUG_TRY(snug_bind(node, node->builder->depth, &output, output.ref));
    return snug_copy_tensor(node, first, &output, SNUG_STEP_BARRIER);
}

static snug_status rewrite_output(snug_node *node, uint32_t position, const snug_arg *from) {
    snug_arg output = written_output(node, position);
    SNUG_TRY(require_same_storage(node, from, &output));
    if (from->tensor.bytes != output.tensor.bytes)
        return snug_refuse(node, SNUG_ERROR_DYNAMIC_SHAPE,
                           "its output %u has %u bytes on one path and %u on another; give it one shape",
                           (unsigned)position, (unsigned)output.tensor.bytes, (unsigned)from->tensor.bytes);
    return snug_copy_tensor(node, from, &output, SNUG_STEP_BARRIER);
}

static snug_status end_jump(snug_node *node, uint32_t target_step) {
    uint32_t limit = node->builder->options->loop_limit;
    snug_jump_params params = {target_step, limit ? limit : DEFAULT_LOOP_LIMIT};
    return snug_end_step(node, &params, sizeof params, SNUG_STEP_BARRIER | SNUG_STEP_JUMPS);
}

/* A step that does nothing, for jumps to land on. */
static snug_status add_landing(snug_node *node) {
    snug_begin_step(node, SNUG_KERNEL(snug_jump_always), 0);
    return snug_end_step(node, NULL, 0, SNUG_STEP_BARRIER);
}

/* Points an earlier forward jump at this spot. */
static snug_status land_jump(snug_node *node, uint32_t jump_step) {
    SNUG_TRY(snug_node_status(node));
    const snug_graph_step *jump = snug_list_item(node->builder, SNUG_LIST_STEPS, jump_step);
    snug_jump_params *params =
        (void *)snug_step_params((const void *)(node->builder->arena->tail_end + jump->record_at));
    params->entry = next_step(node);
    return add_landing(node);
}

static snug_status exit_unless(snug_node *node, const snug_arg *condition) {
    SNUG_TRY(snug_require_type(node, condition, SNUG_BOOL));
    SNUG_REQUIRE(node, condition->tensor.count == 1, "its condition has %u elements; expected 1",
                 (unsigned)condition->tensor.count);
    own_frame(node)->exit_step = next_step(node);
    snug_begin_step(node, SNUG_KERNEL(snug_jump_unless), 1);
    snug_read(node, condition);
    return end_jump(node, 0);
}

static snug_status enter_branch(snug_node *node, uint32_t slot) {
    SNUG_TRY(enter_callee(node, slot, snug_input_total(node) - 1, snug_output_total(node)));
    for (uint32_t i = 1; i < snug_input_total(node); i++) {
        snug_arg argument = snug_node_input(node, i);
        SNUG_TRY(pass_argument(node, i - 1, &argument));
    }
    return SNUG_OK;
}

static snug_status prepare_if(snug_node *node) {
    snug_frame *frame = own_frame(node);
    if (frame->stage == 0) {
        snug_arg condition = snug_node_input(node, 0);
        SNUG_TRY(exit_unless(node, &condition));
        return enter_branch(node, IF_THEN_SLOT);
    }
    for (uint32_t i = 0; i < snug_output_total(node); i++) {
        snug_arg result = callee_result(node, i);
        if (snug_is_list_handle(result.ref)) continue;
        SNUG_TRY(frame->stage == 1 ? create_output(node, i, &result) : rewrite_output(node, i, &result));
    }
    if (frame->stage == 2) return land_jump(node, frame->exit_step);
    uint32_t to_else = frame->exit_step;
    frame->exit_step = next_step(node);
    snug_begin_step(node, SNUG_KERNEL(snug_jump_always), 1);
    SNUG_TRY(end_jump(node, 0));
    SNUG_TRY(land_jump(node, to_else));
    return enter_branch(node, IF_ELSE_SLOT);
}

/* The loop's variables are its outputs. One that the body hands straight back, as it does weights, is not copied. */
static snug_status begin_loop(snug_node *node) {
    uint32_t count = snug_input_total(node), body_index;
    SNUG_REQUIRE(node, count == snug_output_total(node), "it has %u inputs but %u outputs", (unsigned)count,
                 (unsigned)snug_output_total(node));
    SNUG_TRY(find_callee(node, SNUG_WHILE_BODY_SLOT, count, count, &body_index));
    snug_subgraph body = snug_read_subgraph(&node->builder->model, body_index);
    for (uint32_t i = 0; i < count; i++) {
        snug_arg first = snug_node_input(node, i), output = snug_node_output(node, i);
        SNUG_REQUIRE(node, first.present, "its input %u is omitted", (unsigned)i);
        if (snug_is_list_handle(first.ref)) continue;
        if (snug_int_at(body.inputs, i) != snug_int_at(body.outputs, i)) {
            SNUG_TRY(create_output(node, i, &first));
            continue;
        }
        SNUG_TRY(require_same_storage(node, &first, &output));
        SNUG_TRY(snug_resolve_shape(node, &output, &first.tensor.shape));
        SNUG_TRY(snug_forward(node, &first, &output));
    }
    snug_frame *frame = own_frame(node);
    frame->loop_step = next_step(node);
    return add_landing(node);
}

static snug_status enter_loop_part(snug_node *node, uint32_t slot, uint32_t outputs) {
    SNUG_TRY(enter_callee(node, slot, snug_output_total(node), outputs));
    for (uint32_t i = 0; i < snug_output_total(node); i++) {
        snug_arg variable = written_output(node, i);
        SNUG_TRY(pass_argument(node, i, &variable));
    }
    return SNUG_OK;
}

/* A result that is another of the loop's variables, as in a swap, must be set aside before any is rewritten. */
static snug_status set_aside_if_pinned(snug_node *node, uint32_t position) {
    snug_arg result = callee_result(node, position);
    const snug_value *value = snug_value_of(node->builder, result.ref);
    if (!value || !(value->flags & SNUG_VALUE_PINNED) || result.ref == written_output(node, position).ref)
        return snug_node_status(node);
    snug_arg copy = snug_new_temporary(node, result.tensor.type, &result.tensor.shape);
    SNUG_TRY(snug_copy_tensor(node, &result, &copy, 0));
    snug_binding_of(node->builder, callee_depth(node), result.index)->ref = copy.ref;
    return SNUG_OK;
}

static snug_status end_loop(snug_node *node) {
    uint32_t count = snug_output_total(node);
    for (uint32_t i = 0; i < count; i++) SNUG_TRY(set_aside_if_pinned(node, i));
    for (uint32_t i = 0; i < count; i++) {
        if (snug_int_at(callee(node)->inputs, i) == snug_int_at(callee(node)->outputs, i)) continue;
        snug_arg result = callee_result(node, i);
        snug_ref variable = written_output(node, i).ref;
        if (result.ref != variable && !snug_is_list_handle(variable)) SNUG_TRY(rewrite_output(node, i, &result));
    }
    const snug_frame *frame = own_frame(node);
    snug_begin_step(node, SNUG_KERNEL(snug_jump_back), 1);
    /* Reading the variables here keeps them alive for the next round. */
    for (uint32_t i = 0; i < count; i++) {
        snug_arg variable = written_output(node, i);
        if (snug_value_of(node->builder, variable.ref)) snug_read(node, &variable);
    }
    SNUG_TRY(end_jump(node, frame->loop_step));
    return land_jump(node, frame->exit_step);
}

static snug_status prepare_while(snug_node *node) {
    if (own_frame(node)->stage == 0) {
        SNUG_TRY(begin_loop(node));
        return enter_loop_part(node, SNUG_WHILE_CONDITION_SLOT, 1);
    }
    if (own_frame(node)->stage == 2) return end_loop(node);
    snug_arg condition = callee_result(node, 0);
    SNUG_TRY(exit_unless(node, &condition));
    return enter_loop_part(node, SNUG_WHILE_BODY_SLOT, snug_output_total(node));
}

static snug_status prepare_call_once(snug_node *node) {
    snug_frame *frame = own_frame(node);
    if (frame->stage) return land_jump(node, frame->exit_step);
    snug_ref called = snug_new_state(node, sizeof(uint32_t), 0);
    frame->exit_step = next_step(node);
    snug_begin_step(node, SNUG_KERNEL(snug_jump_if_again), 1);
    snug_use(node, called);
    SNUG_TRY(end_jump(node, 0));
    return enter_callee(node, CALL_ONCE_SUBGRAPH_SLOT, 0, 0);
}

static SNUG_OWN_FRAME snug_status enter_decomposition(snug_node *node) {
    snug_adopt_second_options(node);
    SNUG_REQUIRE(node, node->source.options.file, "it names no decomposition");
    SNUG_TRY(enter_callee(node, COMPOSITE_DECOMPOSITION_SLOT, snug_input_total(node), snug_output_total(node)));
    for (uint32_t i = 0; i < snug_input_total(node); i++) {
        snug_arg argument;
        snug_fetch_input(node, i, &argument);
        SNUG_TRY(pass_argument(node, i, &argument));
    }
    return SNUG_OK;
}

/* A decomposition always runs, so it needs no jump, and its results need no copy. */
static SNUG_OWN_FRAME snug_status leave_decomposition(snug_node *node) {
    for (uint32_t i = 0; i < snug_output_total(node); i++) {
        snug_arg result, output;
        snug_fetch_arg(node, callee_depth(node), snug_int_at(callee(node)->outputs, i), &result);
        snug_fetch_output(node, i, &output);
        SNUG_SUPPORT(node, !snug_is_list_handle(result.ref) && !result.tensor.is_sparse,
                     "its result %u is a list or a sparse tensor", (unsigned)i);
        SNUG_TRY(require_same_storage(node, &result, &output));
        SNUG_TRY(snug_resolve_shape(node, &output, &result.tensor.shape));
        SNUG_TRY(snug_forward(node, &result, &output));
    }
    return SNUG_OK;
}

static snug_status prepare_composite(snug_node *node) {
    return own_frame(node)->stage ? leave_decomposition(node) : enter_decomposition(node);
}

const snug_operator snug_op_if = {.prepare = prepare_if,
                                  .code = SNUG_CODE_IF,
                                  .options = SNUG_OPTIONS_IF,
                                  .min_inputs = 1,
                                  .max_inputs = SNUG_ANY_NUMBER,
                                  .outputs = SNUG_ANY_NUMBER,
                                  .stateful = true};
const snug_operator snug_op_while = {.prepare = prepare_while,
                                     .code = SNUG_CODE_WHILE,
                                     .options = SNUG_OPTIONS_WHILE,
                                     .max_inputs = SNUG_ANY_NUMBER,
                                     .outputs = SNUG_ANY_NUMBER,
                                     .stateful = true};
const snug_operator snug_op_call_once = {
    .prepare = prepare_call_once, .code = SNUG_CODE_CALL_ONCE, .options = SNUG_OPTIONS_CALL_ONCE, .stateful = true};
const snug_operator snug_op_stablehlo_composite = {.prepare = prepare_composite,
                                                   .code = SNUG_CODE_STABLEHLO_COMPOSITE,
                                                   .options = SNUG_OPTIONS_STABLEHLO_COMPOSITE,
                                                   .max_inputs = SNUG_ANY_NUMBER,
                                                   .outputs = SNUG_ANY_NUMBER,
                                                   .stateful = true};
