#include "planning/survey.h"

#include <snug/operators.h>
#include <string.h>

bool survey_model(const snug_build_request *request, surveyed_model *surveyed) {
    snug_error error = {0};
    snug_model *model = surveyed->model = allocate(1, sizeof *model);
    if (snug_open_model(model, request->model, request->model_bytes, &error) != SNUG_OK)
        return REFUSE("%s", error.message);
    const char *wanted = request->options.signature;
    buffer names = {0};
    for (uint32_t i = 0; wanted && i < model->signatures.count; i++) {
        snug_model_signature signature = snug_read_signature(model, i);
        append_text(&names, "%s'%s'", i ? ", " : "", signature.name);
        if (strcmp(signature.name, wanted) != 0) continue;
        surveyed->graph = snug_read_subgraph(model, signature.subgraph);
        return true;
    }
    if (wanted) return REFUSE("no signature is named '%s'; the model has %s", wanted, names.size ? names.data : "none");
    surveyed->graph = snug_read_subgraph(model, 0);
    return true;
}

void adopt_edges(surveyed_model *surveyed, const snug_net *net) {
    uint32_t inputs = (uint32_t)snug_input_count(net), outputs = (uint32_t)snug_output_count(net);
    int32_t *indices = allocate(inputs + outputs, sizeof *indices);
    for (uint32_t i = 0; i < inputs + outputs; i++) indices[i] = snug_tensor_at(net, i).index;
    surveyed->graph.inputs = (snug_vector){indices, inputs};
    surveyed->graph.outputs = (snug_vector){indices + inputs, outputs};
}

snug_tensor declared_tensor(const surveyed_model *surveyed, uint32_t index) {
    snug_model_tensor tensor;
    snug_read_tensor(surveyed->model, &surveyed->graph, index, &tensor);
    return (snug_tensor){.bytes = tensor.bytes,
                         .type = tensor.type,
                         .rank = tensor.shape.rank,
                         .dims = snug_tensor_dims(&tensor).data,
                         .scale = tensor.scale,
                         .zero_point = tensor.zero_point,
                         .name = snug_tensor_name(&tensor),
                         .index = (int32_t)index,
                         .channel_scales = tensor.scales.count > 1 ? tensor.scales.data : NULL,
                         .channel_axis = tensor.channel_axis};
}

snug_model_tensor argument_of(snug_model *model, const snug_subgraph *graph, snug_vector indices, uint32_t position) {
    snug_model_tensor tensor = {0};
    if (position < indices.count && snug_int_at(indices, position) >= 0)
        snug_read_tensor(model, graph, (uint32_t)snug_int_at(indices, position), &tensor);
    return tensor;
}

/* How many vectors lie along a tensor's last axis. */
static uint64_t vector_count(const snug_model_tensor *tensor) {
    return tensor->count && tensor->shape.rank ? snug_shape_span(&tensor->shape, 0, tensor->shape.rank - 1) : 0;
}

uint64_t count_macs(snug_model *model, const snug_subgraph *graph, const snug_model_operator *op) {
    enum { LSTM_MATRICES = 8, LSTM_PROJECTION = 16, ADJOINT_LEFT_SLOT = 0 };
    snug_model_tensor input = argument_of(model, graph, op->inputs, 0);
    snug_model_tensor weights = argument_of(model, graph, op->inputs, 1);
    snug_model_tensor third = argument_of(model, graph, op->inputs, 2);
    snug_model_tensor output = argument_of(model, graph, op->outputs, 0);
    uint64_t sum = 0;
    switch (op->code) {
    case SNUG_CODE_CONV_2D:
    case SNUG_CODE_CONV_3D:
    case SNUG_CODE_DEPTHWISE_CONV_2D:
    case SNUG_CODE_FULLY_CONNECTED: return vector_count(&output) * weights.count;
    case SNUG_CODE_TRANSPOSE_CONV: return vector_count(&third) * weights.count;
    case SNUG_CODE_CUSTOM:
        return strcmp(op->custom_name, snug_op_transpose_conv_bias.custom_name) ? 0
                                                                                : vector_count(&input) * weights.count;
    case SNUG_CODE_SVDF: return vector_count(&input) * (weights.count + third.count);
    case SNUG_CODE_BATCH_MATMUL:
        if (input.shape.rank < 2) return 0;
        return (uint64_t)output.count *
               (uint32_t)
                   input.shape.dims[input.shape.rank - (snug_field_u8(&op->options, ADJOINT_LEFT_SLOT, 0) ? 2 : 1)];
    case SNUG_CODE_LSTM:
    case SNUG_CODE_UNIDIRECTIONAL_SEQUENCE_LSTM:
        for (uint32_t i = 1; i <= LSTM_MATRICES; i++) sum += argument_of(model, graph, op->inputs, i).count;
        return vector_count(&input) * (sum + argument_of(model, graph, op->inputs, LSTM_PROJECTION).count);
    default: return 0;
    }
}
