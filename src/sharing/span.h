/* Compares stretches of the caller's memory. */
#ifndef SNUG_SHARING_SPAN_H
#define SNUG_SHARING_SPAN_H

#include <snug/sharing.h>

static inline bool snug_regions_overlap(snug_region a, snug_region b) {
    uintptr_t a_start = (uintptr_t)a.memory, b_start = (uintptr_t)b.memory;
    return a.bytes && b.bytes && (a_start - b_start < b.bytes || b_start - a_start < a.bytes);
}

#endif
