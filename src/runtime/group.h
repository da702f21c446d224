/* A run: steps that advance together, a few rows at a time. The planner rehearses a run with the same scheduler that
 * later executes it, so the rings and overlaps that it measures are exactly the ones needed. */
#ifndef SNUG_RUNTIME_GROUP_H
#define SNUG_RUNTIME_GROUP_H

#include "runtime/program.h"

enum { SNUG_MAX_MEMBERS = 128, SNUG_NO_MEMBER = 0xff };

/* To make its row r, a member needs (r * stride + start) / divisor rows of an earlier member, or all that it has. */
typedef struct snug_link {
    int32_t start;
    uint16_t stride;
    uint8_t divisor;
    uint8_t producer;
} snug_link;

typedef struct snug_member {
    int32_t step_at; /* 0 for a step with nothing left to do */
    uint16_t rows;
    uint16_t chunk; /* rows to a turn */
    uint16_t first_link;
    uint8_t link_count;
    uint8_t is_sink : 1;   /* it must finish; other members run only when their rows are needed */
    uint8_t is_atomic : 1; /* it accumulates in one turn and so has no carry: that turn cannot be cut */
} snug_member;

/* Followed by its members, then their links. */
typedef struct snug_run {
    snug_ref progress; /* in the head: a snug_progress for each member, and one more */
    /* Before anything else an input moves to where the run's output will overwrite it from below. */
    snug_ref slide_from, slide_to;
    uint32_t slide_bytes;
    uint32_t member_count;
} snug_run;

/* The last one's `resume` is the member to look at next, and its `done` the member whose turn is paused. */
typedef struct snug_progress {
    uint16_t done;
    uint16_t resume; /* the member that is waiting for this one */
} snug_progress;

typedef struct snug_turn {
    uint32_t member, first_row, end_row;
} snug_turn;

static inline const snug_member *snug_run_members(const snug_run *run) { return (const void *)(run + 1); }

static inline uint32_t snug_run_bytes(uint32_t members, uint32_t links) {
    return (uint32_t)(sizeof(snug_run) + members * sizeof(snug_member) + links * sizeof(snug_link));
}

static inline uint32_t snug_progress_bytes(uint32_t members) { return (members + 1) * (uint32_t)sizeof(snug_progress); }

void snug_run_rewind(const snug_run *run, snug_progress *progress);

/* Chooses the next turn and counts it as done; false when every sink has finished. Sinks advance in proportion, and
 * each pulls from the members before it only the rows that it needs. */
bool snug_run_next(const snug_run *run, snug_progress *progress, snug_turn *turn);

#endif
