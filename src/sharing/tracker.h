/* A tracker and its buffers. A buffer's memory holds its record, its data, then its roles. */
#ifndef SNUG_SHARING_TRACKER_H
#define SNUG_SHARING_TRACKER_H

#include "base/types.h"
#include <snug/buffers.h>

typedef struct snug_held_role {
    const snug_net *net;
    uint32_t position;
    uint32_t direction;
} snug_held_role;

typedef struct snug_managed {
    void *memory; /* as the caller gave it */
    /* These never change. */
    snug_shape shape;
    uint32_t bytes, role_count;
    snug_type type;
    float scale;
    int32_t zero_point;
    /* The lock guards these. */
    uint32_t users; /* bound arguments */
    bool initialized;
    bool freed;
} snug_managed;

enum { SNUG_MANAGED_BYTES = SNUG_BUFFER_BYTES(0, 0) };

static inline uint8_t *snug_managed_data(const snug_managed *buffer) { return (uint8_t *)buffer + SNUG_MANAGED_BYTES; }
static inline snug_managed *snug_managed_with(uint8_t *data) { return (void *)(data - SNUG_MANAGED_BYTES); }

static inline snug_held_role *snug_managed_roles(const snug_managed *buffer) {
    return (void *)((uint8_t *)buffer + SNUG_BUFFER_BYTES(buffer->bytes, 0));
}

/* tracker.c. The first two take NULL for a tracker too. */
void snug_lock_tracker(const snug_tracker *tracker);
void snug_unlock_tracker(const snug_tracker *tracker);
snug_token snug_track(snug_tracker *tracker, snug_managed *buffer); /* 0 if it is full */

/* With the lock held; NULL unless the token names a buffer. */
snug_managed *snug_find_managed(const snug_tracker *tracker, snug_token token);

/* Unlocks, then releases the buffer if it is freed and unused. */
void snug_unlock_and_collect(const snug_tracker *tracker, const snug_managed *buffer);

/* managed.c */

/* Whether a shape merges with a complete one. */
bool snug_extents_merge(snug_extents shape, int32_t rank, const int32_t *dims);

/* A net's input or output without its data, which another thread's invoke may be changing. All zero if it has none. */
snug_tensor snug_role_tensor(const snug_net *net, snug_direction direction, size_t position);

static inline const char *snug_direction_name(snug_direction direction) {
    return direction == SNUG_INPUT ? "input" : "output";
}

#endif
