/* A FlatBuffers writer that works from the front: a parent comes first, with links that its children fill in.
 * Running out of room never faults: it is noted, and later calls do nothing. Positions are offsets into the file. */
#ifndef SNUG_TESTING_FLAT_WRITER_H
#define SNUG_TESTING_FLAT_WRITER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct snug_flat_writer {
    uint8_t *bytes;
    uint32_t size, capacity;
    bool full;
} snug_flat_writer;

enum { SNUG_FLAT_ROOT = 0 }; /* the link to the root table */

/* `memory` is 4-aligned, and `identifier` has four characters. */
snug_flat_writer snug_flat_begin(void *memory, size_t bytes, const char *identifier);

/* Returns a table whose fields, of up to 32 bits each, are all absent. */
uint32_t snug_flat_table(snug_flat_writer *writer, uint32_t link, uint32_t slot_count);
void snug_flat_set(snug_flat_writer *writer, uint32_t table, uint32_t slot, uint32_t bits);
uint32_t snug_flat_link(snug_flat_writer *writer, uint32_t table, uint32_t slot); /* for a table, vector or string */

/* Returns the first element, which is 16-aligned in the file. Without `elements` they are zero. */
uint32_t snug_flat_vector(snug_flat_writer *writer, uint32_t link, const void *elements, size_t count,
                          uint32_t element_bytes);
void snug_flat_string(snug_flat_writer *writer, uint32_t link, const char *text);

/* The link to one table of a vector that was written with an `element_bytes` of 4. */
static inline uint32_t snug_flat_element(uint32_t tables, size_t index) { return tables + 4 * (uint32_t)index; }

#endif
