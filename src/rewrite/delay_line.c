/* A streaming model keeps each layer's recent inputs in a resource variable, in one of two ways:
 *
 *     window = CONCATENATION(READ_VARIABLE(v), fresh);  ASSIGN_VARIABLE(v, STRIDED_SLICE(window, its end))
 *     window = CONCATENATION(STRIDED_SLICE(READ_VARIABLE(v), its end), fresh);  ASSIGN_VARIABLE(v, window)
 *
 * The four become one step at the assignment, which shifts the variable in place. In the second way the window is then
 * the variable itself, and takes no memory of its own. The first way only saves steps, so it is claimed for small
 * windows of loaded models alone. */
#include "builder/bindings.h"
#include "builder/lookup.h"
#include "builder/rules.h"
#include "kernels/portable/history.h"
#include "ops/control/resources.h"
#include "ops/movement/slice.h"
#include "ops/options.h"
#include "rewrite/pattern.h"
#include "weights/quantization.h"
#include <string.h>

/* Operators and operands that one search may look at, which keeps loading time linear. */
enum { LINE_SEARCH_VISITS = 4096 };

/* A separate window is made whole, beside all of the fresh rows, where a concatenation could pass them on or have them
 * made in place. That is only worth the steps that it saves if those take arena, and if the fresh rows are few. */
enum { LARGEST_SEPARATE_WINDOW = 2048, MOST_FRESH_BYTES = 256 };

enum { LINE_LINKS = 3 };

/* Operator `readers[k]` reads `tensors[k]`. The first tensor comes from the variable, and the last goes back to it. */
typedef struct line_chain {
    int32_t tensors[LINE_LINKS];
    uint32_t readers[LINE_LINKS];
    uint32_t found;
    uint32_t join; /* which of the first two readers is the concatenation */
    snug_ref handle;
} line_chain;

static int32_t window_of(const line_chain *chain) { return chain->tensors[chain->join + 1]; }

static bool is_line_handle(const snug_node *read, const line_chain *chain, int32_t tensor) {
    const snug_binding *binding = snug_binding_of(read->builder, 0, tensor);
    return binding->kind == SNUG_BOUND && binding->ref == chain->handle;
}

static bool is_next_link(const snug_node *read, const line_chain *chain, const snug_model_operator *op) {
    uint32_t link = chain->found, inputs = op->code == SNUG_CODE_STRIDED_SLICE ? 4 : 2;
    bool is_last = link == LINE_LINKS - 1;
    if (link == LINE_LINKS || op->inputs.count != inputs || op->outputs.count != !is_last) return false;
    for (uint32_t i = 0; i < inputs; i++)
        if (snug_int_at(op->inputs, i) < 0) return false;
    if (snug_int_at(op->inputs, is_last) != chain->tensors[link]) return false;
    if (is_last)
        return op->code == SNUG_CODE_ASSIGN_VARIABLE && is_line_handle(read, chain, snug_int_at(op->inputs, 0));
    if (op->code == SNUG_CODE_CONCATENATION) return link == 0 || chain->join == 1;
    return op->code == SNUG_CODE_STRIDED_SLICE && (link == 0 || chain->join == 0);
}

static void add_link(line_chain *chain, const snug_model_operator *op, uint32_t position) {
    if (!chain->found) chain->join = op->code != SNUG_CODE_CONCATENATION;
    chain->readers[chain->found++] = position;
    if (chain->found < LINE_LINKS) chain->tensors[chain->found] = snug_int_at(op->outputs, 0);
}

/* Outside the chain, only its window may be read, and only after the assignment. */
static bool reads_line_parts(const snug_node *read, const line_chain *chain, snug_vector tensors, uint32_t first) {
    for (uint32_t i = first; i < tensors.count; i++) {
        int32_t tensor = snug_int_at(tensors, i);
        if (tensor < 0 || (chain->found == LINE_LINKS && tensor == window_of(chain))) continue;
        if (is_line_handle(read, chain, tensor)) return true;
        for (uint32_t k = 0; k < LINE_LINKS; k++)
            if (tensor == chain->tensors[k]) return true;
    }
    return false;
}

static bool may_reach_variable(const snug_node *read, uint32_t code, uint32_t position, const char *name) {
    if (code != SNUG_CODE_VAR_HANDLE)
        return code == SNUG_CODE_IF || code == SNUG_CODE_WHILE || code == SNUG_CODE_CALL_ONCE ||
               code == SNUG_CODE_STABLEHLO_COMPOSITE;
    snug_node handle = snug_node_at(read, position);
    return !strcmp(snug_field_string(&handle.source.options, SNUG_HANDLE_NAME_SLOT), name);
}

/* True if the rest of the graph holds a whole chain, and nothing else that could see its parts or the variable. */
static SNUG_OWN_FRAME bool trace_chain(const snug_node *read, const char *name, line_chain *chain) {
    snug_builder *builder = read->builder;
    const snug_subgraph *graph = &builder->frames[0].subgraph;
    uint32_t visits = graph->outputs.count;
    for (uint32_t position = read->index + 1; position < graph->operators.count; position++) {
        snug_model_operator op;
        snug_read_operator(&builder->model, graph, position, &op);
        visits += 1 + op.inputs.count;
        if (visits > LINE_SEARCH_VISITS || may_reach_variable(read, op.code, position, name)) return false;
        bool is_link = is_next_link(read, chain, &op);
        uint32_t linked_inputs = !is_link ? 0 : op.code == SNUG_CODE_ASSIGN_VARIABLE ? 2 : 1;
        if (reads_line_parts(read, chain, op.inputs, linked_inputs)) return false;
        if (is_link) add_link(chain, &op, position);
    }
    return chain->found == LINE_LINKS && !reads_line_parts(read, chain, graph->outputs, 0);
}

/* As the model declares it, since its producer may not have been prepared yet. */
static void describe_declared_input(snug_node *node, uint32_t position, snug_arg *input) {
    snug_describe_arg(node, 0, snug_int_at(node->source.inputs, position), input);
}

static bool is_plain_part_of(const snug_model_tensor *part, const snug_model_tensor *window) {
    return part->count && !part->data && !part->is_variable && !snug_shape_is_open(part) &&
           part->type == window->type && !snug_is_packed_type(part->type) && snug_same_quantization(part, window);
}

/* True if the concatenation only puts its second input's bytes after its first's. */
static SNUG_OWN_FRAME bool only_appends(snug_node *join) {
    snug_arg output, input;
    snug_model_tensor *window = &output.tensor, *part = &input.tensor;
    snug_fetch_output(join, 0, &output);
    int32_t axis = snug_field_i32(&join->source.options, SNUG_CONCATENATION_AXIS_SLOT, 0), extent = 0;
    if (axis < 0) axis += window->shape.rank;
    if (axis < 0 || axis >= window->shape.rank ||
        snug_field_u8(&join->source.options, SNUG_CONCATENATION_ACTIVATION_SLOT, 0))
        return false;
    for (uint32_t i = 0; i < 2; i++) {
        describe_declared_input(join, i, &input);
        if (!is_plain_part_of(part, window) || part->shape.rank != window->shape.rank) return false;
        extent += part->shape.dims[axis];
        part->shape.dims[axis] = window->shape.dims[axis];
        if (!snug_same_shape(&part->shape, &window->shape)) return false;
    }
    return extent == window->shape.dims[axis] && snug_shape_span(&window->shape, 0, axis) == 1;
}

/* True if a slice takes a plain part of its input by constant bounds. Stores the two shapes. */
static SNUG_OWN_FRAME bool is_plain_slice(snug_node *slice, snug_shape *whole, snug_shape *part) {
    snug_arg input, output;
    describe_declared_input(slice, 0, &input);
    snug_fetch_output(slice, 0, &output);
    if (!is_plain_part_of(&input.tensor, &input.tensor) || !is_plain_part_of(&output.tensor, &input.tensor))
        return false;
    *whole = input.tensor.shape;
    *part = output.tensor.shape;
    for (uint32_t i = 1; i < snug_input_total(slice); i++) {
        if (snug_binding_of(slice->builder, 0, snug_int_at(slice->source.inputs, i))->kind != SNUG_UNBOUND)
            return false;
        describe_declared_input(slice, i, &input);
        if (!input.tensor.data) return false;
    }
    return true;
}

static SNUG_OWN_FRAME bool only_keeps_the_end(snug_node *slice) {
    snug_shape whole, end, shape;
    snug_walk walk;
    if (!is_plain_slice(slice, &whole, &end) || snug_walk_subscript(slice, &whole, &walk, &shape) != SNUG_OK)
        return false;
    for (int32_t axis = 0; axis < walk.rank; axis++)
        if (walk.axes[axis].stride < 0) return false;
    return snug_same_shape(&shape, &end) &&
           (uint32_t)walk.start == snug_shape_span(&whole, 0, whole.rank) - snug_shape_span(&end, 0, end.rank);
}

static SNUG_OWN_FRAME uint32_t line_tensor_bytes(snug_node *read, int32_t tensor) {
    snug_arg described;
    snug_describe_arg(read, 0, tensor, &described);
    return described.tensor.bytes;
}

static SNUG_OWN_FRAME snug_status open_line_variable(snug_node *read, uint32_t resource, line_chain *chain,
                                                     uint32_t *bytes) {
    snug_arg arg;
    snug_fetch_input(read, 0, &arg);
    chain->handle = arg.ref;
    snug_fetch_output(read, 0, &arg);
    snug_status status = snug_open_resource(read, resource, &arg);
    *bytes = arg.tensor.bytes;
    return status;
}

/* Finds the rest of a line that starts at this READ_VARIABLE. Its positions are the concatenation's and the slice's. */
static bool match_line_start(snug_node *read, uint32_t resource, snug_match *match) {
    line_chain chain = {.tensors = {snug_int_at(read->source.outputs, 0), -1, -1}};
    uint32_t history;
    if (open_line_variable(read, resource, &chain, &history) != SNUG_OK ||
        !trace_chain(read, snug_resource_name(read, resource), &chain))
        return false;
    uint32_t join_at = chain.readers[chain.join], slice_at = chain.readers[!chain.join];
    snug_node link = *read;
    snug_move_node(&link, slice_at);
    if (!link.op || !only_keeps_the_end(&link)) return false;
    snug_move_node(&link, join_at);
    if (!link.op || !only_appends(&link)) return false;

    uint32_t window = line_tensor_bytes(read, window_of(&chain));
    if (line_tensor_bytes(read, chain.tensors[LINE_LINKS - 1]) != history) return false;
    *match = (snug_match){{(uint16_t)join_at, (uint16_t)slice_at}, 2};
    return window == history ||
           (!read->compiled && window <= LARGEST_SEPARATE_WINDOW && window - history <= MOST_FRESH_BYTES);
}

static bool match_delay_line(snug_node *node, snug_match *match) {
    uint32_t code = node->source.code, resource;
    if ((code != SNUG_CODE_READ_VARIABLE && code != SNUG_CODE_ASSIGN_VARIABLE) || node->builder->depth ||
        snug_find_resource(node, &resource) != SNUG_OK)
        return false;
    return code == SNUG_CODE_READ_VARIABLE ? match_line_start(node, resource, match)
                                           : snug_resource_at(node, resource)->join_at != 0;
}

/* Does the work of the line's ASSIGN_VARIABLE, and of the rest. */
static snug_status emit_line_shift(snug_node *assign, uint32_t join_at, snug_ref state, uint32_t state_bytes) {
    snug_node join = snug_node_at(assign, join_at);
    snug_arg fresh = snug_node_input(&join, 1), window = snug_node_output(&join, 0);
    snug_history_params params = {
        .lanes = 1, .frames = 1, .step = fresh.tensor.bytes, .frame = window.tensor.bytes, .history = state_bytes};
    snug_begin_step(assign, SNUG_KERNEL(snug_cut_frames), 1);
    if (window.tensor.bytes == state_bytes) {
        snug_bind(assign, 0, &window, state);
        snug_use(assign, SNUG_ABSENT);
    } else {
        snug_write(assign, &window);
    }
    snug_read(assign, &fresh);
    snug_use(assign, state);
    return snug_end_step(assign, &params, sizeof params, 0);
}

static snug_status emit_delay_line(snug_node *node, const snug_match *match) {
    uint32_t index;
    SNUG_TRY(snug_find_resource(node, &index));
    snug_resource *resource = snug_resource_at(node, index);
    if (node->source.code == SNUG_CODE_READ_VARIABLE) {
        resource->join_at = match->positions[0];
        snug_skip_matched(node, match);
        return SNUG_OK;
    }
    uint32_t join_at = resource->join_at;
    resource->join_at = 0;
    return emit_line_shift(node, join_at, resource->state, resource->bytes);
}

const snug_rule snug_rule_delay_line = {
    .id = SNUG_RULE_ID(delay_line), .match = match_delay_line, .emit = emit_delay_line};
