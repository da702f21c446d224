/* Facts about element types and shapes. */
#ifndef SNUG_BASE_TYPES_H
#define SNUG_BASE_TYPES_H

#include "base/compiler.h"
#include <snug/snug.h>

/* The most bytes in a model, a tensor or an arena. It leaves offsets room for a sign and a region in 32 bits. */
#define SNUG_MAX_BYTES 0x0ffffff0u

typedef struct snug_shape {
    int32_t rank;
    int32_t dims[SNUG_MAX_RANK];
} snug_shape;

/* Bytes in one element: 0 for a packed type and for types that Snug does not know. */
uint32_t snug_type_bytes(snug_type type);

/* True if several elements share a byte. Only constants can be of such a type. */
static inline bool snug_is_packed_type(snug_type type) { return type == SNUG_INT4 || type == SNUG_INT2; }
static inline uint32_t snug_packed_bits(snug_type type) { return type == SNUG_INT4 ? 4 : 2; }
static inline uint32_t snug_packed_bytes(snug_type type, uint32_t count) {
    return (count * snug_packed_bits(type) + 7) / 8;
}

/* The product of dims [first, end), saturating at UINT32_MAX. Negative dims count as huge. */
uint32_t snug_shape_span(const snug_shape *shape, int32_t first, int32_t end);
static inline uint32_t snug_shape_count(const snug_shape *shape) { return snug_shape_span(shape, 0, shape->rank); }
bool snug_same_shape(const snug_shape *a, const snug_shape *b);

/* Stores the size of a dense tensor. False past SNUG_MAX_BYTES, counting an empty dimension as 1, so that every
 * partial product of an accepted shape is small too. */
bool snug_measure(snug_type type, const snug_shape *shape, uint32_t *count, uint32_t *bytes);

#endif
