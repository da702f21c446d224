/* A node's arguments: its inputs, and the outputs that need no step. */
#include "builder/bindings.h"
#include "builder/lookup.h"
#include <string.h>

static int32_t tensor_at(snug_vector tensors, uint32_t position) {
    return position < tensors.count ? snug_int_at(tensors, position) : -1;
}

void snug_fetch_input(snug_node *node, uint32_t position, snug_arg *arg) {
    int32_t tensor = tensor_at(node->source.inputs, position);
    if (tensor < 0) {
        memset(arg, 0, sizeof *arg);
        return;
    }
    snug_fetch_arg(node, node->builder->depth, tensor, arg);
    if (arg->tensor.is_sparse && node->source.code != SNUG_CODE_DENSIFY &&
        !(snug_absorbed_at(node->op, position) & SNUG_ABSORBS_ENCODING)) {
        snug_refuse(node, SNUG_ERROR_UNSUPPORTED, "tensor %d is sparse, which this input cannot be", (int)tensor);
        arg->tensor.data = NULL;
    }
}

static void describe_without_data(snug_node *node, int32_t tensor, snug_arg *arg) {
    if (tensor < 0)
        memset(arg, 0, sizeof *arg);
    else
        snug_describe_arg(node, node->builder->depth, tensor, arg);
    arg->tensor.data = NULL;
}

void snug_fetch_output(snug_node *node, uint32_t position, snug_arg *arg) {
    describe_without_data(node, tensor_at(node->source.outputs, position), arg);
}

SNUG_OWN_FRAME snug_arg snug_node_input(snug_node *node, uint32_t position) {
    snug_arg arg;
    snug_fetch_input(node, position, &arg);
    return arg;
}

SNUG_OWN_FRAME snug_arg snug_node_output(snug_node *node, uint32_t position) {
    snug_arg arg;
    snug_fetch_output(node, position, &arg);
    return arg;
}

snug_arg snug_node_intermediate(snug_node *node, uint32_t position) {
    snug_arg arg;
    describe_without_data(node, tensor_at(node->source.intermediates, position), &arg);
    return arg;
}

snug_status snug_resolve_shape(snug_node *node, snug_arg *output, const snug_shape *shape) {
    return snug_resolve_frame_shape(node, node->builder->depth, output, shape);
}

void *snug_constant_output(snug_node *node, const snug_arg *output) {
    snug_ref ref;
    void *data = snug_new_table(node, output->tensor.bytes, &ref);
    return snug_bind(node, node->builder->depth, output, ref) == SNUG_OK ? data : NULL;
}

snug_status snug_defer(snug_node *node, const snug_arg *output) {
    SNUG_TRY(snug_bind(node, node->builder->depth, output, SNUG_ABSENT));
    snug_binding *binding = snug_own_binding(node, output->index);
    binding->kind = SNUG_DEFERRED;
    binding->deferred.producer = (uint16_t)node->index;
    return SNUG_OK;
}

snug_node snug_producer(const snug_node *node, const snug_arg *deferred) {
    return snug_node_at(node, snug_own_binding(node, deferred->index)->deferred.producer);
}

bool snug_has_room_for_note(const snug_node *node) {
    return snug_list_count(node->builder, SNUG_LIST_NOTES) < SNUG_MAX_COUNT / 2;
}

snug_status snug_defer_with_note(snug_node *node, const snug_arg *output, const void *note, uint32_t bytes) {
    SNUG_TRY(snug_defer(node, output));
    snug_own_binding(node, output->index)->deferred.note = (uint16_t)snug_list_count(node->builder, SNUG_LIST_NOTES);
    void *stored = snug_list_append(node->builder, SNUG_LIST_NOTES, bytes / sizeof(uint32_t));
    if (stored) memcpy(stored, note, bytes);
    return snug_node_status(node);
}

void snug_read_note(const snug_node *node, const snug_arg *deferred, void *note, uint32_t bytes) {
    uint32_t at = snug_own_binding(node, deferred->index)->deferred.note;
    memcpy(note, snug_list_item(node->builder, SNUG_LIST_NOTES, at), bytes);
}
