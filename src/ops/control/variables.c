/* Resource variables. A handle is resolved at load, so at run time only the copies in and out of state remain. */
#include "ops/control/variables.h"

#include "builder/bindings.h"
#include "builder/rules.h"
#include "builder/storage.h"
#include "kernels/elements.h"
#include "ops/options.h"
#include "weights/quantization.h"
#include <string.h>

/* Handles are compared pairwise, so their number and the length of their names are bounded. */
enum { MAX_RESOURCES = 1024, MAX_HANDLE_NAME_BYTES = 1024 };

/* Records hold no pointers, so a string is kept as its position in the model. */
static uint32_t position_of_text(const snug_node *node, const char *text) {
    return *text ? (uint32_t)((const uint8_t *)text - node->builder->model.file.bytes) : 0;
}

static const char *text_at(const snug_node *node, uint32_t at) {
    return at ? (const char *)node->builder->model.file.bytes + at : "";
}

const char *snug_resource_name(const snug_node *node, uint32_t index) {
    return text_at(node, snug_resource_at(node, index)->name_at);
}

static bool is_text_at(const snug_node *node, uint32_t at, const char *text) {
    return !strcmp(text_at(node, at), text);
}

/* A handle is a ref to no memory, whose offset is 1 + the resource's index. */
static snug_status prepare_handle(snug_node *node) {
    const char *container = snug_field_string(&node->source.options, SNUG_HANDLE_CONTAINER_SLOT);
    const char *name = snug_field_string(&node->source.options, SNUG_HANDLE_NAME_SLOT);
    for (uint32_t slot = SNUG_HANDLE_CONTAINER_SLOT; slot <= SNUG_HANDLE_NAME_SLOT; slot++)
        if (snug_field_vector(&node->source.options, slot, 1).count > MAX_HANDLE_NAME_BYTES)
            return snug_refuse(node, SNUG_ERROR_LIMIT, "its name passes the limit of %d bytes", MAX_HANDLE_NAME_BYTES);
    snug_arg output = snug_node_output(node, 0);
    uint32_t count = snug_list_count(node->builder, SNUG_LIST_RESOURCES), index = 0;
    for (; index < count; index++) {
        const snug_resource *known = snug_resource_at(node, index);
        if (is_text_at(node, known->name_at, name) && (!*container || is_text_at(node, known->container_at, container)))
            break;
    }
    if (index == MAX_RESOURCES)
        return snug_refuse(node, SNUG_ERROR_LIMIT, "the model passes the limit of %d resource variables",
                           MAX_RESOURCES);
    snug_resource *resource = index == count ? snug_list_append(node->builder, SNUG_LIST_RESOURCES, 1) : NULL;
    if (resource)
        *resource = (snug_resource){.container_at = position_of_text(node, container),
                                    .name_at = position_of_text(node, name),
                                    .state = SNUG_ABSENT};
    return snug_bind(node, node->builder->depth, &output, snug_make_ref(SNUG_REGION_ABSENT, (int32_t)index + 1));
}

snug_status snug_find_resource(snug_node *node, uint32_t *index) {
    snug_ref handle = snug_node_input(node, 0).ref;
    *index = (uint32_t)snug_ref_offset(handle) - 1;
    SNUG_REQUIRE(node, snug_ref_region(handle) == SNUG_REGION_ABSENT && handle != SNUG_ABSENT,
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

static snug_status prepare_read_variable(snug_node *node) {
    snug_arg output = snug_node_output(node, 0), contents = output;
    uint32_t index;
    SNUG_TRY(snug_find_resource(node, &index));
    SNUG_TRY(snug_open_resource(node, index, &contents));
    return snug_copy_tensor(node, &contents, &output, 0);
}

static snug_status prepare_assign_variable(snug_node *node) {
    uint32_t index;
    SNUG_TRY(snug_find_resource(node, &index));
    snug_arg input = snug_node_input(node, 1), contents = input;
    SNUG_TRY(snug_open_resource(node, index, &contents));
    return snug_copy_tensor(node, &input, &contents, 0);
}

const snug_operator snug_op_var_handle = {
    .prepare = prepare_handle, .code = SNUG_CODE_VAR_HANDLE, .options = SNUG_OPTIONS_VAR_HANDLE, .outputs = 1};
const snug_operator snug_op_read_variable = {.prepare = prepare_read_variable,
                                             .rules = SNUG_BRINGS(&snug_rule_delay_line),
                                             .code = SNUG_CODE_READ_VARIABLE,
                                             .min_inputs = 1,
                                             .max_inputs = 1,
                                             .outputs = 1};
const snug_operator snug_op_assign_variable = {.prepare = prepare_assign_variable,
                                               .code = SNUG_CODE_ASSIGN_VARIABLE,
                                               .min_inputs = 2,
                                               .max_inputs = 2,
                                               .stateful = true};
