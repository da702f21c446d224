/* Builds a program for a shared arena: with external tensors, over several regions, and with its tail set apart. */
#ifndef SNUG_LOAD_PLACEMENT_H
#define SNUG_LOAD_PLACEMENT_H

#include "load/load.h"

typedef struct snug_placement {
    snug_placer placer; /* the request's `placer` points here */
    /* The external tensors, the number of fast regions, and the capacity of each. */
    snug_extras wanted;
    const snug_search_limits *search; /* may be NULL */
    /* If not NULL, the tail goes here, 16-aligned, and the build's own memory is only for working in. */
    uint8_t *tail_memory;
    size_t tail_capacity;

    /* What the latest attempt took of each kind of memory; lower bounds if it ran out. */
    size_t planning_bytes, program_bytes;
    snug_extras *extras; /* in the program, if it has any */
} snug_placement;

/* Everything else in it is zero. */
snug_placement snug_new_placement(void);

#endif
