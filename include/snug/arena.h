/* A two-ended allocator over the caller's memory, and the record of what it holds.
 *
 *     | head: one resizable block | temporaries -> ...free... <- tail: persistent |
 *
 * A request that does not fit changes nothing, and leaves a snug_shortfall. */
#ifndef SNUG_ARENA_H
#define SNUG_ARENA_H

#include <snug/snug.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SNUG_ALIGNMENT 16

typedef struct snug_arena snug_arena;

typedef enum snug_category {
    SNUG_CATEGORY_ACTIVATIONS, /* head: tensors, as planned */
    SNUG_CATEGORY_SCRATCH,     /* head: what kernels' scratch adds to the tensors' peak */
    SNUG_CATEGORY_RUNTIME,     /* tail, as are all below: the net or the allocator itself */
    SNUG_CATEGORY_STEPS,       /* steps with their parameters, and their schedule */
    SNUG_CATEGORY_TENSORS,     /* descriptions of the tensors that the caller can see */
    SNUG_CATEGORY_TABLES,      /* operators' derived data: multipliers, look-up tables, folded constants */
    SNUG_CATEGORY_VARIABLES,   /* state that survives an invoke */
    SNUG_CATEGORY_PERSISTENT,  /* custom operators' and callers' own buffers */
    SNUG_CATEGORY_COUNT
} snug_category;

/* In the head, buffers share memory, so `requested_bytes` (their sum) can exceed `used_bytes`. */
typedef struct snug_tally {
    size_t requested_bytes;
    size_t used_bytes; /* with padding */
    size_t count;
} snug_tally;

struct snug_usage {
    size_t head_bytes, tail_bytes; /* each is the sum of its categories' used bytes */
    size_t peak_bytes;             /* the most ever in use, temporaries included: the arena that is needed */
    snug_tally categories[16];     /* indexed by snug_category; the rest is room to grow */
};

typedef struct snug_shortfall {
    size_t requested_bytes, available_bytes, missing_bytes;
} snug_shortfall;

const char *snug_category_name(snug_category category);

/* Makes an arena, which lives in its own tail. `usage` may be NULL; otherwise it is cleared and then kept current. */
snug_status snug_arena_create(void *memory, size_t bytes, snug_usage *usage, snug_arena **arena);

/* As snug_arena_create, with the tail in one region and the head and temporaries in another. */
snug_status snug_arena_create_split(void *persistent, size_t persistent_bytes, void *working, size_t working_bytes,
                                    snug_usage *usage, snug_arena **arena);

/* The head starts at a fixed, 16-aligned address. Resizing keeps its contents, and is SNUG_ERROR_PHASE until
 * temporaries have been reset. */
void *snug_arena_head(const snug_arena *arena);
snug_status snug_arena_resize_head(snug_arena *arena, size_t bytes);

/* A 16-aligned temporary, or NULL. Its memory comes back at the next reset. */
void *snug_arena_temporary(snug_arena *arena, size_t bytes);
snug_status snug_arena_release(snug_arena *arena, void *temporary);
snug_status snug_arena_reset_temporaries(snug_arena *arena); /* SNUG_ERROR_LEAK unless each was released once */

/* A block that is never freed, or NULL. `alignment` is a power of two up to 16, and `category` one of the tail's. */
void *snug_arena_persistent(snug_arena *arena, size_t bytes, size_t alignment, snug_category category);

size_t snug_arena_used_bytes(const snug_arena *arena);        /* head, temporaries and tail */
snug_shortfall snug_arena_shortfall(const snug_arena *arena); /* of the latest request that did not fit */

#ifdef __cplusplus
}
#endif
#endif
