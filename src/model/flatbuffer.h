/* A FlatBuffers reader that checks every access. Damage never faults: it is noted in the file, and the access gives an
 * absent table, an empty vector or the field's default. Callers check `damaged` once, after a group of reads. */
#ifndef SNUG_MODEL_FLATBUFFER_H
#define SNUG_MODEL_FLATBUFFER_H

#include "base/compiler.h"
#include <stdbool.h>
#include <stdint.h>

typedef struct snug_file {
    const uint8_t *bytes; /* 4-aligned */
    uint32_t size;
    bool damaged;
    uint32_t damage_at; /* the position of the first bad offset or length */
} snug_file;

/* All zero is the absent table, whose fields all have their defaults. */
typedef struct snug_table {
    snug_file *file;
    uint32_t at;
    uint32_t vtable_at;
} snug_table;

/* Elements lie inside the file and are 4-aligned. */
typedef struct snug_vector {
    const void *data;
    uint32_t count;
} snug_vector;

snug_table snug_root_table(snug_file *file);

/* `slot` is the field's position in its table's declaration; a union takes two, its type and then its value. */
uint8_t snug_field_u8(const snug_table *table, uint32_t slot, uint8_t fallback);
int32_t snug_field_i32(const snug_table *table, uint32_t slot, int32_t fallback);
uint64_t snug_field_u64(const snug_table *table, uint32_t slot, uint64_t fallback);
float snug_field_f32(const snug_table *table, uint32_t slot, float fallback);
snug_table snug_field_table(const snug_table *table, uint32_t slot);
snug_vector snug_field_vector(const snug_table *table, uint32_t slot, uint32_t element_bytes);
const char *snug_field_string(const snug_table *table, uint32_t slot); /* terminated; "" when absent */

/* The first slot from `slot` on that holds a field, or -1. */
int32_t snug_next_field(const snug_table *table, uint32_t slot);

/* An element of a vector of tables, which is read with an `element_bytes` of 4. Out of range is damage. */
snug_table snug_table_at(snug_file *file, snug_vector tables, uint32_t index);

/* Bytes that a table locates by their position in the file, as large models do. Converters align them, and
 * readers rely on it, so an unaligned position is damage. */
snug_vector snug_file_span(snug_file *file, uint64_t at, uint64_t bytes);

static inline int32_t snug_int_at(snug_vector ints, uint32_t index) { return ((const int32_t *)ints.data)[index]; }

#endif
