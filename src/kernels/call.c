#include "kernels/call.h"

static inline uint8_t *resolve(const snug_call *call, uint32_t operand, uint32_t *ring_rows) {
    snug_ref ref = call->operands[operand];
    *ring_rows = 0;
    if (snug_ref_region(ref) < SNUG_REGION_COUNT) return call->bases[snug_ref_region(ref)] + snug_ref_offset(ref);
    if (ref == SNUG_ABSENT) return NULL;
    const snug_place *place = (const void *)(call->bases[SNUG_REGION_TABLES] + snug_ref_offset(ref));
    *ring_rows = place->ring_rows;
    return call->bases[place->base] + place->offset;
}

void *snug_operand(const snug_call *call, uint32_t operand) {
    uint32_t ring_rows;
    return resolve(call, operand, &ring_rows);
}

void *snug_first_row(const snug_call *call, uint32_t operand, uint32_t row_bytes) {
    snug_rows rows = {.row_bytes = row_bytes};
    rows.data = resolve(call, operand, &rows.ring_rows);
    return snug_row(&rows, call->first_row);
}

void snug_operand_rows(const snug_call *call, uint32_t operand, uint32_t row_bytes, snug_rows *rows) {
    rows->row_bytes = row_bytes;
    rows->data = resolve(call, operand, &rows->ring_rows);
}
