#include "plan/row_pool.h"

uint32_t snug_row_pool_take(snug_row_pool *pool, uint32_t value, uint32_t row, uint32_t units) {
    uint32_t start = 0, at = 0;
    for (; at < pool->count && pool->rows[at].start < start + units; at++)
        start = (uint32_t)pool->rows[at].start + pool->rows[at].units;
    /* Rows of one size keep together, so that the holes that they leave can merge. */
    if (at < pool->count && pool->rows[at].units == units && !(at && pool->rows[at - 1].units == units))
        start = pool->rows[at].start - units;
    if (pool->count == pool->capacity || start + units > UINT16_MAX) pool->overflowed = true;
    if (pool->overflowed) return 0;
    snug_pooled_row carried = {(uint16_t)start, (uint16_t)units, (uint16_t)value, (uint16_t)row};
    for (; at < pool->count; at++) {
        snug_pooled_row displaced = pool->rows[at];
        pool->rows[at] = carried;
        carried = displaced;
    }
    pool->rows[pool->count++] = carried;
    if (start + units > pool->height) pool->height = start + units;
    return start;
}

void snug_row_pool_release(snug_row_pool *pool, uint32_t value, uint32_t oldest_wanted) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < pool->count; i++)
        if (pool->rows[i].value != value || pool->rows[i].row >= oldest_wanted) pool->rows[kept++] = pool->rows[i];
    pool->count = kept;
}
