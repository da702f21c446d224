/* Growable lists, side by side in the arena's head. Growing one moves others, so hold indices, not pointers, across
 * anything that appends. */
#ifndef SNUG_BUILDER_LISTS_H
#define SNUG_BUILDER_LISTS_H

#include "builder/builder.h"
#include "builder/records.h"

void *snug_list_item(const snug_builder *builder, snug_list_id list, uint32_t index);
static inline uint32_t snug_list_count(const snug_builder *builder, snug_list_id list) {
    return builder->lists[list].count;
}

/* Appends `count` zeroed items and returns the first, or fails the build and returns NULL. */
void *snug_list_append(snug_builder *builder, snug_list_id list, uint32_t count);

/* The lists as the planner sees them, until one next grows or is trimmed. */
snug_graph snug_declared_graph(const snug_builder *builder);

/* Gives back all but what the planner needs. */
void snug_trim_lists(snug_builder *builder);

#endif
