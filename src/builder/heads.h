/* Attention splits queries and keys into heads by a transpose, while the other two and the skip connection are live.
 * Making that transpose in place keeps a fifth tensor out of the peak. Only compiled programs do: a loaded
 * transformer's arena is set by its many steps. */
#ifndef SNUG_BUILDER_HEADS_H
#define SNUG_BUILDER_HEADS_H

#include "builder/node.h"
#include "kernels/portable/move.h"

/* Emits the step and returns true if the strided copy, of two axes, turns [tokens][heads] blocks into [heads][tokens],
 * and memory matters more than time. */
bool snug_split_heads_in_place(snug_node *node, const snug_arg *input, const snug_arg *output,
                               const snug_strided_params *copy);

#endif
