/* Boxes whose place in a tensor is only known as the model runs. */
#ifndef SNUG_OPS_MOVEMENT_DYNAMIC_SLICE_H
#define SNUG_OPS_MOVEMENT_DYNAMIC_SLICE_H

#include "builder/node.h"

/* Makes output 0, in `shape`, the box whose corner is in input 1. The input's rank is at least 1. A STRIDED_SLICE's
 * corner may stop short of the last axes, which the box must then take whole. */
snug_status snug_emit_dynamic_slice(snug_node *node, const snug_arg *input, const snug_shape *box,
                                    const snug_shape *shape);

#endif
