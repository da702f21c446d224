#include "testing/flat_writer.h"

#include "base/types.h"
#include <string.h>

/* Appends zeroed bytes, of which the one at `lead` is aligned, and returns that one's position. */
static uint32_t flat_extend(snug_flat_writer *writer, uint32_t lead, uint64_t bytes, uint32_t alignment) {
    uint32_t at = (writer->size + lead + alignment - 1) & ~(alignment - 1);
    if (at + bytes > writer->capacity) writer->full = true;
    if (writer->full) return 0;
    memset(writer->bytes + writer->size, 0, at + (size_t)bytes - writer->size);
    writer->size = at + (uint32_t)bytes;
    return at;
}

static void flat_put(snug_flat_writer *writer, uint32_t at, uint32_t value, uint32_t bytes) {
    if (!writer->full) memcpy(writer->bytes + at, &value, bytes);
}

snug_flat_writer snug_flat_begin(void *memory, size_t bytes, const char *identifier) {
    snug_flat_writer writer = {.bytes = memory, .capacity = bytes < SNUG_MAX_BYTES ? (uint32_t)bytes : SNUG_MAX_BYTES};
    uint32_t at = flat_extend(&writer, 4, 4, 4);
    if (!writer.full) memcpy(writer.bytes + at, identifier, 4);
    return writer;
}

uint32_t snug_flat_table(snug_flat_writer *writer, uint32_t link, uint32_t slot_count) {
    uint32_t vtable_bytes = 4 + 2 * slot_count, table_bytes = 4 + 4 * slot_count;
    uint32_t table = flat_extend(writer, vtable_bytes, table_bytes, 4);
    flat_put(writer, table - vtable_bytes, vtable_bytes, 2);
    flat_put(writer, table - vtable_bytes + 2, table_bytes, 2);
    flat_put(writer, table, vtable_bytes, 4);
    flat_put(writer, link, table - link, 4);
    return table;
}

uint32_t snug_flat_link(snug_flat_writer *writer, uint32_t table, uint32_t slot) {
    if (writer->full) return 0;
    uint32_t vtable_bytes, offset = 4 + 4 * slot;
    memcpy(&vtable_bytes, writer->bytes + table, sizeof vtable_bytes);
    flat_put(writer, table - vtable_bytes + 4 + 2 * slot, offset, 2);
    return table + offset;
}

void snug_flat_set(snug_flat_writer *writer, uint32_t table, uint32_t slot, uint32_t bits) {
    flat_put(writer, snug_flat_link(writer, table, slot), bits, 4);
}

uint32_t snug_flat_vector(snug_flat_writer *writer, uint32_t link, const void *elements, size_t count,
                          uint32_t element_bytes) {
    /* The spare byte ends a string. */
    uint32_t first = flat_extend(writer, 4, (uint64_t)count * element_bytes + 1, 16);
    flat_put(writer, first - 4, (uint32_t)count, 4);
    flat_put(writer, link, first - 4 - link, 4);
    if (elements && !writer->full) memcpy(writer->bytes + first, elements, count * element_bytes);
    return first;
}

void snug_flat_string(snug_flat_writer *writer, uint32_t link, const char *text) {
    snug_flat_vector(writer, link, text, strlen(text), 1);
}
