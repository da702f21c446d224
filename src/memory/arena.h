/* The arena's insides, for the loader, which keeps its allocator on the stack and out of the user's memory. */
#ifndef SNUG_MEMORY_ARENA_H
#define SNUG_MEMORY_ARENA_H

#include "base/assertion.h"
#include "base/compiler.h"
#include <snug/arena.h>

struct snug_arena {
    uint8_t *head;                       /* 16-aligned */
    uint8_t *tail_end;                   /* 16-aligned; the tail grows down from it */
    size_t head_capacity, tail_capacity; /* the same bytes unless the arena is split */
    bool split;
    size_t head_bytes, temporary_bytes, tail_bytes, peak_bytes;
    size_t working_peak_bytes; /* of the head and temporaries alone */
    size_t unreleased_count;
    uintptr_t unreleased_checksum; /* XOR of the addresses, which tells a double release from two honest ones */
    snug_shortfall shortfall;
    snug_usage *usage;
};

SNUG_SPECIALIZED uint32_t snug_align(uint32_t bytes) { return (bytes + SNUG_ALIGNMENT - 1) & ~(SNUG_ALIGNMENT - 1u); }

/* Bytes from `memory` to its first 16-byte boundary. */
SNUG_SPECIALIZED size_t snug_misalignment(const void *memory) { return (0 - (uintptr_t)memory) % SNUG_ALIGNMENT; }

void snug_arena_init(snug_arena *arena, void *memory, size_t bytes, snug_usage *usage);

/* Working memory in stack order, for code that is trusted not to leak. Popping to a mark frees all later pushes. */
SNUG_SPECIALIZED size_t snug_arena_mark(const snug_arena *arena) { return arena->temporary_bytes; }
void *snug_arena_push(snug_arena *arena, size_t bytes);
SNUG_SPECIALIZED void snug_arena_pop(snug_arena *arena, size_t mark) {
    SNUG_ASSERT(mark <= arena->temporary_bytes && mark % SNUG_ALIGNMENT == 0);
    arena->temporary_bytes = mark;
}

#endif
