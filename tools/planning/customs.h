/* Stand-ins for custom operators, whose code the command does not have. */
#ifndef SNUG_TOOLS_CUSTOMS_H
#define SNUG_TOOLS_CUSTOMS_H

#include "builder/custom.h"
#include "support/failure.h"

/* Adds NAME=SYMBOL[,PERSISTENT[,SCRATCH[,TEMPORARY]]] to options whose custom operators all came from here. */
bool reserve_custom(const char *description, snug_options *options);

/* True if a planned kernel's name is really that of a user's snug_custom_operator. */
bool is_custom_symbol(const snug_options *options, const char *kernel_name);

#endif
