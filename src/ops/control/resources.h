/* The resource variable behind a READ_VARIABLE or an ASSIGN_VARIABLE. */
#ifndef SNUG_OPS_CONTROL_RESOURCES_H
#define SNUG_OPS_CONTROL_RESOURCES_H

#include "builder/lists.h"

/* Validates the node's handle, and stores its resource's index. */
snug_status snug_find_resource(snug_node *node, uint32_t *index);

static inline snug_resource *snug_resource_at(const snug_node *node, uint32_t index) {
    return snug_list_item(node->builder, SNUG_LIST_RESOURCES, index);
}

const char *snug_resource_text(const snug_node *node, uint32_t at); /* at a resource's `name_at` or `container_at` */
const char *snug_resource_name(const snug_node *node, uint32_t index);

/* Makes `contents` stand for a resource's state. The first use decides its size and zero point. */
snug_status snug_open_resource(snug_node *node, uint32_t index, snug_arg *contents);

#endif
