/* The converter stores each step's result of a recurrent loop as
 *
 *     list = CONCATENATION(SLICE(list, [0, ...], [i, -1, ...]), item, SLICE(list, [i + 1, 0, ...], [-1, ...]))
 *
 * The slices' shapes vary with i but the whole's does not, so the three become one step that overwrites the item. */
#ifndef SNUG_OPS_MOVEMENT_SPLICE_H
#define SNUG_OPS_MOVEMENT_SPLICE_H

#include "builder/node.h"

/* True for a SLICE that has the form of either of those, and that only concatenations read. */
bool snug_may_be_list_part(snug_node *slice);

/* For a CONCATENATION with a deferred input. Anything but the form above is SNUG_ERROR_DYNAMIC_SHAPE. */
snug_status snug_prepare_splice(snug_node *node, int32_t axis);

#endif
