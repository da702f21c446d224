/* Times a net on this machine. */
#ifndef SNUG_TOOLS_BENCH_HOST_H
#define SNUG_TOOLS_BENCH_HOST_H

#include "support/failure.h"
#include "support/json.h"
#include <snug/snug.h>

/* The result has nanoseconds, arena_bytes and layers. Each time is the least of many invokes. */
bool measure_on_host(snug_net *net, json_t **result);

#endif
