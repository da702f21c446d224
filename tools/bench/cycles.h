/* Estimates a board run's cycles with the QEMU plugin in plugin/, whose sources must be in the run's folder. */
#ifndef SNUG_TOOLS_BENCH_CYCLES_H
#define SNUG_TOOLS_BENCH_CYCLES_H

#include "support/json.h"

bool build_cycle_plugin(const char *folder);
const char *cycle_plugin_flags(const char *core); /* for QEMU */

/* After the run, adds `cycles` to its result and to each of its layers, and `cycles_core` to the result. */
bool add_cycles(const char *folder, const char *core, json_t *result);

#endif
