/* Decides the order of steps and the place of every buffer. No choice changes a result. */
#ifndef SNUG_PLAN_PLAN_H
#define SNUG_PLAN_PLAN_H

#include "plan/pack.h"
#include "plan/result.h"

/* Only a request with a budget names it, so that other builds do not link it. */
struct snug_plan_attempt;
typedef snug_status snug_budget_fitter(struct snug_plan_attempt *attempt, uint32_t least);
snug_budget_fitter snug_fit_budget;

typedef struct snug_plan_request {
    uint32_t passes;
    /* If not 0, the fastest plan within this many bytes is wanted rather than the smallest. */
    uint32_t budget_bytes;
    snug_budget_fitter *fit_budget; /* snug_fit_budget, if there is one */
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
