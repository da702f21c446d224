/* Tokens. The low half of one is 1 + the index of its slot, and the high half the slot's generation. */
#include "sharing/tracker.h"

#include "memory/arena.h"

typedef struct token_slot {
    snug_managed *buffer; /* NULL when free */
    uint32_t generation;
    uint32_t next_free;
} token_slot;

/* Slots are numbered from 1, so that 0 ends the list of free ones. */
struct snug_tracker {
    snug_tracker_hooks hooks;
    uint32_t capacity, used; /* slots past `used` have never been touched */
    uint32_t last_freed;
    token_slot slots[];
};

_Static_assert(sizeof(snug_tracker) <= SNUG_TRACKER_BYTES(0), "the public size must hold a tracker");
_Static_assert(sizeof(token_slot) <= SNUG_TRACKER_BYTES(1) - SNUG_TRACKER_BYTES(0), "the public size must hold a slot");

snug_status snug_tracker_create(void *memory, size_t bytes, const snug_tracker_hooks *hooks, snug_tracker **tracker) {
    if (tracker) *tracker = NULL;
    if (!memory || !tracker || (hooks && !hooks->lock != !hooks->unlock)) return SNUG_ERROR_ARGUMENT;
    size_t skipped = snug_misalignment(memory);
    if (bytes < skipped + SNUG_TRACKER_BYTES(1)) return SNUG_ERROR_ARENA;
    size_t capacity = (bytes - skipped - SNUG_TRACKER_BYTES(0)) / (SNUG_TRACKER_BYTES(1) - SNUG_TRACKER_BYTES(0));
    *tracker = (void *)((uint8_t *)memory + skipped);
    **tracker = (snug_tracker){.capacity = capacity < INT32_MAX ? (uint32_t)capacity : INT32_MAX};
    if (hooks) (*tracker)->hooks = *hooks;
    return SNUG_OK;
}

void snug_lock_tracker(const snug_tracker *tracker) {
    if (tracker && tracker->hooks.lock) tracker->hooks.lock(tracker->hooks.user);
}

void snug_unlock_tracker(const snug_tracker *tracker) {
    if (tracker && tracker->hooks.unlock) tracker->hooks.unlock(tracker->hooks.user);
}

snug_token snug_track(snug_tracker *tracker, snug_managed *buffer) {
    snug_token token = 0;
    snug_lock_tracker(tracker);
    uint32_t number = tracker->last_freed;
    if (!number && tracker->used < tracker->capacity) {
        number = ++tracker->used;
        tracker->slots[number - 1] = (token_slot){0};
    }
    if (number) {
        token_slot *slot = &tracker->slots[number - 1];
        tracker->last_freed = slot->next_free;
        slot->buffer = buffer;
        token = (snug_token)slot->generation << 32 | number;
    }
    snug_unlock_tracker(tracker);
    return token;
}

snug_managed *snug_find_managed(const snug_tracker *tracker, snug_token token) {
    uint32_t index = (uint32_t)token - 1;
    if (!tracker || index >= tracker->used || tracker->slots[index].generation != token >> 32) return NULL;
    return tracker->slots[index].buffer;
}

void snug_unlock_and_collect(const snug_tracker *tracker, const snug_managed *buffer) {
    void *memory = buffer && buffer->freed && !buffer->users ? buffer->memory : NULL;
    snug_unlock_tracker(tracker);
    if (memory && tracker->hooks.release) tracker->hooks.release(tracker->hooks.user, memory);
}

snug_status snug_buffer_free(snug_tracker *tracker, snug_token token) {
    snug_lock_tracker(tracker);
    snug_managed *buffer = snug_find_managed(tracker, token);
    if (buffer) {
        token_slot *slot = &tracker->slots[(uint32_t)token - 1];
        buffer->freed = true;
        *slot = (token_slot){NULL, slot->generation + 1, tracker->last_freed};
        /* A slot whose generations have run out is retired. */
        if (slot->generation) tracker->last_freed = (uint32_t)token;
    }
    snug_unlock_and_collect(tracker, buffer);
    return buffer ? SNUG_OK : SNUG_ERROR_ARGUMENT;
}
