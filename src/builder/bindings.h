/* What each tensor of a subgraph being walked stands for: an activation, a constant, state, or nothing yet. */
#ifndef SNUG_BUILDER_BINDINGS_H
#define SNUG_BUILDER_BINDINGS_H

#include "builder/lists.h"

snug_binding *snug_binding_of(const snug_builder *builder, uint32_t depth, int32_t tensor);

/* A tensor of frames[depth], to read or as a description only. */
snug_arg snug_frame_input(snug_node *node, uint32_t depth, int32_t tensor);
snug_arg snug_frame_tensor(snug_node *node, uint32_t depth, int32_t tensor);

/* The same two in place, since each function that returns a snug_arg keeps another copy on the stack. */
void snug_fetch_arg(snug_node *node, uint32_t depth, int32_t tensor, snug_arg *arg);
void snug_describe_arg(snug_node *node, uint32_t depth, int32_t tensor, snug_arg *arg);

static inline snug_binding *snug_own_binding(const snug_node *node, int32_t tensor) {
    return snug_binding_of(node->builder, node->builder->depth, tensor);
}

/* Makes a tensor of frames[depth] stand for `ref`. It must not have been bound before. */
snug_status snug_bind(snug_node *node, uint32_t depth, const snug_arg *tensor, snug_ref ref);
snug_status snug_resolve_frame_shape(snug_node *node, uint32_t depth, snug_arg *tensor, const snug_shape *shape);

/* A new activation, or SNUG_ABSENT. */
snug_ref snug_new_value(snug_builder *builder, uint32_t bytes, uint32_t flags);
snug_value *snug_value_of(const snug_builder *builder, snug_ref ref); /* NULL unless `ref` is an activation */

#endif
