/* A plan as people want to see it: named buffers in time and space, the peak, and what each pass saved. */
#ifndef SNUG_TOOLS_MAP_H
#define SNUG_TOOLS_MAP_H

#include "planning/planned.h"

typedef enum map_kind { MAP_BOUNDARY, MAP_WHOLE, MAP_RING, MAP_SCRATCH, MAP_KIND_COUNT } map_kind;

/* Times count steps from 1; 0 is before the first, and step_count + 1 after the last. */
typedef struct map_block {
    uint32_t offset, bytes, first, end;
    map_kind kind;
    const char *name; /* untrusted */
    const char *detail;
} map_block;

typedef struct map_slot {
    const char *title; /* such as "operator 3 (CONV_2D)" */
    uint32_t group_first, group_end;
    uint32_t live_bytes;
} map_slot;

typedef struct map_saving {
    const char *pass;
    size_t arena_bytes; /* with this pass and all those before it */
} map_saving;

/* A region's part of the map's offsets. The last, which is the head, lies lowest. */
typedef struct map_region {
    const char *name; /* a C identifier, which the caller sets; NULL without regions */
    uint32_t offset, bytes;
} map_region;

typedef struct memory_map {
    map_block *blocks;
    map_slot *slots;
    uint32_t block_count, slot_count;
    uint32_t head_bytes, bound_bytes; /* of all regions together */
    map_region regions[SNUG_MAX_FAST_REGIONS + 1];
    uint32_t peak_time;
    map_saving savings[8];
    uint32_t saving_count;
} memory_map;

/* As plan_model. The request's observers are ignored. */
bool plan_and_map(const snug_build_request *request, planned_model *planned, memory_map *map);

/* Plans again with each pass added in turn. */
void measure_savings(const snug_build_request *request, size_t arena_bytes, memory_map *map);

/* The step, or the group of fused steps, that sets the peak. */
const char *peak_text(const memory_map *map);

#endif
