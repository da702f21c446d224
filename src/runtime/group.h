/* A fused group: steps that advance together, a few rows at a time. The planner simulates a group with the same
 * scheduler that later executes it, so the rings and overlaps that it measures are exactly the ones needed. */
#ifndef SNUG_RUNTIME_GROUP_H
#define SNUG_RUNTIME_GROUP_H

#include "runtime/program.h"

enum { SNUG_MAX_GROUP_STEPS = 128, SNUG_NO_GROUP_STEP = 0xff };

/* To make its row r, a step needs (r * stride + start) / divisor rows of an earlier step, or all that it has. */
typedef struct snug_link {
    int32_t start;
    uint16_t stride;
    uint8_t divisor;
    uint8_t producer;
} snug_link;

typedef struct snug_group_step {
    int32_t step_at; /* 0 for a step with nothing left to do */
    uint16_t rows;
    uint16_t batch_rows; /* the most rows in one row batch */
    uint16_t first_link;
    uint8_t link_count;
    uint8_t is_sink : 1;   /* it must finish; other steps run only when their rows are needed */
    uint8_t is_atomic : 1; /* it accumulates in one row batch and so has no carry: that batch cannot be cut */
    uint8_t can_wrap : 1;  /* a batch may have to be split into several calls at the end of a ring */
} snug_group_step;

/* Followed by its steps, then their links. */
typedef struct snug_fused_group {
    snug_ref progress; /* in the head: a snug_progress for each step, and one more */
    /* Before anything else an input moves to where the group's output will overwrite it from below. */
    snug_ref slide_from, slide_to;
    uint32_t slide_bytes;
    uint32_t step_count;
} snug_fused_group;

/* The last one's `resume` is the step to look at next, and its `done` the step whose batch is paused. */
typedef struct snug_progress {
    uint16_t done;
    uint16_t resume; /* the step that is waiting for this one */
} snug_progress;

typedef struct snug_row_batch {
    uint32_t group_step, first_row, end_row;
} snug_row_batch;

static inline const snug_group_step *snug_group_steps(const snug_fused_group *group) {
    return (const void *)(group + 1);
}

static inline uint32_t snug_group_bytes(uint32_t group_steps, uint32_t links) {
    return (uint32_t)(sizeof(snug_fused_group) + group_steps * sizeof(snug_group_step) + links * sizeof(snug_link));
}

static inline uint32_t snug_progress_bytes(uint32_t group_steps) {
    return (group_steps + 1) * (uint32_t)sizeof(snug_progress);
}

void snug_rewind_group(const snug_fused_group *group, snug_progress *progress);

/* Chooses the next row batch and counts it as done; false when every sink has finished. Sinks advance in proportion,
 * and each pulls from the steps before it only the rows that it needs. */
bool snug_next_row_batch(const snug_fused_group *group, snug_progress *progress, snug_row_batch *batch);

#endif
