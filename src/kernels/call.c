#include "kernels/call.h"

static inline const snug_place *place_of(uint8_t *const *bases, snug_ref ref) {
    return (const void *)(bases[SNUG_REGION_TABLES] + snug_ref_offset(ref));
}

static inline uint8_t *locate_ref(uint8_t *const *bases, snug_ref ref) {
    if (snug_ref_region(ref) < SNUG_REGION_ABSENT) return bases[snug_ref_region(ref)] + snug_ref_offset(ref);
    return ref == SNUG_ABSENT ? NULL : bases[place_of(bases, ref)->base] + place_of(bases, ref)->offset;
}

static inline void find_rows(const snug_call *call, uint32_t operand, uint32_t row_bytes, snug_rows *rows) {
    snug_ref ref = call->operands[operand];
    *rows = (snug_rows){.data = locate_ref(call->bases, ref), .row_bytes = row_bytes};
    if (snug_ref_region(ref) != SNUG_REGION_PLACE) return;
    const snug_place *place = place_of(call->bases, ref);
    rows->ring_rows = place->ring_rows;
    if (place->ring_rows != SNUG_POOLED) return;
    const uint16_t *row_count = (const void *)(place + 1);
    rows->positions = row_count + 1;
    rows->pool = rows->data;
    rows->ring_rows = 1;
    if (call->first_row < *row_count) rows->data = snug_row(rows, call->first_row);
}

void *snug_locate(uint8_t *const *bases, snug_ref ref) { return locate_ref(bases, ref); }

void *snug_operand(const snug_call *call, uint32_t operand) { return locate_ref(call->bases, call->operands[operand]); }

void *snug_first_row(const snug_call *call, uint32_t operand, uint32_t row_bytes) {
    snug_rows rows;
    find_rows(call, operand, row_bytes, &rows);
    return snug_row(&rows, call->first_row);
}

void snug_operand_rows(const snug_call *call, uint32_t operand, uint32_t row_bytes, snug_rows *rows) {
    find_rows(call, operand, row_bytes, rows);
}
