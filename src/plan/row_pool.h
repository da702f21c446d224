/* A group's pool: memory from which its rings take one row at a time. A ring needs its full height only while its
 * reader runs, so rings that share a pool need much less than their sum. Private to this folder. */
#ifndef SNUG_PLAN_ROW_POOL_H
#define SNUG_PLAN_ROW_POOL_H

#include <stdbool.h>
#include <stdint.h>

/* Positions and sizes are in units of SNUG_POOL_UNIT bytes. */
typedef struct snug_pooled_row {
    uint16_t start, units;
    uint16_t value, row;
} snug_pooled_row;

typedef struct snug_row_pool {
    snug_pooled_row *rows; /* the live ones, by rising position */
    uint32_t count, capacity;
    uint32_t height;
    bool overflowed; /* too many rows or too high: the rings must do without it */
} snug_row_pool;

/* Places a row in the lowest hole that fits it, and returns its position. */
uint32_t snug_row_pool_take(snug_row_pool *pool, uint32_t value, uint32_t row, uint32_t units);

/* Frees a value's rows before `oldest_wanted`. */
void snug_row_pool_release(snug_row_pool *pool, uint32_t value, uint32_t oldest_wanted);

#endif
