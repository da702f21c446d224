/* Decides the order of steps and the place of every buffer. No choice computes anything twice or changes a result. */
#ifndef SNUG_PLAN_PLAN_H
#define SNUG_PLAN_PLAN_H

#include "memory/arena.h"
#include "plan/graph.h"
#include "plan/pack.h"
#include "runtime/group.h"

enum {
    SNUG_PASS_PACK = 1, /* without it every buffer has bytes of its own */
    SNUG_PASS_ORDER = 2,
    SNUG_PASS_ALIAS = 4,
    SNUG_PASS_OVERLAP = 8,
    SNUG_PASS_FUSE = 16,
    SNUG_ALL_PASSES = 31
};

typedef struct snug_plan_request {
    uint32_t passes;
    /* If not 0, the fastest plan within this many bytes is wanted rather than the smallest. */
    uint32_t budget_bytes;
    /* The planner's memory and the plan's own tables come out of the same arena as the head, and effort is short. */
    bool on_device;
    uint32_t later_bytes; /* on a device, what will share the planner's memory with the head once it is done */
    const snug_search_limits *search; /* may be NULL */
} snug_plan_request;

/* Leaves graph->slots as the arena's last temporary. Fails only for want of memory, or with SNUG_ERROR_LIMIT.
 * A budget that cannot be met gives the smallest plan. */
snug_status snug_plan(snug_graph *graph, snug_arena *arena, const snug_plan_request *request);

/* regions.c: moves the most-used bytes of a plan without pools from its head into faster regions, the fastest first.
 * `bytes` gives each one's capacity, and receives what it holds. Their offsets then lie above the head, region after
 * region. */
snug_status snug_fill_regions(snug_graph *graph, snug_arena *arena, const snug_search_limits *search, uint32_t *bytes,
                              uint32_t region_count);

/* Reading a plan. A group is named by the time of its first step. */

uint32_t snug_group_holding(const snug_graph *graph, uint32_t time);

/* False for a step on its own that runs in one call, and so needs no snug_fused_group. */
bool snug_group_is_batched(const snug_graph *graph, uint32_t group);

/* The size of the snug_fused_group for steps [first, end), and its steps and links, which `record` must have room for.
 */
uint32_t snug_group_record_bytes(const snug_graph *graph, uint32_t first, uint32_t end);
void snug_write_group(const snug_graph *graph, uint32_t first, uint32_t end, snug_fused_group *record);

/* Offsets in the head. A value's can differ in the group that it dies in; group 0 gives the one that it is born at. */
uint32_t snug_value_offset(const snug_graph *graph, uint32_t value, uint32_t group);
uint32_t snug_carry_offset(const snug_graph *graph, uint32_t group, uint32_t time);
uint32_t snug_scratch_offset(const snug_graph *graph, uint32_t group);

/* A step keeps a carry only if it runs in several calls. */
uint32_t snug_carry_bytes(const snug_graph *graph, uint32_t time);
bool snug_is_atomic(const snug_graph *graph, uint32_t time); /* it would need a carry to be cut */

/* A root's bytes in the head: a ring's or all of it. 0 if nothing uses it, or it is pooled. */
uint32_t snug_buffer_bytes(const snug_value *root);

/* The size of a root's snug_place with what follows it; 0 unless it is a ring. */
static inline uint32_t snug_place_bytes(const snug_value *root) {
    if (root->flags & SNUG_VALUE_POOLED) return (uint32_t)sizeof(snug_place) + (root->rows + 2u) / 2 * 4;
    return root->ring_rows ? sizeof(snug_place) : 0;
}

uint32_t snug_pool_offset(const snug_graph *graph, uint32_t group);
static inline uint32_t snug_pool_bytes(const snug_graph *graph, uint32_t group) {
    return graph->slots[group].pool_units * (uint32_t)SNUG_POOL_UNIT;
}

/* Fills in the positions of the rows of a group's pooled roots. Each such root's snug_place must lie `offset` bytes
 * into `places`. */
snug_status snug_write_pool(snug_graph *graph, snug_arena *arena, uint32_t group, uint8_t *places);

/* One stay of a buffer at one place. */
typedef struct snug_buffer {
    uint32_t offset, bytes;
    uint32_t first, end; /* times */
    uint32_t value;      /* its root, or SNUG_NONE for the work block of the group at `first` */
} snug_buffer;

/* Two buffers that are live together share bytes only if they are a group's overlapping input and output. */
void snug_visit_buffers(const snug_graph *graph, void (*visit)(void *user, const snug_buffer *buffer), void *user);

#endif
