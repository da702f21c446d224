/* The names of the machines that the command plans for. */
#ifndef SNUG_TOOLS_TARGETS_H
#define SNUG_TOOLS_TARGETS_H

#include "load/target.h"

typedef struct named_target {
    const char *name;
    snug_target machine;
} named_target;

bool find_target(const char *name, named_target *target);

#endif
