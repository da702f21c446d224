/* Turns a user's operator into steps. */
#ifndef SNUG_OPS_CUSTOM_H
#define SNUG_OPS_CUSTOM_H

#include "ops/node.h"
#include <snug/kernel.h>

/* The user's operator of this name, or NULL. */
const snug_custom_operator *snug_find_custom(const snug_options *options, const char *name);

/* Takes the place of a built-in operator's prepare, and sets `node->op` to one that is stateful and absorbs nothing. */
snug_status snug_prepare_custom(snug_node *node, const snug_custom_operator *custom);

#endif
