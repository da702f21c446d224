/* Decides the order of steps and the place of every buffer. No choice changes a result. */
#ifndef SNUG_PLAN_PLAN_H
#define SNUG_PLAN_PLAN_H

#include "plan/pack.h"
#include "plan/result.h"

typedef struct snug_plan_request {
    uint32_t passes;
    /* If not 0, the fastest plan within this many bytes is wanted rather than the smallest. */
    uint32_t budget_bytes;
    /* The planner's memory and the plan's own tables come out of the same arena as the head, and effort is short. */
    bool on_device;
    uint32_t operator_count; /* that made the steps; effort is in proportion to it */
    uint32_t later_bytes;    /* on a device, what will share the planner's memory with the head once it is done */
    const snug_search_limits *search; /* may be NULL */
} snug_plan_request;

/* Leaves graph->slots as the arena's last temporary. Fails only for want of memory, or with SNUG_ERROR_LIMIT.
 * A budget that cannot be met gives the smallest plan. */
snug_status snug_plan(snug_graph *graph, snug_arena *arena, const snug_plan_request *request);

#endif
