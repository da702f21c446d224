/* What rules share to find a pattern and to take it over. */
#ifndef SNUG_REWRITE_PATTERN_H
#define SNUG_REWRITE_PATTERN_H

#include "builder/lookup.h"
#include "builder/rules.h"
#include "builder/step.h"

/* A search for readers looks at this many operators, which keeps loading time linear. */
enum { SNUG_READER_WINDOW = 24 };

static inline void snug_add_match(snug_match *match, const snug_node *node) {
    match->positions[match->count++] = (uint16_t)node->index;
}

/* True for a node that a rule may take over: it is needed, a listed built-in operator serves it, and it has as many
 * arguments as that operator wants. */
bool snug_may_take_over(const snug_node *node);

/* Finds the operator that reads the node's one output. False unless it is the only use of that tensor, is near, and may
 * be taken over. */
bool snug_find_only_reader(const snug_node *node, snug_node *reader);

/* Has the walk pass over the matched operators. The rule must make whichever of their outputs others read. */
void snug_skip_matched(const snug_node *node, const snug_match *match);

/* An `emit` that defers the node's one output. */
snug_status snug_leave_to_readers(snug_node *node, const snug_match *match);

#endif
