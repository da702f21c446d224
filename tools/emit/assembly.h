/* Turns a back end's assembly files into one file of C, for builds that do not assemble with the compiler's flags. */
#ifndef SNUG_TOOLS_ASSEMBLY_H
#define SNUG_TOOLS_ASSEMBLY_H

#include "support/failure.h"

/* The function that holds the statement, and is never called. scripts/amalgamate gives it the same name. */
const char *assembly_holder(const char *backend_name);

bool assembly_as_c(const char *backend_name, buffer *text);

#endif
