/* Boxes whose place in a tensor is only known as the model runs. */
#ifndef SNUG_OPS_BOX_H
#define SNUG_OPS_BOX_H

#include "ops/node.h"

/* Makes output 0 the box of this shape whose corner is in input 1. The input's rank is at least 1. */
snug_status snug_emit_moving_slice(snug_node *node, const snug_arg *input, const snug_shape *shape);

#endif
