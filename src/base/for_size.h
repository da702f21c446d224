/* Has GCC build the rest of a device's source file for size, whatever the level of optimization. Code that runs only
 * while a model loads gets this through model/model.h. Kernels do not include it, and nor do the planner's
 * estimates and simulation, which take most of a load's time. */
#ifndef SNUG_BASE_FOR_SIZE_H
#define SNUG_BASE_FOR_SIZE_H

#include "base/compiler.h"

#if defined(__GNUC__) && !defined(__clang__) && defined(__OPTIMIZE__) && !defined(SNUG_ALL_TARGETS)
#pragma GCC optimize("Os")
#endif

#endif
