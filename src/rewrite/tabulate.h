/* Finds what a chain of element-wise operators gives for every byte, by running their own code as the model loads. */
#ifndef SNUG_REWRITE_TABULATE_H
#define SNUG_REWRITE_TABULATE_H

#include "builder/rules.h"
#include "kernels/portable/look_up.h"

/* The matched operators read only tensor `input`, scalar constants and each other's outputs. Returns the last one's
 * results, indexed by the input as an unsigned byte, and leaves the build as it was. They lie in free memory, so they
 * last only until something is added to the build. NULL if an operator is refused or fails for some byte. */
const uint8_t *snug_tabulate_chain(const snug_node *first, const snug_match *chain, int32_t input);

#endif
