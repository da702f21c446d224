/* Names all of a model's missing operators at once, with what to do about each kind. */
#include "builder/lookup.h"
#include "load/stages.h"
#include <snug/kernel.h>
#include <string.h>

enum { MISSING_BUILTIN = 1, MISSING_CUSTOM = 2, MISSING_FLEX = 4, MISSING_NPU = 8, MISSING_SHAPE = 16 };

static uint32_t missing_kind(const snug_builder *builder, const snug_model_operator *op) {
    if (snug_find_operator(builder->operators, builder->operator_count, op)) return 0;
    if (op->code == SNUG_CODE_WHERE || op->code == SNUG_CODE_UNIQUE) return MISSING_SHAPE;
    if (op->code != SNUG_CODE_CUSTOM) return MISSING_BUILTIN;
    if (snug_find_custom(builder->options, op->custom_name)) return 0;
    if (!strncmp(op->custom_name, "Flex", 4)) return MISSING_FLEX;
    return !strcmp(op->custom_name, "ethos-u") || !strcmp(op->custom_name, "edgetpu-custom-op") ? MISSING_NPU
                                                                                                : MISSING_CUSTOM;
}

static bool is_listed(const char *message, const char *name) {
    size_t length = 0;
    while (length < SNUG_MESSAGE_BYTES && name[length]) length++;
    for (const char *at = message; (at = strchr(at, ' ')) != NULL;)
        if (!strncmp(++at, name, length) && (at[length] == ',' || !at[length])) return true;
    return false;
}

snug_status snug_refuse_missing_operators(snug_builder *builder) {
    snug_error *error = builder->options->error;
    snug_status status = snug_builder_fail(builder, SNUG_ERROR_MISSING_OPERATOR, "unsupported operators:");
    uint32_t kinds = 0;
    for (uint32_t index = 0; SNUG_HAS_MESSAGES && error && index < builder->model.subgraphs.count; index++) {
        snug_subgraph subgraph = snug_read_subgraph(&builder->model, index);
        for (uint32_t position = 0; position < subgraph.operators.count; position++) {
            snug_model_operator op;
            snug_read_operator(&builder->model, &subgraph, position, &op);
            uint32_t kind = missing_kind(builder, &op);
            if (!kind || is_listed(error->message, snug_operator_name(&op))) continue;
            snug_append(error, "%s %s", kinds ? "," : "", snug_operator_name(&op));
            if (op.code >= SNUG_CODE_COUNT) snug_append(error, " (code %u)", (unsigned)op.code);
            kinds |= kind;
        }
    }
    if (kinds & MISSING_FLEX) snug_append(error, "; Flex operators need TensorFlow, so convert without SELECT_TF_OPS");
    if (kinds & MISSING_NPU)
        snug_append(error, "; it needs an NPU, so use the file from before Vela or the Edge TPU compiler");
    if (kinds & MISSING_SHAPE)
        snug_append(error, "; a shape depends on the data, so use tf.where(mask, a, b) or top_k instead");
    if (kinds & MISSING_CUSTOM) snug_append(error, "; register custom operators through snug/kernel.h");
    return status;
}
