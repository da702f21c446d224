/* The planner's work is counted and not timed, so that a host makes the very plan that a device will. */
#ifndef SNUG_PLAN_EFFORT_H
#define SNUG_PLAN_EFFORT_H

#include <stdbool.h>
#include <stdint.h>

/* A unit is about one instruction of a Cortex-M4. */
typedef struct snug_effort {
    uint64_t spent;
    uint64_t stop; /* no further search begins once this much is spent */
} snug_effort;

/* What each piece of work is charged. */
enum {
    SNUG_EFFORT_OF_STEP = 600,     /* to order, alias or trace it, or to set it up for a simulation */
    SNUG_EFFORT_OF_ESTIMATE = 210, /* of a group, from that of the group without its first step */
    SNUG_EFFORT_OF_BATCH = 330,    /* to schedule it */
    SNUG_EFFORT_OF_USE = 50,       /* to find the next row that it touches */
    SNUG_EFFORT_OF_POOLED_ROW = 12,
    SNUG_EFFORT_OF_NEIGHBOUR = 150 /* a piece that is live while the one being placed is */
};

static inline bool snug_has_effort_left(const snug_effort *effort) { return effort->spent < effort->stop; }

#endif
