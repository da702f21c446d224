/* The meaning of a slice, apart from its step. */
#ifndef SNUG_OPS_MOVEMENT_SLICE_H
#define SNUG_OPS_MOVEMENT_SLICE_H

#include "builder/move.h"

/* STRIDED_SLICE's masks, numbered as the slots of its options. Bit i of each is about entry i. */
enum {
    SNUG_OMITS_BEGIN,
    SNUG_OMITS_END,
    SNUG_IS_ELLIPSIS,
    SNUG_IS_NEW_AXIS,
    SNUG_SHRINKS_AXIS,
    SNUG_END_IS_OFFSET_SLOT
};

/* True for a SLICE or STRIDED_SLICE whose operator cannot tell its size, because its bounds are computed. */
bool snug_slice_has_open_size(snug_node *node);

/* The walk and the output's shape that the node's constant subscript gives for an input of shape `from`. */
snug_status snug_walk_subscript(snug_node *node, const snug_shape *from, snug_walk *walk, snug_shape *shape);

#endif
