#include "testing/model_writer.h"

#include "builder/node.h"
#include "testing/flat_writer.h"
#include "testing/tensors.h"
#include <string.h>

/* The slots of the schema's tables. */
enum { DRAFT_VERSION, DRAFT_CODES, DRAFT_SUBGRAPHS, DRAFT_BUFFERS = 4, DRAFT_METADATA = 6, DRAFT_SIGNATURES };
enum { DRAFT_GRAPH_TENSORS, DRAFT_GRAPH_INPUTS, DRAFT_GRAPH_OUTPUTS, DRAFT_GRAPH_OPERATORS };
enum { DRAFT_SHAPE, DRAFT_TYPE, DRAFT_BUFFER, DRAFT_NAME, DRAFT_QUANTIZATION, DRAFT_IS_VARIABLE };
enum { DRAFT_SCALES = 2, DRAFT_ZERO_POINTS, DRAFT_CHANNEL_AXIS = 6 };
enum { DRAFT_OLD_CODE, DRAFT_CUSTOM_NAME, DRAFT_CODE = 3 };
enum { DRAFT_CODE_INDEX, DRAFT_INPUTS, DRAFT_OUTPUTS, DRAFT_OPTIONS_TYPE, DRAFT_OPTIONS, DRAFT_CUSTOM_OPTIONS };
enum { DRAFT_INTERMEDIATES = 8, DRAFT_SECOND_OPTIONS_TYPE = 11 };
enum { DRAFT_SIGNATURE_INPUTS, DRAFT_SIGNATURE_OUTPUTS, DRAFT_SIGNATURE_NAME, DRAFT_SIGNATURE_SUBGRAPH = 4 };
enum { DRAFT_ENTRY_NAME, DRAFT_ENTRY_INDEX }; /* of metadata, and of a signature's tensors */

enum { DRAFT_SCHEMA_VERSION = 3, DRAFT_MAX_OPTION_SLOT = 255 };

/* Every operator has a code of its own, and every tensor with values a buffer. */
typedef struct draft_writer {
    snug_flat_writer flat;
    uint32_t codes, code_count;
    uint32_t buffers, buffer_count;
    snug_status status;
} draft_writer;

static uint32_t draft_vector(draft_writer *writer, uint32_t table, uint32_t slot, const void *elements, size_t count,
                             uint32_t element_bytes) {
    return snug_flat_vector(&writer->flat, snug_flat_link(&writer->flat, table, slot), elements, count, element_bytes);
}

static uint32_t draft_tables(draft_writer *writer, uint32_t table, uint32_t slot, size_t count) {
    return draft_vector(writer, table, slot, NULL, count, 4);
}

static void draft_indices(draft_writer *writer, uint32_t table, uint32_t slot, snug_draft_indices indices) {
    draft_vector(writer, table, slot, indices.at, indices.count, 4);
}

static void draft_string(draft_writer *writer, uint32_t table, uint32_t slot, const char *text) {
    if (text) snug_flat_string(&writer->flat, snug_flat_link(&writer->flat, table, slot), text);
}

static void draft_named_index(draft_writer *writer, uint32_t link, const char *name, uint32_t index) {
    uint32_t table = snug_flat_table(&writer->flat, link, DRAFT_ENTRY_INDEX + 1);
    snug_flat_set(&writer->flat, table, DRAFT_ENTRY_INDEX, index);
    draft_string(writer, table, DRAFT_ENTRY_NAME, name);
}

/* Returns the position of the next buffer's data. */
static uint32_t draft_buffer(draft_writer *writer, const void *data, size_t bytes) {
    uint32_t table = snug_flat_table(&writer->flat, snug_flat_element(writer->buffers, writer->buffer_count++), 1);
    return draft_vector(writer, table, 0, data, bytes, 1);
}

static bool draft_has_buffer(const snug_test_tensor *tensor) {
    return tensor->kind == SNUG_TEST_CONSTANT || (tensor->kind == SNUG_TEST_VARIABLE && snug_test_has_values(tensor));
}

static void draft_quantization(draft_writer *writer, uint32_t link, const snug_test_tensor *tensor) {
    uint32_t table = snug_flat_table(&writer->flat, link, DRAFT_CHANNEL_AXIS + 1);
    uint32_t count = snug_test_channel_count(tensor);
    snug_flat_set(&writer->flat, table, DRAFT_CHANNEL_AXIS, (uint32_t)tensor->channel_axis);
    draft_vector(writer, table, DRAFT_SCALES, tensor->channel_scales ? tensor->channel_scales : &tensor->scale, count,
                 4);
    uint32_t first = draft_vector(writer, table, DRAFT_ZERO_POINTS, NULL, count, 8);
    int64_t zero_point = tensor->zero_point;
    for (size_t i = 0; i < count && !writer->flat.full; i++)
        memcpy(writer->flat.bytes + first + i * sizeof zero_point, &zero_point, sizeof zero_point);
}

static void draft_tensor(draft_writer *writer, uint32_t link, const snug_test_tensor *tensor) {
    if (!snug_test_is_sound(tensor)) {
        writer->status = SNUG_ERROR_ARGUMENT;
        return;
    }
    uint32_t table = snug_flat_table(&writer->flat, link, DRAFT_IS_VARIABLE + 1);
    snug_flat_set(&writer->flat, table, DRAFT_TYPE, (uint32_t)tensor->type);
    snug_flat_set(&writer->flat, table, DRAFT_IS_VARIABLE, tensor->kind == SNUG_TEST_VARIABLE);
    draft_vector(writer, table, DRAFT_SHAPE, tensor->shape.dims, (size_t)tensor->shape.rank, 4);
    draft_string(writer, table, DRAFT_NAME, tensor->name);
    if (tensor->channel_scales || tensor->scale != 0 || tensor->zero_point)
        draft_quantization(writer, snug_flat_link(&writer->flat, table, DRAFT_QUANTIZATION), tensor);
    if (!draft_has_buffer(tensor)) return;
    snug_flat_set(&writer->flat, table, DRAFT_BUFFER, writer->buffer_count);
    uint32_t data = draft_buffer(writer, NULL, snug_test_bytes(tensor));
    if (!writer->flat.full && snug_test_store(tensor, writer->flat.bytes + data) != SNUG_OK)
        writer->status = SNUG_ERROR_ARGUMENT;
}

static void draft_options(draft_writer *writer, uint32_t link, snug_test_fields fields) {
    uint32_t slot_count = 0;
    for (size_t i = 0; i < fields.count; i++) {
        if (fields.at[i].slot > DRAFT_MAX_OPTION_SLOT) {
            writer->status = SNUG_ERROR_ARGUMENT;
            return;
        }
        if (fields.at[i].slot >= slot_count) slot_count = fields.at[i].slot + 1;
    }
    uint32_t table = snug_flat_table(&writer->flat, link, slot_count);
    for (size_t i = 0; i < fields.count; i++) {
        const snug_test_field *field = &fields.at[i];
        if (field->element_bytes)
            draft_vector(writer, table, field->slot, field->elements, field->element_count, field->element_bytes);
        else
            snug_flat_set(&writer->flat, table, field->slot, field->bits);
    }
}

static void draft_code(draft_writer *writer, const snug_draft_operator *draft) {
    const char *custom_name = draft->op ? draft->op->custom_name : draft->custom_name;
    uint32_t code = custom_name ? SNUG_CODE_CUSTOM : draft->op ? draft->op->code : draft->code;
    uint32_t escape = SNUG_CODE_PLACEHOLDER_FOR_GREATER_OP_CODES;
    uint32_t link = snug_flat_element(writer->codes, writer->code_count++);
    uint32_t table = snug_flat_table(&writer->flat, link, DRAFT_CODE + 1);
    snug_flat_set(&writer->flat, table, DRAFT_OLD_CODE, code < escape ? code : escape);
    snug_flat_set(&writer->flat, table, DRAFT_CODE, code);
    draft_string(writer, table, DRAFT_CUSTOM_NAME, custom_name);
}

static void draft_operator(draft_writer *writer, uint32_t link, const snug_draft_operator *draft) {
    uint32_t options_type = draft->op ? draft->op->options : draft->options_type;
    bool is_second = options_type >= SNUG_SECOND_OPTIONS;
    /* A union's value is in the slot after its type. */
    uint32_t type_slot = is_second ? DRAFT_SECOND_OPTIONS_TYPE : DRAFT_OPTIONS_TYPE;
    uint32_t table = snug_flat_table(&writer->flat, link, is_second ? type_slot + 2 : DRAFT_INTERMEDIATES + 1);
    snug_flat_set(&writer->flat, table, DRAFT_CODE_INDEX, writer->code_count);
    draft_code(writer, draft);
    draft_indices(writer, table, DRAFT_INPUTS, draft->inputs);
    draft_indices(writer, table, DRAFT_OUTPUTS, draft->outputs);
    if (draft->intermediates.count) draft_indices(writer, table, DRAFT_INTERMEDIATES, draft->intermediates);
    if (options_type && draft->options.count) {
        snug_flat_set(&writer->flat, table, type_slot, options_type % SNUG_SECOND_OPTIONS);
        draft_options(writer, snug_flat_link(&writer->flat, table, type_slot + 1), draft->options);
    }
    if (draft->custom_options)
        draft_vector(writer, table, DRAFT_CUSTOM_OPTIONS, draft->custom_options, draft->custom_options_bytes, 1);
}

static void draft_subgraph(draft_writer *writer, uint32_t link, const snug_draft_subgraph *graph) {
    uint32_t table = snug_flat_table(&writer->flat, link, DRAFT_GRAPH_OPERATORS + 1);
    draft_indices(writer, table, DRAFT_GRAPH_INPUTS, graph->inputs);
    draft_indices(writer, table, DRAFT_GRAPH_OUTPUTS, graph->outputs);
    uint32_t tensors = draft_tables(writer, table, DRAFT_GRAPH_TENSORS, graph->tensors.count);
    for (size_t i = 0; i < graph->tensors.count; i++)
        draft_tensor(writer, snug_flat_element(tensors, i), &graph->tensors.at[i]);
    uint32_t operators = draft_tables(writer, table, DRAFT_GRAPH_OPERATORS, graph->operators.count);
    for (size_t i = 0; i < graph->operators.count; i++)
        draft_operator(writer, snug_flat_element(operators, i), &graph->operators.at[i]);
}

static void draft_signature_tensors(draft_writer *writer, uint32_t table, uint32_t slot, snug_draft_indices indices,
                                    const char *const *names) {
    uint32_t entries = draft_tables(writer, table, slot, indices.count);
    for (size_t i = 0; i < indices.count; i++)
        draft_named_index(writer, snug_flat_element(entries, i), names ? names[i] : NULL, (uint32_t)indices.at[i]);
}

static void draft_signature(draft_writer *writer, uint32_t link, const snug_draft_signature *signature) {
    uint32_t table = snug_flat_table(&writer->flat, link, DRAFT_SIGNATURE_SUBGRAPH + 1);
    snug_flat_set(&writer->flat, table, DRAFT_SIGNATURE_SUBGRAPH, signature->subgraph);
    draft_string(writer, table, DRAFT_SIGNATURE_NAME, signature->name);
    draft_signature_tensors(writer, table, DRAFT_SIGNATURE_INPUTS, signature->inputs, signature->input_names);
    draft_signature_tensors(writer, table, DRAFT_SIGNATURE_OUTPUTS, signature->outputs, signature->output_names);
}

/* Links only point forward, so the vectors of codes and buffers come before all that fills them. */
static void draft_shared_vectors(draft_writer *writer, uint32_t root, const snug_draft_model *model) {
    size_t operator_count = 0, buffer_count = 1 + model->metadata_count;
    for (size_t i = 0; i < model->subgraph_count; i++) {
        const snug_draft_subgraph *graph = &model->subgraphs[i];
        operator_count += graph->operators.count;
        for (size_t k = 0; k < graph->tensors.count; k++) buffer_count += draft_has_buffer(&graph->tensors.at[k]);
    }
    writer->codes = draft_tables(writer, root, DRAFT_CODES, operator_count);
    writer->buffers = draft_tables(writer, root, DRAFT_BUFFERS, buffer_count);
    draft_buffer(writer, NULL, 0); /* the buffer of every tensor without values */
}

snug_status snug_write_model(const snug_draft_model *model, void *memory, size_t bytes, size_t *model_bytes) {
    draft_writer writer = {.flat = snug_flat_begin(memory, bytes, "TFL3")};
    uint32_t root = snug_flat_table(&writer.flat, SNUG_FLAT_ROOT, DRAFT_SIGNATURES + 1);
    snug_flat_set(&writer.flat, root, DRAFT_VERSION, DRAFT_SCHEMA_VERSION);
    draft_shared_vectors(&writer, root, model);

    uint32_t subgraphs = draft_tables(&writer, root, DRAFT_SUBGRAPHS, model->subgraph_count);
    for (size_t i = 0; i < model->subgraph_count; i++)
        draft_subgraph(&writer, snug_flat_element(subgraphs, i), &model->subgraphs[i]);
    uint32_t metadata = draft_tables(&writer, root, DRAFT_METADATA, model->metadata_count);
    for (size_t i = 0; i < model->metadata_count; i++) {
        draft_named_index(&writer, snug_flat_element(metadata, i), model->metadata[i].name, writer.buffer_count);
        draft_buffer(&writer, model->metadata[i].data, model->metadata[i].bytes);
    }
    uint32_t signatures = draft_tables(&writer, root, DRAFT_SIGNATURES, model->signature_count);
    for (size_t i = 0; i < model->signature_count; i++)
        draft_signature(&writer, snug_flat_element(signatures, i), &model->signatures[i]);

    snug_status status = writer.flat.full ? SNUG_ERROR_ARENA : writer.status;
    *model_bytes = status == SNUG_OK ? writer.flat.size : 0;
    return status;
}
