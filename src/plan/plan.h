/* Decides the order of steps and the place of every buffer. */
#ifndef SNUG_PLAN_PLAN_H
#define SNUG_PLAN_PLAN_H

#include "plan/pack.h"

typedef struct snug_graph snug_graph;

enum {
    SNUG_PASS_PACK = 1, /* without it every buffer has bytes of its own */
    SNUG_PASS_ORDER = 2,
    SNUG_PASS_ALIAS = 4,
    SNUG_PASS_OVERLAP = 8,
    SNUG_PASS_FUSE = 16,
    SNUG_ALL_PASSES = 31
};

#endif
