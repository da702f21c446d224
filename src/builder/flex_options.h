/* What the operators that models store by name share: their definition, and their FlexBuffers options. */
#ifndef SNUG_BUILDER_FLEX_OPTIONS_H
#define SNUG_BUILDER_FLEX_OPTIONS_H

#include "builder/node.h"

/* The members that each of them sets. The name is an array of its own, so that a linker can drop it with the operator:
 * string literals in initializers share one section. */
#define SNUG_BY_NAME(name, prepare_function, input_count, output_count)                           \
    .prepare = (prepare_function), .custom_name = (const char[]){name}, .code = SNUG_CODE_CUSTOM, \
    .min_inputs = (input_count), .max_inputs = (input_count), .outputs = (output_count)

/* An integer or bool in [min, max]. One that is missing or out of range fails the load, and gives `min`. */
int32_t snug_flex_option_int(snug_node *node, const char *name, int32_t min, int32_t max);

/* The same, with a value for when it is missing. */
int32_t snug_flex_option_int_or(snug_node *node, const char *name, int32_t min, int32_t max, int32_t fallback);

/* One that is missing fails the load, and gives 0. */
float snug_flex_option_real(snug_node *node, const char *name);

#endif
