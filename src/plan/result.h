/* Reads a plan. A group is named by the time of its first step. */
#ifndef SNUG_PLAN_RESULT_H
#define SNUG_PLAN_RESULT_H

#include "memory/arena.h"
#include "plan/graph.h"
#include "runtime/group.h"

uint32_t snug_group_holding(const snug_graph *graph, uint32_t time);

/* False for a step on its own that runs in one call, and so needs no snug_fused_group. */
bool snug_group_is_batched(const snug_graph *graph, uint32_t group);

/* The snug_fused_group for steps [first, end), with its steps and links. `record` must have room for them. */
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

/* Fills in the positions of the rows of a group's pooled roots. Each such root's snug_place must lie `place_at`
 * bytes into `places`. */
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
