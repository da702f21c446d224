#include "kernels/portable/set_item.h"

#include <string.h>

snug_status snug_set_item(const snug_call *call) {
    const snug_set_item_params *p = call->params;
    uint32_t index = *(const uint32_t *)snug_operand(call, 2);
    if (index >= p->length) return SNUG_ERROR_INDEX;
    memcpy((uint8_t *)snug_operand(call, 0) + (size_t)index * p->item_bytes, snug_operand(call, 1), p->item_bytes);
    return SNUG_OK;
}
