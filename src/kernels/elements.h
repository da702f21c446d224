/* Reads and writes single elements. `type` is meant to be a constant, so that each use folds to one access. */
#ifndef SNUG_KERNELS_ELEMENTS_H
#define SNUG_KERNELS_ELEMENTS_H

#include "base/types.h"
#include "kernels/fixed.h"

/* An int64 element, which a model aligns to 4 bytes only. */
typedef struct snug_words {
    uint32_t low, high;
} snug_words;

static inline int64_t snug_join_words(snug_words words) { return (int64_t)((uint64_t)words.high << 32 | words.low); }
static inline snug_words snug_split_words(uint64_t x) { return (snug_words){(uint32_t)x, (uint32_t)(x >> 32)}; }

/* These take int8, uint8, int16 and int32. */

SNUG_SPECIALIZED uint32_t snug_stored_bytes(snug_type type) {
    return type == SNUG_INT32 ? 4 : type == SNUG_INT16 ? 2 : 1;
}

SNUG_SPECIALIZED int32_t snug_stored_max(snug_type type) {
    return type == SNUG_INT8 ? INT8_MAX : type == SNUG_UINT8 ? UINT8_MAX : type == SNUG_INT16 ? INT16_MAX : INT32_MAX;
}

SNUG_SPECIALIZED int32_t snug_stored_min(snug_type type) { return type == SNUG_UINT8 ? 0 : -snug_stored_max(type) - 1; }

SNUG_SPECIALIZED int32_t snug_get_stored(snug_type type, const void *data, uint32_t index) {
    if (type == SNUG_INT8) return ((const int8_t *)data)[index];
    if (type == SNUG_UINT8) return ((const uint8_t *)data)[index];
    return type == SNUG_INT16 ? ((const int16_t *)data)[index] : ((const int32_t *)data)[index];
}

SNUG_SPECIALIZED void snug_put_stored(snug_type type, void *data, uint32_t index, int32_t value) {
    if (type == SNUG_INT32) {
        ((int32_t *)data)[index] = value;
    } else if (type == SNUG_INT16) {
        ((int16_t *)data)[index] = (int16_t)value;
    } else {
        ((uint8_t *)data)[index] = (uint8_t)value;
    }
}

SNUG_SPECIALIZED int32_t snug_saturate(snug_type type, int32_t value) {
    return snug_clamp(value, snug_stored_min(type), snug_stored_max(type));
}

/* The nearest integer within limits of at most 2^24, with halves rounded away from zero. NaN gives `min`. */
static inline int32_t snug_round_within(float x, int32_t min, int32_t max) {
    if (!(x > (float)min)) return min;
    if (x >= (float)max) return max;
    int32_t whole = (int32_t)x;
    return whole + (int32_t)(2 * (x - (float)whole));
}

#endif
