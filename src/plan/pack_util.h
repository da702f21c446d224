/* What the first-fit packer and the exact search share. */
#ifndef SNUG_PLAN_PACK_UTIL_H
#define SNUG_PLAN_PACK_UTIL_H

#include "plan/pack.h"

static inline uint32_t snug_add_heights(uint32_t a, uint32_t b) { return a > UINT32_MAX - b ? UINT32_MAX : a + b; }

/* One past the last piece of the buffer that starts with piece `head`. */
static inline uint32_t snug_buffer_end(const snug_piece *pieces, uint32_t count, uint32_t head) {
    do head++;
    while (head < count && pieces[head].joined);
    return head;
}

/* Sorts indices by rising key, then by index. The key of index i lies `i * stride` bytes after `keys`. */
void snug_sort_indices(uint16_t *indices, uint32_t count, const void *keys, size_t stride);

#endif
