/* Resource variables. A handle is resolved at load, so at run time only the copies in and out of state remain. */
#include "ops/control/resources.h"

#include "builder/bindings.h"
#include "builder/rules.h"
#include "builder/storage.h"
#include "ops/options.h"
#include <string.h>

/* Handles are compared pairwise, so their number and the length of their names are bounded. */
enum { MAX_RESOURCES = 1024, MAX_HANDLE_NAME_BYTES = 1024 };

/* Records hold no pointers, so a string is kept as its position in the model. */
static uint32_t position_of_text(const snug_node *node, const char *text) {
    return *text ? (uint32_t)((const uint8_t *)text - node->builder->model.file.bytes) : 0;
}

static bool is_text_at(const snug_node *node, uint32_t at, const char *text) {
    return !strcmp(snug_resource_text(node, at), text);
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
