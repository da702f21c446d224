/* The tensors that the caller sees: inputs, outputs and kept ones. */
#include "base/text.h"
#include "builder/bindings.h"
#include "builder/storage.h"
#include "load/camera.h"
#include "load/output_stream.h"
#include "load/stages.h"
#include "runtime/flow.h"

snug_status snug_choose_subgraph(snug_builder *builder, uint32_t *subgraph) {
    const char *wanted = builder->options->signature;
    snug_model *model = &builder->model;
    *subgraph = 0;
    if (!wanted) return SNUG_OK;
    for (uint32_t i = 0; i < model->signatures.count; i++) {
        snug_model_signature signature = snug_read_signature(model, i);
        *subgraph = signature.subgraph;
        if (snug_same_text(signature.name, wanted)) return SNUG_OK;
    }
    snug_builder_fail(builder, SNUG_ERROR_ARGUMENT, "the model has no signature \"%s\"; it has%s", wanted,
                      model->signatures.count ? "" : " none");
    for (uint32_t i = 0; i < model->signatures.count; i++)
        snug_append(builder->options->error, "%s \"%s\"", i ? "," : "", snug_read_signature(model, i).name);
    return builder->status;
}

static bool is_streamed(const snug_node *main, uint32_t input_position) {
    return input_position == 0 && main->builder->options->stream_input;
}

static snug_status stream_input(snug_node *main, const snug_arg *input) {
    snug_row_size params = {input->tensor.bytes / input->rows};
    snug_begin_step(main, SNUG_KERNEL(snug_stream_rows), input->rows);
    snug_write_rows(main, input);
    snug_declare_effects(main);
    return snug_end_step(main, &params, sizeof params, 0);
}

snug_status snug_bind_inputs(snug_node *main) {
    snug_builder *builder = main->builder;
    const snug_options *options = builder->options;
    snug_vector inputs = builder->frames[0].subgraph.inputs;
    if (options->stream_input && (!inputs.count || options->keep_inputs || options->keep_tensors))
        return snug_builder_fail(builder, SNUG_ERROR_ARGUMENT,
                                 inputs.count ? "a streamed input cannot also be kept"
                                              : "the model has no input to stream");
    uint32_t flags = SNUG_VALUE_INPUT | (options->keep_inputs ? SNUG_VALUE_KEPT : 0u);
    for (uint32_t i = 0; i < inputs.count; i++) {
        snug_arg input = snug_frame_tensor(main, 0, snug_int_at(inputs, i));
        if (snug_is_packed_type(input.tensor.type) || input.tensor.type == SNUG_RESOURCE)
            return snug_refuse_type(main, &input);
        if (i == 0 && options->camera) {
            SNUG_TRY(options->camera->format->feed(main, &input));
            continue;
        }
        if (is_streamed(main, i)) {
            SNUG_TRY(stream_input(main, &input));
            continue;
        }
        /* A variable is state even when the caller can set it. */
        snug_ref ref = input.tensor.is_variable ? snug_new_variable(main, &input.tensor, input.index)
                                                : snug_new_value(builder, input.tensor.bytes, flags);
        SNUG_TRY(snug_bind(main, 0, &input, ref));
    }
    return builder->status;
}

static snug_status record_visible(snug_node *main, int32_t tensor, bool kept, snug_tensor_record *record) {
    snug_arg arg = snug_frame_input(main, 0, tensor);
    SNUG_TRY(snug_node_status(main));
    if (snug_ref_region(arg.ref) == SNUG_REGION_ABSENT || arg.tensor.is_sparse) return snug_refuse_type(main, &arg);
    SNUG_TRY(snug_record_tensor(main, &arg, record));
    record->data = snug_ref_region(arg.ref) == SNUG_REGION_MODEL
                       ? snug_model_bytes(main, arg.tensor.data, arg.tensor.bytes)
                       : arg.ref;
    snug_value *value = snug_value_of(main->builder, arg.ref);
    if (value && kept) value->flags |= SNUG_VALUE_KEPT;
    return snug_node_status(main);
}

static void mark_boundary(const snug_builder *builder, snug_vector tensors) {
    for (uint32_t i = 0; i < tensors.count; i++)
        snug_binding_of(builder, 0, snug_int_at(tensors, i))->demands |= SNUG_AT_BOUNDARY;
}

static bool is_kept_between(const snug_builder *builder, int32_t tensor) {
    const snug_binding *binding = snug_binding_of(builder, 0, tensor);
    return builder->options->keep_tensors && binding->kind == SNUG_BOUND &&
           snug_ref_region(binding->ref) != SNUG_REGION_ABSENT && !(binding->demands & SNUG_AT_BOUNDARY);
}

snug_status snug_record_boundary(snug_node *main, snug_layout *layout) {
    snug_builder *builder = main->builder;
    const snug_subgraph *subgraph = &builder->frames[0].subgraph;
    mark_boundary(builder, subgraph->inputs);
    mark_boundary(builder, subgraph->outputs);
    uint32_t count = subgraph->inputs.count + subgraph->outputs.count;
    for (int32_t i = 0; i < (int32_t)subgraph->tensors.count; i++) count += is_kept_between(builder, i);
    if (count > SNUG_MAX_COUNT)
        return snug_builder_fail(builder, SNUG_ERROR_LIMIT, "%u tensors are visible; the limit is %u", (unsigned)count,
                                 SNUG_MAX_COUNT);
    snug_ref ref;
    snug_tensor_record *records = snug_tail_block(builder, count * sizeof *records, 4, SNUG_CATEGORY_TENSORS, &ref);
    if (!records) return builder->status;
    layout->tensors_at = snug_ref_offset(ref);
    layout->input_count = (uint16_t)subgraph->inputs.count;
    layout->output_count = (uint16_t)subgraph->outputs.count;
    layout->tensor_count = (uint16_t)count;

    for (uint32_t i = 0; i < subgraph->inputs.count; i++, records++) {
        SNUG_TRY(record_visible(main, snug_int_at(subgraph->inputs, i), builder->options->keep_tensors, records));
        if (is_streamed(main, i)) records->data = SNUG_ABSENT;
    }
    for (uint32_t i = 0; i < subgraph->outputs.count; i++)
        SNUG_TRY(record_visible(main, snug_int_at(subgraph->outputs, i), true, records++));
    for (int32_t i = 0; i < (int32_t)subgraph->tensors.count; i++)
        if (is_kept_between(builder, i)) SNUG_TRY(record_visible(main, i, true, records++));
    const snug_options *options = builder->options;
    if (options->camera) SNUG_TRY(options->camera->format->record(main, layout));
    return options->stream_output ? options->stream_output->drain(main, layout) : SNUG_OK;
}
