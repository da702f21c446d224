/* Inputs and outputs that lie in the caller's memory. Private to this folder. */
#ifndef SNUG_LOAD_EXTERNAL_H
#define SNUG_LOAD_EXTERNAL_H

#include "builder/builder.h"

/* The first gives each external tensor a value of its own, and the second takes those values out of the plan. */
snug_status snug_isolate_externals(snug_node *main, const snug_layout *layout, const snug_extras *extras);
snug_status snug_detach_externals(snug_builder *builder, snug_graph *graph, const snug_layout *layout,
                                  const snug_extras *extras);

/* A ref to any base. It may add a snug_place to the tables, and fail the build. */
snug_ref snug_ref_in_base(snug_builder *builder, uint32_t base, uint32_t offset);

#endif
