/* Loads and runs a model in an arena that Python owns. */
#include "exports.h"

static snug_options interpreter_options(const char *signature, bool keep_tensors) {
    return (snug_options){
        .optimize = SNUG_OPTIMIZE_SPEED, .keep_inputs = true, .keep_tensors = keep_tensors, .signature = signature};
}

bool snugml_measure(const snug_model *model, const char *signature, bool keep_tensors, size_t *arena_bytes) {
    snug_build_request request = {.model = model->file.bytes,
                                  .model_bytes = model->file.size,
                                  .options = interpreter_options(signature, keep_tensors),
                                  .operators = snug_all_operators,
                                  .operator_count = snug_all_operator_count,
                                  .target = snug_native_target()};
    planned_model planned;
    if (!plan_model(&request, &planned)) return false;
    *arena_bytes = planned.arena_bytes;
    return true;
}

bool snugml_load(const snug_model *model, const char *signature, bool keep_tensors, void *arena, size_t arena_bytes,
                 snug_net **net) {
    snug_error error = {0};
    snug_options options = interpreter_options(signature, keep_tensors);
    options.error = &error;
    return snug_load(model->file.bytes, model->file.size, &options, arena, arena_bytes, net) == SNUG_OK ||
           REFUSE("%s", error.message);
}

size_t snugml_view_count(const snug_net *net) { return snug_tensor_count(net); }

snugml_view snugml_view_at(const snug_net *net, size_t position) {
    snug_tensor tensor = snug_tensor_at(net, position);
    return (snugml_view){tensor.data, snug_type_name(tensor.type), {tensor.dims, (uint32_t)tensor.rank}, tensor.index};
}

static const char *complaint(snug_status status) { return status == SNUG_OK ? NULL : snug_status_text(status); }

const char *snugml_invoke(snug_net *net, int32_t *failed_operator) {
    snug_status status = snug_invoke(net);
    *failed_operator = snug_failed_operator(net);
    return complaint(status);
}

const char *snugml_reset(snug_net *net) { return complaint(snug_reset(net)); }
