/* Finds the axes along which an operator treats each index by itself, as a dense layer treats each token. */
#ifndef SNUG_REWRITE_FREE_AXES_H
#define SNUG_REWRITE_FREE_AXES_H

#include "rewrite/pattern.h"

enum { SNUG_NEEDS_ALL = -1, SNUG_NOT_FREE = -2 };

/* For a node that may be taken over, and an axis of its one output that is longer than 1: the axis of an input whose
 * index i is all that the output's index i needs of that input. SNUG_NEEDS_ALL if every index needs the same of it, and
 * SNUG_NOT_FREE if the operator cannot make a part of the axis by itself. It goes by the declared shapes. */
int32_t snug_free_input_axis(const snug_node *node, uint32_t position, int32_t axis);

#endif
