/* Follows a tensor through the operators that only give it another shape. */
#ifndef SNUG_REWRITE_RESHAPES_H
#define SNUG_REWRITE_RESHAPES_H

#include "rewrite/pattern.h"

/* True for a RESHAPE, EXPAND_DIMS or SQUEEZE that a rule may take over. Stores the output that it makes of `input`. */
bool snug_peek_reshape(const snug_node *node, const snug_model_tensor *input, snug_arg *output);

/* `tensor` describes the one output of `node`. While a reshape is its only reader, moves both on to that reshape, and
 * adds it to the match. */
void snug_pass_reshapes(snug_node *node, snug_arg *tensor, snug_match *match);

/* The axis of `to` that holds the same indices as an axis of `from`, when the two are shapes of the same elements; or
 * -1 if there is none, or if its extent is 1. */
int32_t snug_matching_axis(const snug_shape *from, int32_t axis, const snug_shape *to);

#endif
