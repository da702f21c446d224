#include "model/flatbuffer.h"

#include <string.h>

enum { VTABLE_HEADER_BYTES = 4 };

static uint32_t damage(snug_file *file, uint32_t at) {
    if (!file->damaged) file->damage_at = at;
    file->damaged = true;
    return 0;
}

static bool holds(const snug_file *file, uint32_t at, uint32_t bytes) {
    return at <= file->size && bytes <= file->size - at;
}

/* Both need `at` to be aligned and inside the file. */
static uint32_t word_at(const snug_file *file, uint32_t at) {
    return *(const uint32_t *)(const void *)(file->bytes + at);
}
static uint32_t half_at(const snug_file *file, uint32_t at) {
    return *(const uint16_t *)(const void *)(file->bytes + at);
}

/* Follows the offset stored at `at` to an aligned word inside the file; 0 on damage. */
static inline uint32_t follow(snug_file *file, uint32_t at) {
    uint32_t offset = word_at(file, at);
    if (!offset || offset % 4 || offset > file->size || !holds(file, at + offset, 4)) return damage(file, at);
    return at + offset;
}

static snug_table table_via(snug_file *file, uint32_t offset_at) {
    uint32_t at = follow(file, offset_at);
    if (!at) return (snug_table){0};
    uint32_t vtable_at = at - word_at(file, at);
    if (vtable_at % 2 || !holds(file, vtable_at, VTABLE_HEADER_BYTES) ||
        half_at(file, vtable_at) < VTABLE_HEADER_BYTES || !holds(file, vtable_at, half_at(file, vtable_at))) {
        damage(file, at);
        return (snug_table){0};
    }
    return (snug_table){file, at, vtable_at};
}

snug_table snug_root_table(snug_file *file) {
    if (holds(file, 0, 4)) return table_via(file, 0);
    damage(file, 0);
    return (snug_table){0};
}

/* The position of a field, or 0 if it is absent. Fields of 4 bytes or more are 4-aligned. */
static inline uint32_t locate(const snug_table *table, uint32_t slot, uint32_t bytes) {
    snug_file *file = table->file;
    uint32_t entry = VTABLE_HEADER_BYTES + 2 * slot;
    if (!file || entry + 2 > half_at(file, table->vtable_at)) return 0;
    uint32_t offset = half_at(file, table->vtable_at + entry);
    if (!offset) return 0;
    if (!holds(file, table->at + offset, bytes) || (bytes >= 4 && offset % 4)) return damage(file, table->at);
    return table->at + offset;
}

int32_t snug_next_field(const snug_table *table, uint32_t slot) {
    for (; table->file && VTABLE_HEADER_BYTES + 2 * slot < half_at(table->file, table->vtable_at); slot++)
        if (locate(table, slot, 1)) return (int32_t)slot;
    return -1;
}

uint8_t snug_field_u8(const snug_table *table, uint32_t slot, uint8_t fallback) {
    uint32_t at = locate(table, slot, 1);
    return at ? table->file->bytes[at] : fallback;
}

int32_t snug_field_i32(const snug_table *table, uint32_t slot, int32_t fallback) {
    uint32_t at = locate(table, slot, 4);
    return at ? (int32_t)word_at(table->file, at) : fallback;
}

uint64_t snug_field_u64(const snug_table *table, uint32_t slot, uint64_t fallback) {
    uint32_t at = locate(table, slot, 8);
    return at ? word_at(table->file, at) | (uint64_t)word_at(table->file, at + 4) << 32 : fallback;
}

float snug_field_f32(const snug_table *table, uint32_t slot, float fallback) {
    uint32_t at = locate(table, slot, 4);
    if (at) memcpy(&fallback, table->file->bytes + at, sizeof fallback);
    return fallback;
}

snug_table snug_field_table(const snug_table *table, uint32_t slot) {
    uint32_t at = locate(table, slot, 4);
    return at ? table_via(table->file, at) : (snug_table){0};
}

snug_vector snug_field_vector(const snug_table *table, uint32_t slot, uint32_t element_bytes) {
    uint32_t at = locate(table, slot, 4);
    if (at) at = follow(table->file, at);
    if (!at) return (snug_vector){0};
    uint32_t count = word_at(table->file, at);
    if ((uint64_t)count * element_bytes > table->file->size - at - 4)
        return (snug_vector){NULL, damage(table->file, at)};
    return (snug_vector){table->file->bytes + at + 4, count};
}

const char *snug_field_string(const snug_table *table, uint32_t slot) {
    snug_vector text = snug_field_vector(table, slot, 1);
    if (!text.data) return "";
    uint32_t end = (uint32_t)((const uint8_t *)text.data - table->file->bytes) + text.count;
    if (end < table->file->size && table->file->bytes[end] == 0) return text.data;
    damage(table->file, end);
    return "";
}

snug_table snug_table_at(snug_file *file, snug_vector tables, uint32_t index) {
    uint32_t at = tables.data ? (uint32_t)((const uint8_t *)tables.data - file->bytes) : 0;
    if (index < tables.count) return table_via(file, at + 4 * index);
    damage(file, at);
    return (snug_table){0};
}

snug_vector snug_file_span(snug_file *file, uint64_t at, uint64_t bytes) {
    if (at % 4 == 0 && at <= file->size && bytes <= file->size - at)
        return (snug_vector){file->bytes + at, (uint32_t)bytes};
    return (snug_vector){NULL, damage(file, at < file->size ? (uint32_t)at : file->size)};
}
