#include "kernels/portable/broadcast_shapes.h"

#include <string.h>

snug_status snug_broadcast_shapes(const snug_call *call) {
    static const uint8_t one[sizeof(int64_t)] = {1};
    const snug_broadcast_shapes_params *p = call->params;
    size_t bytes = p->extent_bytes;
    uint8_t *extent = snug_operand(call, 0);
    const uint8_t *other = snug_operand(call, 2);
    memcpy(extent, snug_operand(call, 1), p->longer_rank * bytes);
    extent += (p->longer_rank - p->shorter_rank) * bytes;
    for (uint32_t axis = 0; axis < p->shorter_rank; axis++, extent += bytes, other += bytes) {
        if (!memcmp(extent, one, bytes)) memcpy(extent, other, bytes);
        if (memcmp(other, one, bytes) != 0 && memcmp(other, extent, bytes) != 0) return SNUG_ERROR_DOMAIN;
    }
    return SNUG_OK;
}
