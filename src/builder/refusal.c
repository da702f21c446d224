/* How a node is refused, and the checks on its arguments that many operators share. node.h declares them. */
#include "builder/builder.h"

snug_status snug_node_status(const snug_node *node) { return node->builder->status; }

snug_status(snug_refuse)(snug_node *node, snug_status status, const char *format, ...) {
    snug_builder *builder = node->builder;
    snug_error *error = builder->options->error;
    if (builder->status != SNUG_OK) return builder->status;
    /* Damage makes fields read as their defaults, so it is the real cause of whatever follows. */
    builder->status = snug_check_damage(&builder->model, error);
    if (builder->status != SNUG_OK) return builder->status;

    builder->status = snug_fail(error, status, "%s", "");
    if (node->index != SNUG_NONE) {
        uint32_t subgraph = builder->frames[builder->depth].index;
        snug_append(error, "operator %u (%s)", (unsigned)node->index, snug_operator_name(&node->source));
        if (subgraph) snug_append(error, " of subgraph %u", (unsigned)subgraph);
        snug_append(error, ": ");
    }
    va_list arguments;
    va_start(arguments, format);
    snug_append_list(error, format, arguments);
    va_end(arguments);
    return status;
}

snug_status snug_refuse_type(snug_node *node, const snug_arg *arg) {
    return snug_refuse(node, SNUG_ERROR_UNSUPPORTED, "type %s of tensor %d is not supported%s",
                       snug_type_name(arg->tensor.type), (int)arg->index,
                       node->op && node->op->is_narrow ? " in this form by the narrow operator; list the full one"
                                                       : "");
}

snug_status snug_refuse_form(snug_node *node) {
    return snug_refuse(node, SNUG_ERROR_UNSUPPORTED, "the narrow operator does not take this form; list the full one");
}

snug_status snug_require_type(snug_node *node, const snug_arg *arg, snug_type type) {
    SNUG_SUPPORT(node, arg->tensor.type == type, "tensor %d has type %s; expected %s", (int)arg->index,
                 snug_type_name(arg->tensor.type), snug_type_name(type));
    return snug_node_status(node);
}

snug_status snug_require_rank(snug_node *node, const snug_arg *arg, int32_t rank) {
    SNUG_REQUIRE(node, arg->tensor.shape.rank == rank, "tensor %d has rank %d; expected %d", (int)arg->index,
                 (int)arg->tensor.shape.rank, (int)rank);
    return snug_node_status(node);
}

snug_status snug_resolve_axis(snug_node *node, int32_t rank, int32_t *axis) {
    int32_t given = *axis;
    *axis = 0;
    SNUG_REQUIRE(node, given >= -rank && given < rank, "axis %d is out of range for rank %d", (int)given, (int)rank);
    *axis = given < 0 ? given + rank : given;
    return snug_node_status(node);
}

static snug_status refuse_varying_shape(snug_node *node, const snug_arg *arg) {
    return snug_refuse(node, SNUG_ERROR_DYNAMIC_SHAPE,
                       "tensor %d decides a shape but depends on the input's values; make it a constant",
                       (int)arg->index);
}

snug_status snug_require_constant(snug_node *node, const snug_arg *arg) {
    return arg->tensor.data ? snug_node_status(node) : refuse_varying_shape(node, arg);
}

snug_status snug_constant_ints(snug_node *node, const snug_arg *arg, int32_t *values, uint32_t capacity) {
    const snug_model_tensor *tensor = &arg->tensor;
    SNUG_TRY(snug_node_status(node));
    if (tensor->type != SNUG_INT32 && tensor->type != SNUG_INT64) return snug_refuse_type(node, arg);
    if (!tensor->data || tensor->is_sparse) return refuse_varying_shape(node, arg);
    SNUG_REQUIRE(node, tensor->count <= capacity, "tensor %d has %u elements; expected at most %u", (int)arg->index,
                 (unsigned)tensor->count, (unsigned)capacity);
    const int32_t *words = tensor->data;
    for (size_t i = 0; i < tensor->count; i++) {
        if (tensor->type == SNUG_INT32) {
            values[i] = words[i];
        } else {
            int32_t low = words[2 * i], high = words[2 * i + 1];
            values[i] = high == low >> 31 ? low : high < 0 ? INT32_MIN : INT32_MAX;
        }
    }
    return SNUG_OK;
}
