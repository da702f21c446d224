/* Turns a user's operator into steps. */
#ifndef SNUG_BUILDER_CUSTOM_H
#define SNUG_BUILDER_CUSTOM_H

#include "builder/node.h"
#include <snug/kernel.h>

/* Stands in for an operator whose code the host does not have. List `custom` among the options' operators. */
typedef struct snug_reserved_operator {
    snug_custom_operator custom;
    snug_reservation reserved;
    const char *symbol; /* the name of the compiled program's start kernel, which the emitter must define */
    snug_kernel *start; /* that kernel, for a compiled program that is started where it was built */
} snug_reserved_operator;

snug_reserved_operator snug_reserve_operator(const char *name, const char *symbol, snug_reservation reserved);

/* Takes the place of a built-in operator's prepare, and sets `node->op` to one that is stateful and absorbs nothing. */
snug_status snug_prepare_custom(snug_node *node, const snug_custom_operator *custom);

#endif
