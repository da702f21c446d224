#include "model/model.h"

#include "base/text.h"
#include "model/fields.h"
#include <string.h>

/* The type of a tensor list. It is read as a resource, since both are handles that are resolved at load. */
enum { VARIANT_TYPE = 14 };

/* Bytes that lie in a vector or, when the offset field is above 1, after the flatbuffer. */
static snug_vector inline_or_trailing(const snug_table *table, uint32_t vector_slot, uint32_t offset_slot) {
    snug_vector bytes = snug_field_vector(table, vector_slot, 1);
    if (bytes.count) return bytes;
    uint64_t at = snug_field_u64(table, offset_slot, 0);
    return at > 1 ? snug_file_span(table->file, at, snug_field_u64(table, offset_slot + 1, 0)) : bytes;
}

snug_vector snug_read_buffer(snug_model *model, uint32_t index) {
    if (index == 0 && !model->buffers.count) return (snug_vector){0};
    snug_table buffer = snug_table_at(&model->file, model->buffers, index);
    return inline_or_trailing(&buffer, BUFFER_DATA, BUFFER_OFFSET);
}

snug_subgraph snug_read_subgraph(snug_model *model, uint32_t index) {
    snug_table table = snug_table_at(&model->file, model->subgraphs, index);
    return (snug_subgraph){.tensors = snug_field_vector(&table, SUBGRAPH_TENSORS, 4),
                           .operators = snug_field_vector(&table, SUBGRAPH_OPERATORS, 4),
                           .inputs = snug_field_vector(&table, SUBGRAPH_INPUTS, 4),
                           .outputs = snug_field_vector(&table, SUBGRAPH_OUTPUTS, 4)};
}

/* TFLM's compressor turns a constant into a string of bytes, but leaves it a quantization that cannot be theirs. */
static bool has_stale_quantization(const snug_model_tensor *tensor) {
    if (tensor->type != SNUG_UINT8 || tensor->shape.rank != 1 || !tensor->data) return false;
    return (uint32_t)tensor->zero_point > UINT8_MAX ||
           (tensor->scales.count > 1 && tensor->scales.count != tensor->count);
}

static __attribute__((noinline)) void read_quantization(snug_model_tensor *tensor) {
    snug_table table = snug_field_table(&tensor->table, TENSOR_QUANTIZATION);
    tensor->scales = snug_field_vector(&table, QUANTIZATION_SCALE, sizeof(float));
    if (!tensor->scales.count) return;
    tensor->scale = *(const float *)tensor->scales.data;
    snug_vector zero_points = snug_field_vector(&table, QUANTIZATION_ZERO_POINT, sizeof(int64_t));
    if (zero_points.count) tensor->zero_point = snug_int_at(zero_points, 0);
    /* Some converters give a bias its filter's axis. */
    if (tensor->scales.count > 1 && tensor->shape.rank > 1)
        tensor->channel_axis = (uint8_t)snug_field_i32(&table, QUANTIZATION_DIMENSION, 0);
    if (!has_stale_quantization(tensor)) return;
    tensor->scales = (snug_vector){0};
    tensor->scale = 0;
    tensor->zero_point = 0;
}

/* The steps of snug_read_tensor are not inlined, since it ends most of a load's deepest calls. */
static __attribute__((noinline)) void read_declaration(snug_model *model, const snug_subgraph *subgraph, uint32_t index,
                                                       snug_model_tensor *tensor) {
    memset(tensor, 0, sizeof *tensor);
    tensor->table = snug_table_at(&model->file, subgraph->tensors, index);
    const snug_table *table = &tensor->table;
    tensor->type = (snug_type)snug_field_u8(table, TENSOR_TYPE, SNUG_FLOAT32);
    if ((int)tensor->type == VARIANT_TYPE) tensor->type = SNUG_RESOURCE;
    snug_vector dims = snug_tensor_dims(tensor);
    for (uint32_t axis = 0; axis < dims.count && axis < SNUG_MAX_RANK; axis++)
        tensor->shape.dims[tensor->shape.rank++] = snug_int_at(dims, axis);
    snug_measure(tensor->type, &tensor->shape, &tensor->count, &tensor->bytes);
    tensor->is_variable = snug_field_u8(table, TENSOR_IS_VARIABLE, 0);
    tensor->is_sparse = snug_field_table(table, TENSOR_SPARSITY).file != NULL;
}

void snug_read_tensor(snug_model *model, const snug_subgraph *subgraph, uint32_t index, snug_model_tensor *tensor) {
    read_declaration(model, subgraph, index, tensor);
    snug_vector data = snug_read_buffer(model, (uint32_t)snug_field_i32(&tensor->table, TENSOR_BUFFER, 0));
    tensor->data = data.count ? data.data : NULL;
    tensor->data_bytes = data.count;
    read_quantization(tensor);
}

void snug_read_operator(snug_model *model, const snug_subgraph *subgraph, uint32_t index, snug_model_operator *op) {
    snug_table table = snug_table_at(&model->file, subgraph->operators, index);
    snug_table opcode = snug_table_at(&model->file, model->codes, (uint32_t)snug_field_i32(&table, OPERATOR_OPCODE, 0));
    /* Old files set only the narrow field, and new ones saturate it. */
    int32_t narrow = (int8_t)snug_field_u8(&opcode, OPCODE_DEPRECATED_BUILTIN, 0);
    int32_t wide = snug_field_i32(&opcode, OPCODE_BUILTIN, 0);
    *op = (snug_model_operator){.code = (uint32_t)(wide > narrow ? wide : narrow), .custom_name = ""};
    op->inputs = snug_field_vector(&table, OPERATOR_INPUTS, 4);
    op->outputs = snug_field_vector(&table, OPERATOR_OUTPUTS, 4);
    op->intermediates = snug_field_vector(&table, OPERATOR_INTERMEDIATES, 4);
    op->options_type = snug_field_u8(&table, OPERATOR_OPTIONS_TYPE, 0);
    if (op->options_type) op->options = snug_field_table(&table, OPERATOR_OPTIONS);
    if (op->code != SNUG_CODE_CUSTOM) return;
    op->custom_name = snug_field_string(&opcode, OPCODE_CUSTOM);
    op->custom_options = inline_or_trailing(&table, OPERATOR_CUSTOM_OPTIONS, OPERATOR_LARGE_OPTIONS_OFFSET);
}

snug_table snug_read_second_options(snug_model *model, const snug_subgraph *subgraph, uint32_t index, uint32_t type) {
    snug_table table = snug_table_at(&model->file, subgraph->operators, index);
    if (snug_field_u8(&table, OPERATOR_SECOND_OPTIONS_TYPE, 0) != type - SNUG_SECOND_OPTIONS) return (snug_table){0};
    return snug_field_table(&table, OPERATOR_SECOND_OPTIONS);
}

snug_model_signature snug_read_signature(snug_model *model, uint32_t index) {
    snug_table table = snug_table_at(&model->file, model->signatures, index);
    return (snug_model_signature){.name = snug_field_string(&table, SIGNATURE_KEY),
                                  .subgraph = (uint32_t)snug_field_i32(&table, SIGNATURE_SUBGRAPH, 0),
                                  .inputs = snug_field_vector(&table, SIGNATURE_INPUTS, 4),
                                  .outputs = snug_field_vector(&table, SIGNATURE_OUTPUTS, 4)};
}

const char *snug_signature_tensor(snug_model *model, snug_vector tensors, uint32_t position, uint32_t *tensor_index) {
    snug_table table = snug_table_at(&model->file, tensors, position);
    *tensor_index = (uint32_t)snug_field_i32(&table, TENSOR_MAP_INDEX, 0);
    return snug_field_string(&table, TENSOR_MAP_NAME);
}

const char *snug_tensor_name(const snug_model_tensor *tensor) { return snug_field_string(&tensor->table, TENSOR_NAME); }

uint32_t snug_tensor_name_bytes(const snug_model_tensor *tensor) {
    return snug_field_vector(&tensor->table, TENSOR_NAME, 1).count;
}

snug_vector snug_tensor_dims(const snug_model_tensor *tensor) {
    return snug_field_vector(&tensor->table, TENSOR_SHAPE, 4);
}

snug_vector snug_tensor_zero_points(const snug_model_tensor *tensor) {
    if (!tensor->scales.count) return (snug_vector){0};
    snug_table table = snug_field_table(&tensor->table, TENSOR_QUANTIZATION);
    return snug_field_vector(&table, QUANTIZATION_ZERO_POINT, sizeof(int64_t));
}

snug_table snug_tensor_sparsity(const snug_model_tensor *tensor) {
    return snug_field_table(&tensor->table, TENSOR_SPARSITY);
}

snug_table snug_tensor_blocks(const snug_model_tensor *tensor) {
    snug_table table = snug_field_table(&tensor->table, TENSOR_QUANTIZATION);
    if (snug_field_u8(&table, QUANTIZATION_DETAILS_TYPE, 0) != DETAILS_BLOCKWISE) return (snug_table){0};
    return snug_field_table(&table, QUANTIZATION_DETAILS);
}

snug_vector snug_shape_signature(const snug_model_tensor *tensor) {
    return snug_field_vector(&tensor->table, TENSOR_SHAPE_SIGNATURE, 4);
}

bool snug_shape_is_open(const snug_model_tensor *tensor) {
    snug_vector signature = snug_shape_signature(tensor);
    for (uint32_t axis = 0; axis < signature.count && axis < SNUG_MAX_RANK; axis++)
        if (snug_int_at(signature, axis) < 0) return true;
    return snug_tensor_dims(tensor).count == 0;
}

snug_vector snug_find_metadata(snug_model *model, const char *name) {
    for (uint32_t i = 0; i < model->metadata.count; i++) {
        snug_table entry = snug_table_at(&model->file, model->metadata, i);
        if (snug_same_text(snug_field_string(&entry, METADATA_NAME), name))
            return snug_read_buffer(model, (uint32_t)snug_field_i32(&entry, METADATA_BUFFER, 0));
    }
    return (snug_vector){0};
}

const char *snug_operator_name(const snug_model_operator *op) {
    const char *name = op->code == SNUG_CODE_CUSTOM ? op->custom_name : snug_builtin_name(op->code);
    return name && *name ? name : "unknown";
}
