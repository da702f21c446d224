/* A partial packing built from the floor upwards, as the exact search sees it. Time is cut into sections, one for each
 * time at which a piece starts, and every buffer is dropped onto those that were placed before it. */
#ifndef SNUG_PLAN_SKYLINE_H
#define SNUG_PLAN_SKYLINE_H

#include "plan/pack.h"

/* A piece, over sections [first, end). */
typedef struct snug_slab {
    uint32_t bytes;
    uint16_t first, end;
} snug_slab;

/* A buffer that has some bytes. */
typedef struct snug_brick {
    uint32_t offset;             /* where it lies, or would land if it were dropped now */
    uint32_t bytes, least_bytes; /* of its largest slab, and of its smallest that has any */
    uint32_t key;                /* for sorting */
    uint16_t first, end;         /* sections */
    uint16_t slab, slab_end;
    uint16_t rank; /* its turn among bricks that would land at the same offset */
    bool placed;
} snug_brick;

/* Bricks [first, end), whose unplaced ones overlap no other unplaced brick. */
typedef struct snug_brick_group {
    uint16_t first, end;
} snug_brick_group;

typedef struct snug_skyline {
    snug_slab *slabs;   /* one for each piece */
    snug_brick *bricks; /* earliest first */
    uint32_t *tops;     /* the height of each section */
    uint32_t *loads;    /* for each section; scratch */
    uint16_t *sorted;   /* for each brick; scratch */
    uint32_t brick_count, section_count;
    uint64_t spent; /* effort */
} snug_skyline;

size_t snug_skyline_bytes(uint32_t count); /* a multiple of 4 */
snug_skyline snug_empty_skyline(const snug_piece *pieces, uint32_t count, void *work);

static inline bool snug_bricks_overlap(const snug_brick *a, const snug_brick *b) {
    return a->first < b->end && b->first < a->end;
}

/* The first group among bricks [first, end); it is empty if all of them are placed. */
snug_brick_group snug_first_brick_group(snug_skyline *skyline, uint32_t first, uint32_t end);

/* Places a brick of the group, and takes it away again. Bricks leave in the reverse of the order in which they came. */
void snug_drop_brick(snug_skyline *skyline, snug_brick_group group, snug_brick *brick);
void snug_lift_brick(snug_skyline *skyline, snug_brick_group group, snug_brick *brick);

/* Adds a brick to the `loads` of its sections, and returns the greatest of them. */
uint32_t snug_add_brick_load(snug_skyline *skyline, const snug_brick *brick);

/* Sorts the first `count` entries of `sorted` by their bricks' keys. */
void snug_sort_bricks(snug_skyline *skyline, uint32_t count);

#endif
