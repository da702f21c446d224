#include "kernels/portable/decode.h"
#include "kernels/portable/gather.h"

snug_status snug_look_up_encoded(const snug_call *call) {
    enum { OUTPUT, INDICES, TABLE };
    const snug_look_up_params *p = call->params;
    const snug_encoding *format = snug_operand(call, TABLE + SNUG_ENCODED_FORMAT);
    uint32_t entry_bytes = p->width * format->element_bytes;
    uint8_t *output = snug_first_row(call, OUTPUT, p->picks_per_row * entry_bytes);
    const void *indices = snug_first_row(call, INDICES, p->picks_per_row * p->index_bytes);
    for (uint32_t pick = 0; pick < snug_row_count(call) * p->picks_per_row; pick++, output += entry_bytes) {
        uint32_t index = (uint32_t)snug_index_at(indices, p->index_bytes, pick);
        if (index >= p->entries) return SNUG_ERROR_INDEX;
        snug_decode(call, TABLE, index * p->width, 1, p->width, output);
    }
    return SNUG_OK;
}
