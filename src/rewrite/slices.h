/* Reads what a later slice keeps, for rules that only `snug compile` has. */
#ifndef SNUG_REWRITE_SLICES_H
#define SNUG_REWRITE_SLICES_H

#include "rewrite/pattern.h"
#include "rewrite/walks.h"

static inline bool snug_is_slice_code(uint32_t code) {
    return code == SNUG_CODE_STRIDED_SLICE || code == SNUG_CODE_SLICE || code == SNUG_CODE_GATHER;
}

/* The walk and the output's shape of such an operator, whose input has the shape `from`. False unless its other
 * arguments are constants. */
bool snug_walk_constant_slice(snug_node *slice, const snug_shape *from, snug_walk *walk, snug_shape *shape);

#endif
