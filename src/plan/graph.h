/* All that the planner knows of a model: values, steps, and each step's uses of values. The records are fixed-width and
 * small, because on a device they count towards the arena. */
#ifndef SNUG_PLAN_GRAPH_H
#define SNUG_PLAN_GRAPH_H

#include "base/assertion.h"
#include "base/compiler.h"
#include "plan/effort.h"
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SNUG_NONE = 0xffff };

/* The planner's passes, any of which a request can leave out. */
enum {
    SNUG_PASS_PACK = 1, /* without it every buffer has bytes of its own */
    SNUG_PASS_ORDER = 2,
    SNUG_PASS_ALIAS = 4,
    SNUG_PASS_OVERLAP = 8,
    SNUG_PASS_FUSE = 16,
    SNUG_ALL_PASSES = 31
};

enum {
    SNUG_VALUE_INPUT = 1,  /* written by the caller before an invoke */
    SNUG_VALUE_KEPT = 2,   /* read by the caller after it */
    SNUG_VALUE_PINNED = 4, /* written more than once, or placed by the model: it keeps a whole buffer to itself */
    SNUG_VALUE_FIXED = 8,  /* pinned at `head_offset` by the model's own plan */
    SNUG_VALUE_DECLARED = 15,
    /* Found by the planner, and set on roots. */
    SNUG_VALUE_HAS_VIEWS = 16,
    SNUG_VALUE_RINGABLE = 32, /* every use is by the same rows */
    SNUG_VALUE_POOLABLE = 64, /* and every step can find them one by one */
    SNUG_VALUE_POOLED = 128   /* its ring's rows lie in its group's pool, so it has no offset */
};

/* An activation. Values that share memory have one root, which stands for their buffer. An empty value only orders the
 * steps that use it. */
typedef struct snug_value {
    uint32_t bytes;
    union {
        uint32_t view_offset;      /* unless it is a root: where it starts in its root */
        uint32_t least_ring_bytes; /* of a root that can be a ring, while groups are being chosen */
        uint32_t head_offset;      /* of a root that is placed, and not pooled */
        uint32_t place_at;         /* of a pooled root, once it is linked: where its snug_place is among all of them */
    };
    uint16_t root;
    uint16_t producer; /* the first step to write it */
    /* A root lives from `first` to `last`. Time 0 is before the first step, and step_count + 1 after the last. */
    uint16_t first;
    union {
        uint16_t last;
        uint16_t pending_reads; /* while steps are being ordered: its reads by those that have no time yet */
    };
    union {
        uint16_t first_use;   /* heads the list of all uses of a root's buffer */
        uint16_t place_index; /* of a ring that is not pooled, once it is linked */
    };
    uint16_t rows;      /* in which it is written; 0 if whole. A ring keeps the last `ring_rows` of them */
    uint16_t ring_rows; /* 0 when the buffer is whole */
    uint8_t flags;
    bool is_slice; /* it was declared with its `root` and `view_offset`, and no step writes it */
} snug_value;

/* A snug_reach, and the number of rows into which it divides a value: 0 if all of it is needed throughout. */
typedef struct snug_span {
    uint16_t rows;
    uint16_t stride, divisor, extent;
    int16_t start;
} snug_span;

/* Most uses are whole or row for row. Others are SNUG_FIRST_LISTED_SPAN + an index into the graph's spans. */
enum { SNUG_SPAN_WHOLE, SNUG_SPAN_ROW_FOR_ROW, SNUG_FIRST_LISTED_SPAN, SNUG_MAX_SPAN = 0x7fff };

/* A step's read or write of a value. */
typedef struct snug_use_record {
    uint16_t value, step;
    uint16_t next; /* use of the same buffer */
    uint16_t span : 15, writes : 1;
} snug_use_record;

/* builder/step.h explains those without a comment. */
enum {
    SNUG_STEP_IN_PLACE = 1,
    SNUG_STEP_JOINS = 2,
    SNUG_STEP_AT_START = 4,
    SNUG_STEP_AT_RESET = 8,
    SNUG_STEP_BARRIER = 16, /* no step moves past it, and it is never fused */
    SNUG_STEP_JUMPS = 32,   /* its first parameter is a step, which becomes that step's entry */
    SNUG_STEP_SLICES = 64,
    SNUG_STEP_ELIDED = 128, /* aliasing left it nothing to do */
    SNUG_STEP_FINDS_EACH_ROW = 256,
    SNUG_STEP_HAS_DEAR_CALLS = 512
};

typedef struct snug_graph_step {
    int32_t record_at; /* its snug_step in the tables; 0 for a mere jump target */
    uint32_t scratch_bytes;
    union {
        uint32_t carry_bytes;
        uint32_t slice_offset; /* with SNUG_STEP_SLICES */
    };
    uint16_t first_use, use_count;
    uint16_t rows;
    uint16_t time; /* its place in the order, from 1 */
    uint16_t flags;
    uint16_t record_bytes; /* known only on a host; 0 if it has no record, or a huge one */
} snug_graph_step;

/* The order is cut into groups twice: for the lowest peak, and for the fewest calls within it. */
typedef enum snug_aim { SNUG_FOR_PEAK, SNUG_FOR_CALLS, SNUG_AIM_COUNT } snug_aim;

/* What is planned for one slot in the order. Every step is in a group, if only of itself. */
typedef struct snug_schedule_slot {
    uint16_t step;
    uint16_t block_rows; /* the least that `batch_rows` may be */
    uint16_t batch_rows; /* the most rows in one row batch */
    union {
        uint8_t group_lengths[SNUG_AIM_COUNT]; /* of the group that ends with this step, in each cutting */
        uint16_t entry_index;                  /* in the schedule, of the group that starts here, once it is linked */
    };
    union {
        uint32_t demanded_rows; /* while a ring is being estimated: those that its last reader waits for */
        /* While groups are being chosen. */
        struct {
            uint32_t one_call_peak;     /* of this step on its own */
            uint32_t score;             /* of the best cutting up to and including it: its peak, or its cost */
            uint16_t first_measurement; /* heads the list of the measured groups that end with it */
        };
        uint16_t untried_rows; /* while batches are being widened: `batch_rows` before the latest trial */
        /* From then on, those of a group, at its first slot. */
        struct {
            uint16_t group_end; /* 0 inside a group */
            /* The group's output `overlap_out` overwrites its input `overlap_in`, which first moves to `gap` bytes
             * above the output's start. With no gap it is already there. Both are roots, or SNUG_NONE. */
            uint16_t overlap_in, overlap_out;
            uint16_t pool_units; /* the height of its pool, if it has one */
            uint32_t gap;
            uint32_t work_offset; /* of the group's progress, pool, its steps' carries, and their shared scratch */
        };
    };
} snug_schedule_slot;

typedef struct snug_graph {
    snug_value *values;
    snug_graph_step *steps;
    snug_use_record *uses;
    const snug_span *spans;
    snug_schedule_slot *slots; /* indexed by time, from 1 to step_count */
    uint32_t value_count, step_count, use_count, span_count;
    uint32_t guard_bytes; /* left unused on both sides of every buffer */
    bool without_pools;   /* each ring stays a buffer of its own */

    /* The plan's figures. */
    snug_effort effort;
    uint32_t head_bytes;
    uint32_t bound_bytes;   /* the most that is live at once, which no packing of these buffers can beat */
    uint32_t scratch_share; /* what work blocks, less their pools, add to that bound */
} snug_graph;

SNUG_SPECIALIZED snug_graph_step *snug_step_at(const snug_graph *graph, uint32_t time) {
    SNUG_ASSERT(time >= 1 && time <= graph->step_count);
    return &graph->steps[graph->slots[time].step];
}

SNUG_SPECIALIZED snug_value *snug_root_of(const snug_graph *graph, uint32_t value) {
    SNUG_ASSERT(value < graph->value_count);
    return &graph->values[graph->values[value].root];
}

SNUG_SPECIALIZED bool snug_is_root(const snug_graph *graph, uint32_t value) {
    return graph->values[value].root == value;
}

/* Where a value starts in its buffer. */
static inline uint32_t snug_view_offset(const snug_graph *graph, uint32_t value) {
    return snug_is_root(graph, value) ? 0 : graph->values[value].view_offset;
}

SNUG_SPECIALIZED uint32_t snug_head_offset(const snug_graph *graph, uint32_t root) {
    SNUG_ASSERT(snug_is_root(graph, root) && !(graph->values[root].flags & SNUG_VALUE_POOLED));
    return graph->values[root].head_offset;
}

SNUG_SPECIALIZED uint32_t snug_place_at(const snug_value *root) {
    SNUG_ASSERT(root->flags & SNUG_VALUE_POOLABLE);
    return root->place_at;
}

SNUG_SPECIALIZED uint32_t snug_work_offset(const snug_graph *graph, uint32_t group) {
    SNUG_ASSERT(graph->slots[group].group_end > group);
    return graph->slots[group].work_offset;
}

SNUG_SPECIALIZED bool snug_is_row_for_row(const snug_use_record *use) { return use->span == SNUG_SPAN_ROW_FOR_ROW; }

static inline snug_span snug_span_of(const snug_graph *graph, const snug_use_record *use) {
    if (use->span >= SNUG_FIRST_LISTED_SPAN) return graph->spans[use->span - SNUG_FIRST_LISTED_SPAN];
    if (use->span == SNUG_SPAN_WHOLE) return (snug_span){.divisor = 1};
    return (snug_span){.rows = graph->steps[use->step].rows, .stride = 1, .divisor = 1, .extent = 1};
}

/* Loop over a step's uses, and over a buffer's. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `use` is a name to declare */
#define SNUG_EACH_USE(use, graph, step)                            \
    for (snug_use_record *use = (graph)->uses + (step)->first_use; \
         use < (graph)->uses + (step)->first_use + (step)->use_count; use++)
#define SNUG_EACH_BUFFER_USE(use, graph, root) \
    for (snug_use_record *use = snug_use_at(graph, (root)->first_use); use; use = snug_use_at(graph, use->next))

/* NOLINTEND(bugprone-macro-parentheses) */

SNUG_SPECIALIZED snug_use_record *snug_use_at(const snug_graph *graph, uint32_t index) {
    return index == SNUG_NONE ? NULL : &graph->uses[index];
}

#endif
