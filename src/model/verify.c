/* Checks a model's structure once, so that the views of model.c can be trusted. */
#include "base/report.h"
#include "model/fields.h"
#include "model/model.h"
#include <string.h>

enum { SCHEMA_VERSION = 3, FILE_HEADER_BYTES = 8 };

/* A trusted model is simply one of the greatest length, so it needs no code of its own. */
_Static_assert(SNUG_TRUSTED_MODEL_BYTES <= SNUG_MAX_BYTES, "a trusted model must pass the limit on length");

typedef struct model_verifier {
    snug_model *model;
    snug_error *error;
    uint32_t subgraph_index;
    snug_subgraph subgraph;
    /* Tables may be shared, so a small file can describe a vast model. This keeps the work in step with its size. */
    uint32_t visits_left;
} model_verifier;

snug_status snug_check_damage(const snug_model *model, snug_error *error) {
    if (!model->file.damaged) return SNUG_OK;
    return snug_fail(error, SNUG_ERROR_MALFORMED,
                     "the model is damaged or cut short: the offset, length or index at byte %u is unaligned or "
                     "outside its %u bytes",
                     (unsigned)model->file.damage_at, (unsigned)model->file.size);
}

static snug_status visit_list(model_verifier *verifier, uint32_t count, uint32_t limit, const char *what) {
    SNUG_TRY(snug_check_damage(verifier->model, verifier->error));
    if (count > limit)
        return snug_fail(verifier->error, SNUG_ERROR_LIMIT, "the model has a list of %u %s; the limit is %u",
                         (unsigned)count, what, (unsigned)limit);
    if (count > verifier->visits_left)
        return snug_fail(verifier->error, SNUG_ERROR_LIMIT, "the model reuses its lists of %s too often for its size",
                         what);
    verifier->visits_left -= count;
    return SNUG_OK;
}

/* Puts the tensor's identity in front of a reason. */
SNUG_PRINTF(4, 5)
static snug_status refuse_tensor(const model_verifier *verifier, uint32_t index, snug_status status, const char *format,
                                 ...) {
    snug_fail(verifier->error, status, "tensor %u of subgraph %u ", (unsigned)index,
              (unsigned)verifier->subgraph_index);
    va_list arguments;
    va_start(arguments, format);
    snug_append_list(verifier->error, format, arguments);
    va_end(arguments);
    return status;
}

#ifdef SNUG_NO_MESSAGES
#define refuse_tensor(verifier, status, index, ...) refuse_tensor(verifier, status, index, SNUG_UNSAID(__VA_ARGS__))
#endif

static bool zero_point_fits(snug_type type, int32_t low, int32_t high) {
    if (high != low >> 31) return false;
    switch (type) {
    case SNUG_INT2:
    case SNUG_INT4:
    case SNUG_INT8: return low >= INT8_MIN && low <= INT8_MAX;
    case SNUG_UINT8: return low >= 0 && low <= UINT8_MAX;
    case SNUG_INT16: return low >= INT16_MIN && low <= INT16_MAX;
    case SNUG_UINT16: return low >= 0 && low <= UINT16_MAX;
    default: return true;
    }
}

static snug_status verify_quantization(model_verifier *verifier, uint32_t index, const snug_model_tensor *tensor) {
    snug_table table = snug_field_table(&tensor->table, TENSOR_QUANTIZATION);
    uint32_t details = snug_field_u8(&table, QUANTIZATION_DETAILS_TYPE, DETAILS_NONE);
    if (details && (details != DETAILS_BLOCKWISE || !snug_is_packed_type(tensor->type) || tensor->scales.count))
        return refuse_tensor(verifier, index, SNUG_ERROR_UNSUPPORTED,
                             "is custom, multi-axis, or blockwise but not int4 or int2");
    snug_vector zeros = snug_tensor_zero_points(tensor);
    uint32_t scales = tensor->scales.count, zero_points = zeros.count;
    SNUG_TRY(visit_list(verifier, scales, SNUG_MAX_BYTES, "scales"));
    if (zero_points > 1 && zero_points != scales)
        return refuse_tensor(verifier, index, SNUG_ERROR_MALFORMED, "has %u scales but %u zero points",
                             (unsigned)scales, (unsigned)zero_points);
    if (scales > 1) {
        /* Read again, since `channel_axis` is too narrow for a wrong one. */
        int32_t axis = tensor->shape.rank > 1 ? snug_field_i32(&table, QUANTIZATION_DIMENSION, 0) : 0;
        if (axis < 0 || axis >= tensor->shape.rank || (uint32_t)tensor->shape.dims[axis] != scales)
            return refuse_tensor(verifier, index, SNUG_ERROR_MALFORMED,
                                 "has %u scales, which is not the extent of its axis %d", (unsigned)scales, (int)axis);
    }
    /* Compared as bits, which is far cheaper without a floating-point unit. Negative zero passes as zero. */
    const uint32_t infinity = 0x7f800000, negative_zero = 0x80000000;
    for (uint32_t i = 0; i < scales; i++) {
        uint32_t bits = (uint32_t)snug_int_at(tensor->scales, i);
        if (bits >= infinity && bits != negative_zero)
            return refuse_tensor(verifier, index, SNUG_ERROR_MALFORMED, "has a scale that is negative or not finite");
    }
    for (uint32_t i = 0; i < zero_points; i++) {
        int32_t low = snug_int_at(zeros, 2 * i), high = snug_int_at(zeros, 2 * i + 1);
        if ((low | high) && !zero_point_fits(tensor->type, low, high))
            return refuse_tensor(verifier, index, SNUG_ERROR_MALFORMED, "has a zero point outside the range of %s",
                                 snug_type_name(tensor->type));
    }
    return SNUG_OK;
}

static snug_status verify_shape(const model_verifier *verifier, uint32_t index, const snug_model_tensor *tensor) {
    uint32_t rank = snug_tensor_dims(tensor).count, count, bytes;
    if (rank > SNUG_MAX_RANK)
        return refuse_tensor(verifier, index, SNUG_ERROR_LIMIT, "has rank %u; the limit is %d", (unsigned)rank,
                             SNUG_MAX_RANK);
    for (uint32_t axis = 0; axis < rank; axis++)
        if (tensor->shape.dims[axis] < 0)
            return refuse_tensor(verifier, index, SNUG_ERROR_DYNAMIC_SHAPE,
                                 "has extent %d on axis %u; convert the model with fixed shapes",
                                 (int)tensor->shape.dims[axis], (unsigned)axis);
    if (!tensor->count && !snug_measure(tensor->type, &tensor->shape, &count, &bytes))
        return refuse_tensor(verifier, index, SNUG_ERROR_LIMIT, "is larger than the limit of %u bytes", SNUG_MAX_BYTES);
    return SNUG_OK;
}

static snug_status verify_tensor(model_verifier *verifier, uint32_t index) {
    snug_model *model = verifier->model;
    snug_table table = snug_table_at(&model->file, verifier->subgraph.tensors, index);
    uint32_t buffer = (uint32_t)snug_field_i32(&table, TENSOR_BUFFER, 0);
    if (buffer && buffer >= model->buffers.count)
        return refuse_tensor(verifier, index, SNUG_ERROR_MALFORMED, "names buffer %u of %u", (unsigned)buffer,
                             (unsigned)model->buffers.count);
    if (snug_field_i32(&table, TENSOR_EXTERNAL_BUFFER, 0))
        return refuse_tensor(verifier, index, SNUG_ERROR_UNSUPPORTED, "keeps its data in another file");

    snug_model_tensor tensor;
    snug_read_tensor(model, &verifier->subgraph, index, &tensor);
    /* Read now, so that damage to them shows now. */
    snug_tensor_name(&tensor);
    snug_field_vector(&table, TENSOR_SHAPE_SIGNATURE, 4);
    SNUG_TRY(snug_check_damage(model, verifier->error));
    SNUG_TRY(verify_shape(verifier, index, &tensor));
    if (tensor.data && !tensor.is_sparse && tensor.data_bytes < tensor.bytes && !model->compression.count)
        return refuse_tensor(verifier, index, SNUG_ERROR_MALFORMED, "needs %u bytes of data but has %u",
                             (unsigned)tensor.bytes, (unsigned)tensor.data_bytes);
    return verify_quantization(verifier, index, &tensor);
}

static snug_status verify_index(const model_verifier *verifier, int32_t index, int32_t least, const char *what) {
    if (index >= least && index < (int32_t)verifier->subgraph.tensors.count) return SNUG_OK;
    return snug_fail(verifier->error, SNUG_ERROR_MALFORMED,
                     "subgraph %u has %u tensors, but one of its %s is tensor %d", (unsigned)verifier->subgraph_index,
                     (unsigned)verifier->subgraph.tensors.count, what, (int)index);
}

static snug_status verify_indices(model_verifier *verifier, snug_vector indices, int32_t least, const char *what) {
    SNUG_TRY(visit_list(verifier, indices.count, SNUG_MAX_COUNT, what));
    for (uint32_t i = 0; i < indices.count; i++) SNUG_TRY(verify_index(verifier, snug_int_at(indices, i), least, what));
    return SNUG_OK;
}

static snug_status verify_operator(model_verifier *verifier, uint32_t index) {
    snug_model *model = verifier->model;
    snug_table table = snug_table_at(&model->file, verifier->subgraph.operators, index);
    uint32_t opcode = (uint32_t)snug_field_i32(&table, OPERATOR_OPCODE, 0);
    if (opcode >= model->codes.count && !model->file.damaged)
        return snug_fail(verifier->error, SNUG_ERROR_MALFORMED,
                         "operator %u of subgraph %u names operator code %u of %u", (unsigned)index,
                         (unsigned)verifier->subgraph_index, (unsigned)opcode, (unsigned)model->codes.count);
    snug_model_operator op;
    snug_read_operator(model, &verifier->subgraph, index, &op);
    if (op.custom_options.count)
        SNUG_TRY(
            visit_list(verifier, op.custom_options.count / SNUG_OPTION_BYTES_PER_VISIT, SNUG_MAX_BYTES, "options"));
    SNUG_TRY(verify_indices(verifier, op.inputs, -1, "operator inputs"));
    SNUG_TRY(verify_indices(verifier, op.outputs, 0, "operator outputs"));
    return verify_indices(verifier, op.intermediates, -1, "operator intermediates");
}

static void select_subgraph(model_verifier *verifier, uint32_t index) {
    verifier->subgraph_index = index;
    verifier->subgraph = snug_read_subgraph(verifier->model, index);
}

static snug_status verify_subgraph(model_verifier *verifier, uint32_t index) {
    select_subgraph(verifier, index);
    const snug_subgraph *subgraph = &verifier->subgraph;
    SNUG_TRY(visit_list(verifier, subgraph->tensors.count, SNUG_MAX_COUNT, "tensors"));
    SNUG_TRY(visit_list(verifier, subgraph->operators.count, SNUG_MAX_COUNT, "operators"));
    SNUG_TRY(verify_indices(verifier, subgraph->inputs, 0, "inputs"));
    SNUG_TRY(verify_indices(verifier, subgraph->outputs, 0, "outputs"));
    for (uint32_t i = 0; i < subgraph->tensors.count; i++) SNUG_TRY(verify_tensor(verifier, i));
    for (uint32_t i = 0; i < subgraph->operators.count; i++) SNUG_TRY(verify_operator(verifier, i));
    return SNUG_OK;
}

static snug_status verify_signature_tensors(model_verifier *verifier, snug_vector tensors) {
    SNUG_TRY(visit_list(verifier, tensors.count, SNUG_MAX_COUNT, "signature tensors"));
    for (uint32_t i = 0, index; i < tensors.count; i++) {
        snug_signature_tensor(verifier->model, tensors, i, &index);
        SNUG_TRY(verify_index(verifier, (int32_t)index, 0, "signature tensors"));
    }
    return SNUG_OK;
}

static snug_status verify_signature(model_verifier *verifier, uint32_t index) {
    snug_model_signature signature = snug_read_signature(verifier->model, index);
    if (signature.subgraph >= verifier->model->subgraphs.count)
        return snug_fail(verifier->error, SNUG_ERROR_MALFORMED, "signature %u names subgraph %u of %u", (unsigned)index,
                         (unsigned)signature.subgraph, (unsigned)verifier->model->subgraphs.count);
    select_subgraph(verifier, signature.subgraph);
    SNUG_TRY(verify_signature_tensors(verifier, signature.inputs));
    return verify_signature_tensors(verifier, signature.outputs);
}

static snug_status verify_header(const void *bytes, size_t size, snug_error *error) {
    if (!bytes) return snug_fail(error, SNUG_ERROR_ARGUMENT, "the model is NULL");
    if (size < FILE_HEADER_BYTES || memcmp((const uint8_t *)bytes + 4, "TFL3", 4) != 0)
        return snug_fail(error, SNUG_ERROR_NOT_A_MODEL,
                         "not a .tflite model: expected \"TFL3\" at byte 4 of these %zu bytes", size);
    if ((uintptr_t)bytes % 4)
        return snug_fail(error, SNUG_ERROR_ALIGNMENT,
                         "the model starts %u past a 4-byte boundary; declare its array with _Alignas(4)",
                         (unsigned)((uintptr_t)bytes % 4));
    if (size > SNUG_MAX_BYTES)
        return snug_fail(error, SNUG_ERROR_LIMIT, "the model has %zu bytes; the limit is %u", size, SNUG_MAX_BYTES);
    return SNUG_OK;
}

snug_status snug_open_model(snug_model *model, const void *bytes, size_t size, snug_error *error) {
    SNUG_TRY(verify_header(bytes, size, error));
    *model = (snug_model){.file = {.bytes = bytes, .size = (uint32_t)size}};
    snug_table root = snug_root_table(&model->file);
    int32_t version = snug_field_i32(&root, MODEL_VERSION, 0);
    model->codes = snug_field_vector(&root, MODEL_CODES, 4);
    model->subgraphs = snug_field_vector(&root, MODEL_SUBGRAPHS, 4);
    model->buffers = snug_field_vector(&root, MODEL_BUFFERS, 4);
    model->metadata = snug_field_vector(&root, MODEL_METADATA, 4);
    model->signatures = snug_field_vector(&root, MODEL_SIGNATURES, 4);
    model->compression = snug_find_metadata(model, "COMPRESSION_METADATA");

    model_verifier verifier = {.model = model, .error = error, .visits_left = 4 * model->file.size};
    SNUG_TRY(visit_list(&verifier, model->subgraphs.count, SNUG_MAX_COUNT, "subgraphs"));
    SNUG_TRY(visit_list(&verifier, model->signatures.count, SNUG_MAX_COUNT, "signatures"));
    if (version != SCHEMA_VERSION)
        return snug_fail(error, SNUG_ERROR_UNSUPPORTED, "the model has schema version %d; expected %d", (int)version,
                         SCHEMA_VERSION);
    if (!model->subgraphs.count) return snug_fail(error, SNUG_ERROR_MALFORMED, "the model has no subgraph");
    for (uint32_t i = 0; i < model->subgraphs.count; i++) SNUG_TRY(verify_subgraph(&verifier, i));
    for (uint32_t i = 0; i < model->signatures.count; i++) SNUG_TRY(verify_signature(&verifier, i));
    return snug_check_damage(model, error);
}
