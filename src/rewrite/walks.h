/* Composes the walks of operators that only move elements. */
#ifndef SNUG_REWRITE_WALKS_H
#define SNUG_REWRITE_WALKS_H

#include "builder/move.h"

/* `outer` walks over the elements that `inner` visits, in the order that it visits them. Makes it the one walk over
 * `inner`'s tensor that comes to the same, or returns false if it finds none. Neither may be empty, and both may be
 * simplified. */
bool snug_compose_walks(snug_walk *inner, snug_walk *outer);

/* The same walk in the fewest axes, of which none has an extent of 1. */
void snug_simplify_walk(snug_walk *walk);

/* The walk and the output's shape of a GATHER from a tensor of shape `from`. False unless it has one constant index. */
bool snug_walk_one_index(const snug_node *gather, const snug_shape *from, snug_walk *walk, snug_shape *shape);

#endif
