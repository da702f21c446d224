#ifndef SNUG_PLAN_REGIONS_H
#define SNUG_PLAN_REGIONS_H

#include "memory/arena.h"
#include "plan/graph.h"
#include "plan/pack.h"

/* Moves the most-used bytes of a plan without pools from its head into faster regions, the fastest first.
 * `bytes` gives each one's capacity, and receives what it holds. Their offsets then lie above the head, region after
 * region. */
snug_status snug_fill_regions(snug_graph *graph, snug_arena *arena, const snug_search_limits *search, uint32_t *bytes,
                              uint32_t region_count);

#endif
