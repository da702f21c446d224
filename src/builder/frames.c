#include "builder/frames.h"

#include "builder/bindings.h"
#include "builder/lookup.h"

bool snug_node_is_needed(const snug_node *node) {
    const snug_builder *builder = node->builder;
    if (snug_output_total(node) &&
        (snug_own_binding(node, snug_int_at(node->source.outputs, 0))->demands & SNUG_PRODUCER_CUT))
        return false;
    if (!node->op || node->op->stateful || builder->keeps_every_tensor || snug_node_custom(node)) return true;
    for (uint32_t i = 0; i < snug_output_total(node); i++)
        if (snug_binding_of(builder, builder->depth, snug_int_at(node->source.outputs, i))->demands & SNUG_NEEDED)
            return true;
    return false;
}

static void demand_tensor(const snug_builder *builder, int32_t tensor, uint32_t absorbed, uint32_t reads) {
    if (tensor < 0) return;
    snug_binding *binding = snug_binding_of(builder, builder->depth, tensor);
    binding->demands |= (uint8_t)(SNUG_NEEDED | (SNUG_ABSORBS_ALL & ~absorbed));
    reads += binding->reads;
    binding->reads = (reads < SNUG_MANY_READS ? reads : SNUG_MANY_READS) & SNUG_MANY_READS;
}

void snug_trace_demands(const snug_node *like) {
    const snug_builder *builder = like->builder;
    const snug_subgraph *subgraph = &builder->frames[builder->depth].subgraph;
    for (uint32_t i = 0; builder->keeps_every_tensor && i < subgraph->tensors.count; i++)
        demand_tensor(builder, (int32_t)i, builder->depth ? SNUG_ABSORBS_SLICING : 0, SNUG_MANY_READS);
    for (uint32_t i = 0; i < subgraph->outputs.count; i++)
        demand_tensor(builder, snug_int_at(subgraph->outputs, i), 0, SNUG_MANY_READS);
    for (uint32_t position = subgraph->operators.count; position--;) {
        snug_node node = snug_node_at(like, position);
        if (!snug_node_is_needed(&node)) continue;
        for (uint32_t i = 0; i < snug_input_total(&node); i++)
            demand_tensor(builder, snug_int_at(node.source.inputs, i),
                          snug_node_custom(&node) ? 0 : snug_absorbed_at(node.op, i), 1);
    }
}

/* The verifier has bounded this for any one subgraph, by a multiple of the file's size. */
static uint32_t count_operands(snug_model *model, const snug_subgraph *subgraph) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < subgraph->operators.count; i++) {
        snug_model_operator op;
        snug_read_operator(model, subgraph, i, &op);
        count += op.inputs.count + op.outputs.count + op.custom_options.count / SNUG_OPTION_BYTES_PER_VISIT;
    }
    return count;
}

snug_status snug_open_frame(snug_builder *builder, uint32_t depth, uint32_t subgraph) {
    snug_frame *frame = &builder->frames[depth];
    uint32_t first_binding = depth ? frame[-1].first_binding + frame[-1].subgraph.tensors.count : 0;
    *frame = (snug_frame){
        .subgraph = snug_read_subgraph(&builder->model, subgraph), .index = subgraph, .first_binding = first_binding};
    builder->lists[SNUG_LIST_BINDINGS].count = first_binding;
    /* Each call of a subgraph is laid out afresh, so nested calls could multiply without this bound. */
    builder->walked += frame->subgraph.tensors.count + frame->subgraph.operators.count + 1;
    if (depth) builder->walked += count_operands(&builder->model, &frame->subgraph);
    if (builder->walked > 4 * SNUG_MAX_COUNT)
        return snug_builder_fail(builder, SNUG_ERROR_LIMIT,
                                 "with every call laid out, the subgraphs pass the limit of %u tensors, operators and "
                                 "operands",
                                 4 * SNUG_MAX_COUNT);
    snug_list_append(builder, SNUG_LIST_BINDINGS, frame->subgraph.tensors.count);
    return builder->status;
}
