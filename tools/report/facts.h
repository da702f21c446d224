/* A plan's figures under their names, for `snug plan --json` and the Python package alike. */
#ifndef SNUG_TOOLS_FACTS_H
#define SNUG_TOOLS_FACTS_H

#include "planning/hops.h"
#include "report/map.h"

/* python/snugml/_native.py mirrors these two. */
typedef struct plan_fact {
    const char *path[3]; /* the keys that lead to it, outermost first; those left over are NULL */
    const char *text;    /* NULL for a number */
    uint64_t number;
} plan_fact;

typedef struct plan_facts {
    const plan_fact *facts; /* those that share their first keys lie together */
    size_t count;
    word_list kernels;
} plan_facts;

plan_facts facts_of_plan(const char *target, bool compiled, const planned_model *planned, const memory_map *map);

void add_hop_facts(plan_facts *plan, const hop_study *study);

static inline const char *mode_name(bool compiled) { return compiled ? "compile" : "load"; }

/* What loading needs beyond the memory that stays in use. */
size_t loading_bytes(const planned_model *planned);

#endif
