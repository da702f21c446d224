/* Places buffers with known lifetimes so that no two that are live together share a byte. */
#ifndef SNUG_PLAN_PACK_H
#define SNUG_PLAN_PACK_H

#include "plan/effort.h"
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A buffer is one piece, or several when its size changes over time: each further piece follows in the array, is
 * `joined`, starts when the one before it ends, and gets the same offset. Offsets are sums of sizes, so sizes that are
 * multiples of 16 give offsets that are too. Sizes are at most 2^28, and there are fewer than 65,535 pieces.
 * Every piece has first < end. */
typedef struct snug_piece {
    uint32_t bytes;
    union {
        uint32_t offset;   /* the result */
        uint32_t sort_key; /* the packer's, until it places the piece */
    };
    uint16_t first, end; /* live over [first, end) */
    uint16_t joined;
    uint16_t owner; /* the caller's */
} snug_piece;

/* Heights saturate at UINT32_MAX, which leaves the offsets meaningless.
 * Every function is deterministic, and works alike on every target. Each takes `work`,
 * 16-aligned memory of the size that its companion gives. */

/* The most bytes live at once: no packing is lower. It needs no working memory. */
uint32_t snug_live_bound(const snug_piece *pieces, uint32_t count);

/* Tries a few first-fit orders, stopping at the bound, and returns the height. Cheap enough for a device. */
size_t snug_pack_work_bytes(uint32_t count);

/* With `effort`, it counts its work, tries further orders only while some is left, and gives up sooner on crowds. */
uint32_t snug_pack_within(snug_piece *pieces, uint32_t count, void *work, snug_effort *effort);

static inline uint32_t snug_pack(snug_piece *pieces, uint32_t count, void *work) {
    return snug_pack_within(pieces, count, work, NULL);
}

typedef struct snug_search_limits {
    uint64_t effort; /* in units of work that do not depend on the machine; about 10^8 to a second */
    void (*progress)(void *user, uint64_t spent, uint64_t effort); /* may be NULL */
    void *user;
} snug_search_limits;

typedef enum snug_search_result { SNUG_PACKED, SNUG_CANNOT_PACK, SNUG_SEARCH_EXHAUSTED } snug_search_result;

/* Searches exactly for a packing within `capacity`. Offsets change only when it finds one. */
size_t snug_search_work_bytes(uint32_t count);
snug_search_result snug_pack_search(snug_piece *pieces, uint32_t count, uint32_t capacity,
                                    const snug_search_limits *limits, void *work);

/* Lowers a valid packing as far as the effort allows, and returns its height. */
uint32_t snug_pack_improve(snug_piece *pieces, uint32_t count, const snug_search_limits *limits, void *work);

#endif
