/* What is known of a group without simulating it. Private to this folder. */
#ifndef SNUG_PLAN_ESTIMATE_H
#define SNUG_PLAN_ESTIMATE_H

#include "plan/passes.h"

/* It starts empty, with `first` equal to `end`, and takes in one earlier step at a time. */
typedef struct snug_estimate {
    uint32_t first, end;
    uint32_t batches;
    uint32_t apart;   /* the least that it can need if its output does not overlap its input */
    uint32_t overlap; /* the most that overlapping can save */
    uint32_t floor;   /* the least that it, or any longer group with this end, can need */
    /* Sums over its steps. */
    uint32_t inner_bytes, ring_savings, largest_input, largest_output, largest_row, scratch_bytes, carry_bytes;
} snug_estimate;

/* Sets the `least_ring_bytes` of the roots that can be rings. */
void snug_estimate_rings(const snug_planner *planner);

/* False if the step before it cannot join. */
bool snug_extend_estimate(const snug_planner *planner, snug_estimate *group);

#endif
