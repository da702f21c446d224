/* snug_integer_io: the inputs and outputs are the tensors inside the edge QUANTIZE and DEQUANTIZE. */
#include "builder/bindings.h"
#include "builder/storage.h"
#include "load/edges.h"

enum { MOST_EDGES = 256 }; /* each costs a few passes over the operators */

/* Where a tensor stands in the operators of the main subgraph. */
typedef struct tensor_users {
    uint32_t reads, writes;
    int32_t quantized_to;   /* the result of a QUANTIZE that reads it, or -1 */
    int32_t converted_from; /* the input of a QUANTIZE or DEQUANTIZE that writes it, or -1 */
} tensor_users;

static uint32_t count_mentions(snug_vector tensors, int32_t tensor) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < tensors.count; i++) count += snug_int_at(tensors, i) == tensor;
    return count;
}

static SNUG_OWN_FRAME tensor_users find_users(snug_builder *builder, int32_t tensor) {
    const snug_subgraph *subgraph = &builder->frames[0].subgraph;
    tensor_users users = {.quantized_to = -1, .converted_from = -1};
    for (uint32_t position = 0; position < subgraph->operators.count; position++) {
        snug_model_operator op;
        snug_read_operator(&builder->model, subgraph, position, &op);
        uint32_t reads = count_mentions(op.inputs, tensor), writes = count_mentions(op.outputs, tensor);
        users.reads += reads;
        users.writes += writes;
        if (op.inputs.count != 1 || op.outputs.count != 1) continue;
        if (reads && op.code == SNUG_CODE_QUANTIZE) users.quantized_to = snug_int_at(op.outputs, 0);
        if (writes && (op.code == SNUG_CODE_QUANTIZE || op.code == SNUG_CODE_DEQUANTIZE))
            users.converted_from = snug_int_at(op.inputs, 0);
    }
    return users;
}

static SNUG_OWN_FRAME bool is_quantized_activation(snug_builder *builder, int32_t index) {
    if (index < 0) return false;
    snug_model_tensor tensor;
    snug_read_tensor(&builder->model, &builder->frames[0].subgraph, (uint32_t)index, &tensor);
    return (tensor.type == SNUG_INT8 || tensor.type == SNUG_UINT8 || tensor.type == SNUG_INT16) && tensor.scale > 0 &&
           !tensor.data && !tensor.is_variable;
}

static void cut_producer(const snug_builder *builder, int32_t tensor) {
    snug_binding_of(builder, 0, tensor)->demands |= SNUG_PRODUCER_CUT;
}

/* The inner tensor's declared shape may be a placeholder, which the QUANTIZE would have resolved. */
static SNUG_OWN_FRAME snug_status inherit_shape(snug_node *main, int32_t outer, int32_t inner) {
    snug_arg from, to;
    snug_describe_arg(main, 0, outer, &from);
    snug_describe_arg(main, 0, inner, &to);
    return snug_resolve_frame_shape(main, 0, &to, &from.tensor.shape);
}

/* An input moves only if nothing but its QUANTIZE needs it. */
static int32_t inner_input(snug_node *main, int32_t outer) {
    snug_builder *builder = main->builder;
    tensor_users users = find_users(builder, outer);
    int32_t inner = users.quantized_to;
    if (users.reads != 1 || users.writes || count_mentions(builder->frames[0].subgraph.outputs, outer) ||
        !is_quantized_activation(builder, inner) || find_users(builder, inner).writes != 1)
        return outer;
    cut_producer(builder, inner);
    inherit_shape(main, outer, inner);
    return inner;
}

/* The conversion of an output still runs if other operators read its result. */
static int32_t inner_output(snug_builder *builder, snug_vector inputs, int32_t outer) {
    tensor_users users = find_users(builder, outer);
    if (users.writes != 1 || count_mentions(inputs, outer) || !is_quantized_activation(builder, users.converted_from))
        return outer;
    if (!users.reads) cut_producer(builder, outer);
    return users.converted_from;
}

static SNUG_OWN_FRAME snug_status refuse_float_edges(snug_builder *builder, const int32_t *edges, uint32_t count) {
    const snug_subgraph *subgraph = &builder->frames[0].subgraph;
    for (uint32_t i = 0; i < count; i++) {
        snug_model_tensor tensor;
        snug_read_tensor(&builder->model, subgraph, (uint32_t)edges[i], &tensor);
        if (tensor.type != SNUG_FLOAT32) continue;
        bool is_input = i < subgraph->inputs.count;
        return snug_builder_fail(builder, SNUG_ERROR_ARGUMENT,
                                 "integer I/O needs a model that is quantized inside, but %s %u is float32 and %s",
                                 is_input ? "input" : "output", (unsigned)(is_input ? i : i - subgraph->inputs.count),
                                 is_input ? "is not read by one QUANTIZE alone" : "does not come from a DEQUANTIZE");
    }
    return SNUG_OK;
}

static snug_status choose_integer_edges(snug_node *main) {
    snug_builder *builder = main->builder;
    snug_subgraph *subgraph = &builder->frames[0].subgraph;
    uint32_t input_count = subgraph->inputs.count, count = input_count + subgraph->outputs.count;
    if (count > MOST_EDGES)
        return snug_builder_fail(builder, SNUG_ERROR_LIMIT, "integer I/O takes at most %d inputs and outputs",
                                 MOST_EDGES);
    int32_t *edges = snug_tail_block(builder, count * sizeof *edges, 4, SNUG_CATEGORY_TENSORS, NULL);
    if (!edges) return builder->status;
    snug_vector inputs = {edges, input_count}, outputs = {edges + input_count, subgraph->outputs.count};
    bool has_moved = false;
    for (uint32_t i = 0; i < count; i++) {
        int32_t outer =
            i < input_count ? snug_int_at(subgraph->inputs, i) : snug_int_at(subgraph->outputs, i - input_count);
        edges[i] = i < input_count ? inner_input(main, outer) : inner_output(builder, inputs, outer);
        has_moved = has_moved || edges[i] != outer;
    }
    subgraph->inputs = inputs;
    subgraph->outputs = outputs;
    return has_moved ? builder->status : refuse_float_edges(builder, edges, count);
}

const snug_edges snug_integer_io = {choose_integer_edges};
