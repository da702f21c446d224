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

/* external.c: gives each external tensor a value that nothing else shares, then takes those values out of the plan. */
snug_status snug_isolate_externals(snug_node *main, const snug_layout *layout, const snug_extras *extras);
snug_status snug_detach_externals(snug_builder *builder, snug_graph *graph, const snug_layout *layout,
                                  const snug_extras *extras);

/* A ref to any base. It may add a snug_place to the tables, and fail the build. */
snug_ref snug_ref_in_base(snug_builder *builder, uint32_t base, uint32_t offset);

static inline void *snug_tail_record(const snug_builder *builder, int32_t at) { return builder->arena->tail_end + at; }

#endif
