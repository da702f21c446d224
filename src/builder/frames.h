/* Opens a subgraph for walking, and works out which of its tensors are needed. */
#ifndef SNUG_BUILDER_FRAMES_H
#define SNUG_BUILDER_FRAMES_H

#include "builder/builder.h"

/* Sets up frames[depth] with nothing bound, in place of any frame that was there or deeper. */
snug_status snug_open_frame(snug_builder *builder, uint32_t depth, uint32_t subgraph);

/* Marks what the current frame's outputs and effects depend on, and what their consumers can absorb. */
void snug_trace_demands(const snug_node *like);
bool snug_node_is_needed(const snug_node *node);

#endif
