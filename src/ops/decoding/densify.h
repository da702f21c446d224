/* DENSIFY, apart from its step. */
#ifndef SNUG_OPS_DECODING_DENSIFY_H
#define SNUG_OPS_DECODING_DENSIFY_H

#include "builder/node.h"

/* Validates the node and resolves its output's shape. */
snug_status snug_open_densify(snug_node *node, snug_arg *input, snug_arg *output);

#endif
