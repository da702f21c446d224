/* The checks that LSTM and SVDF share. */
#ifndef SNUG_OPS_RECURRENT_RECURRENT_H
#define SNUG_OPS_RECURRENT_RECURRENT_H

#include "builder/node.h"
#include "kernels/portable/squash.h"

/* Fails unless the input at `position` is present, of this type, and has `outer * inner` elements under one scale. */
snug_status snug_require_matrix(snug_node *node, uint32_t position, snug_type type, uint32_t outer, uint32_t inner);

/* As snug_require_matrix, and without a zero point. */
snug_status snug_require_weights(snug_node *node, uint32_t position, snug_type type, uint32_t outer, uint32_t inner);

/* Resolves a SNUG_ACTIVATION_ for floats. */
snug_status snug_resolve_squash(snug_node *node, uint32_t activation, snug_squash *squash);

/* Adds the inputs at `count` positions from `first` on to the open step, whole. */
void snug_read_inputs(snug_node *node, uint32_t first, uint32_t count);

#endif
