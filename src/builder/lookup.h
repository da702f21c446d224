/* Finds the operator that serves a node, among those that the caller listed. */
#ifndef SNUG_BUILDER_LOOKUP_H
#define SNUG_BUILDER_LOOKUP_H

#include "builder/node.h"

/* The SNUG_ABSORBS_ flags that hold for one of an operator's inputs. */
uint32_t snug_absorbed_at(const snug_operator *op, uint32_t position);

/* The node at a position of the current frame. Its `op` is NULL if no listed built-in operator serves it. */
snug_node snug_node_at(const snug_node *like, uint32_t position);
void snug_move_node(snug_node *node, uint32_t position); /* the same in place */

/* Fills in `source.options` for an operator that has them in the second union. Only such operators link this. */
void snug_adopt_second_options(snug_node *node);

const snug_operator *snug_find_operator(const snug_operator *const *operators, size_t count,
                                        const snug_model_operator *source);

/* The user's operator of this name, or NULL. */
const snug_custom_operator *snug_find_custom(const snug_options *options, const char *name);

/* The user's operator for a node, which wins over a built-in one of the same name; or NULL. */
const snug_custom_operator *snug_node_custom(const snug_node *node);

#endif
