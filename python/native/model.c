/* Reads a model's declarations. */
#include "exports.h"

size_t snugml_model_bytes(void) { return sizeof(snug_model); }

bool snugml_open(snug_model *model, const void *bytes, size_t size) {
    snug_error error = {0};
    return snug_open_model(model, bytes, size, &error) == SNUG_OK || REFUSE("%s", error.message);
}

uint32_t snugml_subgraph_count(const snug_model *model) { return model->subgraphs.count; }
uint32_t snugml_signature_count(const snug_model *model) { return model->signatures.count; }

snugml_subgraph snugml_read_subgraph(snug_model *model, uint32_t index) {
    snug_subgraph graph = snug_read_subgraph(model, index);
    return (snugml_subgraph){graph.inputs, graph.outputs, graph.tensors.count};
}

snugml_declaration snugml_read_tensor(snug_model *model, uint32_t subgraph, uint32_t index) {
    snug_subgraph graph = snug_read_subgraph(model, subgraph);
    snug_model_tensor tensor;
    snug_read_tensor(model, &graph, index, &tensor);
    bool dense_constant = tensor.data && !tensor.is_variable && !tensor.is_sparse;
    return (snugml_declaration){.name = snug_tensor_name(&tensor),
                                .type = snug_type_name(tensor.type),
                                .dims = snug_tensor_dims(&tensor),
                                .shape_signature = snug_shape_signature(&tensor),
                                .scales = tensor.scales,
                                .zero_points = snug_tensor_zero_points(&tensor),
                                .values = {dense_constant ? tensor.data : NULL, dense_constant ? tensor.data_bytes : 0},
                                .channel_axis = tensor.channel_axis};
}

snugml_signature snugml_read_signature(snug_model *model, uint32_t index) {
    snug_model_signature found = snug_read_signature(model, index);
    return (snugml_signature){found.name, found.subgraph, found.inputs.count, found.outputs.count};
}

const char *snugml_signature_tensor(snug_model *model, uint32_t signature, uint32_t position, uint32_t *tensor_index) {
    snug_model_signature found = snug_read_signature(model, signature);
    if (position < found.inputs.count) return snug_signature_tensor(model, found.inputs, position, tensor_index);
    return snug_signature_tensor(model, found.outputs, position - found.inputs.count, tensor_index);
}
