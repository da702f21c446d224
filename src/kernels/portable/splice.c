#include "kernels/portable/splice.h"

#include <string.h>

snug_status snug_splice(const snug_call *call) {
    const snug_splice_params *p = call->params;
    const int32_t *sizes = snug_operand(call, 3), *begins = snug_operand(call, 4);
    int32_t first = sizes[0];
    if (first < 0 || first > p->extents[0] - p->item_entries || begins[0] != first + p->item_entries)
        return SNUG_ERROR_INDEX;
    for (int32_t axis = 1; axis < p->rank; axis++)
        if (begins[axis] || (sizes[axis] != -1 && sizes[axis] != p->extents[axis])) return SNUG_ERROR_INDEX;

    uint32_t bytes = (uint32_t)p->extents[0] * p->entry_bytes, item_at = (uint32_t)first * p->entry_bytes;
    uint32_t item_bytes = (uint32_t)p->item_entries * p->entry_bytes;
    uint8_t *out = snug_first_row(call, 0, bytes);
    const uint8_t *list = snug_first_row(call, 1, bytes);
    if (out != list) memmove(out, list, bytes);
    if (item_bytes) memmove(out + item_at, snug_operand(call, 2), item_bytes);
    return SNUG_OK;
}
