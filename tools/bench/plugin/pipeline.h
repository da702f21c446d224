/* Counts the cycles that a stream of instructions takes on a core, at zero wait states.
 *
 * It sees instructions and load addresses but no values, so a divide costs its mean, and an instruction that IT skips
 * costs as if it ran. Left out: fetch stalls, caches, TCM bank conflicts and unaligned vector accesses. */
#ifndef SNUG_TOOLS_BENCH_PLUGIN_PIPELINE_H
#define SNUG_TOOLS_BENCH_PLUGIN_PIPELINE_H

#include "instruction.h"
#include <stdbool.h>

/* Starts as zeros, but for `core` and `last`. */
typedef struct pipeline {
    core_type core;
    uint64_t now, ready[REGISTERS], free[PIPES];
    const instruction *last;
    bool branched, paired, looping; /* the last instruction did; it was second in a pair; LE knows its target */
} pipeline;

void issue(pipeline *cpu, const instruction *next);

/* Adds what a load costs beyond its instruction. */
void charge_load(pipeline *cpu, uint64_t address, unsigned bytes);

#endif
