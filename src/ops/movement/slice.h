/* The meaning of a STRIDED_SLICE, apart from its step. */
#ifndef SNUG_OPS_MOVEMENT_SLICE_H
#define SNUG_OPS_MOVEMENT_SLICE_H

#include "builder/move.h"

/* The walk and the output's shape that the node's constant subscript gives for an input of shape `from`. */
snug_status snug_walk_subscript(snug_node *node, const snug_shape *from, snug_walk *walk, snug_shape *shape);

#endif
