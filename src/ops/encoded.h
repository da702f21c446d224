/* Constants that a model stores in less room than their values take. They stay that way, and are expanded as used. */
#ifndef SNUG_OPS_ENCODED_H
#define SNUG_OPS_ENCODED_H

#include "ops/node.h"

/* For a consumer that needs a deferred DENSIFY's values after all: emits a step that writes them to a temporary, and
 * returns that. It has the type, shape and quantization of `deferred`. */
snug_arg snug_expand_deferred(snug_node *node, const snug_arg *deferred);

#endif
