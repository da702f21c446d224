#include "kernels/call.h"

static inline uint8_t *resolve_ref(uint8_t *const *bases, snug_ref ref, uint32_t *ring_rows) {
    *ring_rows = 0;
    if (snug_ref_region(ref) < SNUG_REGION_COUNT) return bases[snug_ref_region(ref)] + snug_ref_offset(ref);
    if (ref == SNUG_ABSENT) return NULL;
    const snug_place *place = (const void *)(bases[SNUG_REGION_TABLES] + snug_ref_offset(ref));
    *ring_rows = place->ring_rows;
    return bases[place->base] + place->offset;
}

void *snug_locate(uint8_t *const *bases, snug_ref ref) {
    uint32_t ring_rows;
    return resolve_ref(bases, ref, &ring_rows);
}

void *snug_operand(const snug_call *call, uint32_t operand) {
    return snug_locate(call->bases, call->operands[operand]);
}

void *snug_first_row(const snug_call *call, uint32_t operand, uint32_t row_bytes) {
    snug_rows rows = {.row_bytes = row_bytes};
    rows.data = resolve_ref(call->bases, call->operands[operand], &rows.ring_rows);
    return snug_row(&rows, call->first_row);
}

void snug_operand_rows(const snug_call *call, uint32_t operand, uint32_t row_bytes, snug_rows *rows) {
    rows->row_bytes = row_bytes;
    rows->data = resolve_ref(call->bases, call->operands[operand], &rows->ring_rows);
}
