#include "bench/tuning.h"

#include "emit/sources.h"
#include "planning/schedule.h"

enum { NOTABLE_SHARE = 20 };

static const char *cause_in_weights(const snug_model_tensor *input, const snug_model_tensor *weights) {
    bool real_weights = weights->type == SNUG_FLOAT32 || weights->type == SNUG_FLOAT16;
    if (input->type == SNUG_UINT8) return "it is uint8; convert the model to int8";
    if (input->type == SNUG_FLOAT32 && !real_weights)
        return "it has integer weights but float activations; quantize the activations too";
    if (weights->is_sparse) return "its weights are sparse; convert the model without sparsity";
    if (input->type == SNUG_INT16 && input->zero_point) return "its int16 input has a zero point";
    if (weights->data && weights->zero_point) return "its weights have a zero point; quantize them symmetrically";
    return format_text("no tuned kernel takes this shape or scale with %s activations and %s%s weights",
                       snug_type_name(input->type), weights->data ? "" : "computed ", snug_type_name(weights->type));
}

static const char *untuned_cause(const surveyed_model *surveyed, uint32_t position, bool has_weights) {
    snug_model_operator op;
    snug_read_operator(surveyed->model, &surveyed->graph, position, &op);
    uint32_t data_position = op.code == SNUG_CODE_TRANSPOSE_CONV ? 2 : op.code == SNUG_CODE_SPLIT;
    snug_model_tensor input = argument_of(surveyed->model, &surveyed->graph, op.inputs, data_position);
    if (!has_weights)
        return format_text("no tuned kernel takes this form of the operator in %s", snug_type_name(input.type));
    bool is_lstm = op.code == SNUG_CODE_UNIDIRECTIONAL_SEQUENCE_LSTM; /* whose first matrix may be omitted */
    snug_model_tensor weights = argument_of(surveyed->model, &surveyed->graph, op.inputs, is_lstm ? 2 : 1);
    return cause_in_weights(&input, &weights);
}

void explain_kernels(const surveyed_model *surveyed, const planned_model *planned, snug_backend_id backend,
                     const char *unit, json_t *layers) {
    uint64_t total = sum_of(layers, unit);
    for (size_t i = 0; i < json_array_size(layers); i++) {
        json_t *layer = json_array_get(layers, i), *names = json_array();
        uint32_t position = (uint32_t)count_in(layer, "operator");
        word_list kernels = kernels_of_operator(planned, position);
        bool tuned = false, has_weights = count_in(layer, "macs");
        for (size_t k = 0; k < kernels.count; k++) {
            json_array_append_new(names, json_string(kernels.words[k]));
            tuned |= is_tuned_kernel(kernels.words[k]);
        }
        json_object_set_new(layer, "kernels", names);
        if (backend != SNUG_PORTABLE && !tuned && position < surveyed->graph.operators.count &&
            (has_weights || count_in(layer, unit) * NOTABLE_SHARE >= total))
            json_object_set_new(layer, "untuned_because", json_string(untuned_cause(surveyed, position, has_weights)));
    }
}
