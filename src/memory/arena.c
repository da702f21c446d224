#include "memory/arena.h"

#include <string.h>

static size_t saturating_add(size_t a, size_t b) { return a > SIZE_MAX - b ? SIZE_MAX : a + b; }

static size_t round_up(size_t bytes, size_t alignment) {
    return saturating_add(bytes, alignment - 1) & ~(alignment - 1);
}

/* The whole 16-byte units inside a region. */
static size_t trim(void *memory, size_t bytes, uint8_t **start) {
    size_t skipped = snug_misalignment(memory);
    *start = memory;
    if (!memory || bytes < skipped) return 0;
    *start += skipped;
    return (bytes - skipped) / SNUG_ALIGNMENT * SNUG_ALIGNMENT;
}

void snug_arena_init(snug_arena *arena, void *memory, size_t bytes, snug_usage *usage) {
    *arena = (snug_arena){.usage = usage};
    arena->head_capacity = arena->tail_capacity = trim(memory, bytes, &arena->head);
    arena->tail_end = memory ? arena->head + arena->tail_capacity : NULL;
    if (usage) memset(usage, 0, sizeof *usage);
}

static snug_status move_into_own_tail(snug_arena *draft, snug_arena **arena) {
    *arena = snug_arena_persistent(draft, sizeof *draft, SNUG_ALIGNMENT, SNUG_CATEGORY_RUNTIME);
    if (!*arena) return SNUG_ERROR_ARENA;
    **arena = *draft;
    return SNUG_OK;
}

snug_status snug_arena_create(void *memory, size_t bytes, snug_usage *usage, snug_arena **arena) {
    if (arena) *arena = NULL;
    if (!memory || !arena) return SNUG_ERROR_ARGUMENT;
    snug_arena draft;
    snug_arena_init(&draft, memory, bytes, usage);
    return move_into_own_tail(&draft, arena);
}

snug_status snug_arena_create_split(void *persistent, size_t persistent_bytes, void *working, size_t working_bytes,
                                    snug_usage *usage, snug_arena **arena) {
    if (arena) *arena = NULL;
    if (!persistent || !working || !arena) return SNUG_ERROR_ARGUMENT;
    snug_arena draft;
    snug_arena_init(&draft, persistent, persistent_bytes, usage);
    draft.split = true;
    draft.head_capacity = trim(working, working_bytes, &draft.head);
    return move_into_own_tail(&draft, arena);
}

size_t snug_arena_used_bytes(const snug_arena *arena) {
    return arena->head_bytes + arena->temporary_bytes + arena->tail_bytes;
}

static size_t free_above_head(const snug_arena *arena) {
    size_t taken = arena->head_bytes + arena->temporary_bytes + (arena->split ? 0 : arena->tail_bytes);
    SNUG_ASSERT(taken <= arena->head_capacity);
    return arena->head_capacity - taken;
}

static size_t free_below_tail(const snug_arena *arena) {
    return arena->split ? arena->tail_capacity - arena->tail_bytes : free_above_head(arena);
}

static bool fits(snug_arena *arena, size_t requested, size_t padded, size_t available) {
    if (padded <= available) return true;
    arena->shortfall = (snug_shortfall){requested, available, padded - available};
    return false;
}

static void record_totals(snug_arena *arena) {
    SNUG_ASSERT(arena->head_bytes % SNUG_ALIGNMENT == 0 && arena->temporary_bytes % SNUG_ALIGNMENT == 0);
    SNUG_ASSERT(arena->tail_bytes <= arena->tail_capacity);
    size_t used = round_up(snug_arena_used_bytes(arena), SNUG_ALIGNMENT);
    if (used > arena->peak_bytes) arena->peak_bytes = used;
    size_t working = arena->head_bytes + arena->temporary_bytes;
    if (working > arena->working_peak_bytes) arena->working_peak_bytes = working;
    if (!arena->usage) return;
    arena->usage->head_bytes = arena->head_bytes;
    arena->usage->tail_bytes = arena->tail_bytes;
    arena->usage->peak_bytes = arena->peak_bytes;
}

void *snug_arena_head(const snug_arena *arena) { return arena->head; }

snug_status snug_arena_resize_head(snug_arena *arena, size_t bytes) {
    if (arena->temporary_bytes) return SNUG_ERROR_PHASE;
    size_t padded = round_up(bytes, SNUG_ALIGNMENT);
    if (!fits(arena, bytes, padded, arena->head_bytes + free_above_head(arena))) return SNUG_ERROR_ARENA;
    arena->head_bytes = padded;
    if (arena->usage) {
        arena->usage->categories[SNUG_CATEGORY_ACTIVATIONS].requested_bytes = bytes;
        arena->usage->categories[SNUG_CATEGORY_ACTIVATIONS].used_bytes = padded;
    }
    record_totals(arena);
    return SNUG_OK;
}

void *snug_arena_push(snug_arena *arena, size_t bytes) {
    /* An empty block still takes room, so that every block has an address of its own. */
    size_t padded = round_up(bytes ? bytes : 1, SNUG_ALIGNMENT);
    if (!fits(arena, bytes, padded, free_above_head(arena))) return NULL;
    uint8_t *block = arena->head + arena->head_bytes + arena->temporary_bytes;
    arena->temporary_bytes += padded;
    record_totals(arena);
    return block;
}

void *snug_arena_temporary(snug_arena *arena, size_t bytes) {
    void *block = snug_arena_push(arena, bytes);
    if (block) {
        arena->unreleased_count++;
        arena->unreleased_checksum ^= (uintptr_t)block;
    }
    return block;
}

snug_status snug_arena_release(snug_arena *arena, void *temporary) {
    uintptr_t offset = (uintptr_t)temporary - (uintptr_t)arena->head - arena->head_bytes;
    if (!arena->unreleased_count || offset >= arena->temporary_bytes || offset % SNUG_ALIGNMENT)
        return SNUG_ERROR_ARGUMENT;
    arena->unreleased_count--;
    arena->unreleased_checksum ^= (uintptr_t)temporary;
    return SNUG_OK;
}

snug_status snug_arena_reset_temporaries(snug_arena *arena) {
    if (arena->unreleased_count || arena->unreleased_checksum) return SNUG_ERROR_LEAK;
    arena->temporary_bytes = 0;
    return SNUG_OK;
}

void *snug_arena_persistent(snug_arena *arena, size_t bytes, size_t alignment, snug_category category) {
    if (!alignment || alignment > SNUG_ALIGNMENT || (alignment & (alignment - 1))) return NULL;
    if (category < SNUG_CATEGORY_RUNTIME || category >= SNUG_CATEGORY_COUNT) return NULL;
    size_t padded = round_up(saturating_add(arena->tail_bytes, bytes), alignment) - arena->tail_bytes;
    if (!fits(arena, bytes, padded, free_below_tail(arena)) || !arena->tail_end) return NULL;
    arena->tail_bytes += padded;
    if (arena->usage) {
        snug_tally *tally = &arena->usage->categories[category];
        tally->requested_bytes += bytes;
        tally->used_bytes += padded;
        tally->count++;
    }
    record_totals(arena);
    return arena->tail_end - arena->tail_bytes;
}

snug_shortfall snug_arena_shortfall(const snug_arena *arena) { return arena->shortfall; }

const char *snug_category_name(snug_category category) {
    static const char *const names[SNUG_CATEGORY_COUNT] = {"activations", "scratch", "runtime",   "steps",
                                                           "tensors",     "tables",  "variables", "persistent"};
    return (unsigned)category < SNUG_CATEGORY_COUNT ? names[category] : "unknown";
}
