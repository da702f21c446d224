#include "ops/control/resources.h"

#include "builder/storage.h"
#include "kernels/elements.h"
#include "weights/quantization.h"

const char *snug_resource_text(const snug_node *node, uint32_t at) {
    return at ? (const char *)node->builder->model.file.bytes + at : "";
}

const char *snug_resource_name(const snug_node *node, uint32_t index) {
    return snug_resource_text(node, snug_resource_at(node, index)->name_at);
}

snug_status snug_find_resource(snug_node *node, uint32_t *index) {
    snug_ref handle = snug_node_input(node, 0).ref;
    *index = (uint32_t)snug_ref_offset(handle) - 1;
    SNUG_REQUIRE(node, snug_ref_region(handle) == SNUG_REGION_ABSENT && snug_ref_offset(handle) > 0,
                 "its first input does not come from a VAR_HANDLE");
    return snug_node_status(node);
}

/* The converter may start several variables from one constant of zeros, whose scale then suits only one of them. */
static bool is_constant_zeros(const snug_model_tensor *tensor) {
    for (uint32_t i = 0; tensor->data && i < tensor->count; i++)
        if (snug_get_stored(tensor->type, tensor->data, i) != tensor->zero_point) return false;
    return tensor->data != NULL;
}

/* Values go in and out of a variable as they are stored. */
static snug_status require_variable_quantization(snug_node *node, snug_resource *resource, const snug_arg *contents) {
    const snug_model_tensor *tensor = &contents->tensor;
    if (!snug_is_quantized_type(tensor->type) || !(tensor->scale > 0)) return SNUG_OK;
    bool has_any_scale = is_constant_zeros(tensor);
    if (resource->scale == 0 && !has_any_scale) resource->scale = tensor->scale;
    SNUG_SUPPORT(node,
                 tensor->zero_point == resource->zero_point && (has_any_scale || tensor->scale == resource->scale),
                 "tensor %d needs the same scale and zero point as its variable's other uses", (int)contents->index);
    return SNUG_OK;
}

snug_status snug_open_resource(snug_node *node, uint32_t index, snug_arg *contents) {
    const snug_model_tensor *tensor = &contents->tensor;
    SNUG_TRY(snug_node_status(node));
    if (snug_resource_at(node, index)->state == SNUG_ABSENT) {
        snug_ref state = snug_new_variable(node, tensor, -1);
        snug_resource *fresh = snug_resource_at(node, index);
        fresh->state = state;
        fresh->bytes = tensor->bytes;
        fresh->zero_point = tensor->zero_point;
        fresh->type = (uint16_t)tensor->type;
    }
    const snug_resource *resource = snug_resource_at(node, index);
    SNUG_REQUIRE(node, resource->bytes == tensor->bytes && resource->type == tensor->type,
                 "its variable holds %u bytes of %s, but tensor %d has %u bytes of %s", (unsigned)resource->bytes,
                 snug_type_name((snug_type)resource->type), (int)contents->index, (unsigned)tensor->bytes,
                 snug_type_name(tensor->type));
    SNUG_TRY(require_variable_quantization(node, snug_resource_at(node, index), contents));
    contents->ref = resource->state;
    return snug_node_status(node);
}
