/* Finds what a chain of element-wise operators gives for every byte, by running their own code as the model loads. */
#ifndef SNUG_REWRITE_TABULATE_H
#define SNUG_REWRITE_TABULATE_H

#include "builder/rules.h"
#include "kernels/portable/look_up.h"

/* The matched operators read only `input`, scalar constants and each other's outputs. Fills `table` with the last one's
 * results, indexed by the input as an unsigned byte, and leaves the build as it was. False if one of them is refused or
 * fails for some byte. */
bool snug_tabulate_chain(const snug_node *first, const snug_match *chain, const snug_arg *input,
                         uint8_t table[SNUG_BYTE_VALUES]);

#endif
