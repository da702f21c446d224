/* Which rows a call may touch, for the code that checks kernels and plans. The planner works this out for itself. */
#ifndef SNUG_TESTING_REACHED_H
#define SNUG_TESTING_REACHED_H

#include "plan/graph.h"

typedef struct snug_row_range {
    uint32_t first, end;
} snug_row_range;

/* The row of the value that lies `further` past the first that a step's row reaches, kept within the value. */
static inline uint32_t snug_row_reached(snug_span span, uint32_t row, uint32_t further) {
    int64_t scaled = (int64_t)row * span.stride + span.start;
    int64_t reached = (scaled < 0 ? scaled - (span.divisor - 1) : scaled) / span.divisor + further;
    return reached < 0 ? 0 : reached > span.rows ? span.rows : (uint32_t)reached;
}

/* For a call of a step's rows [first_row, end_row). */
static inline snug_row_range snug_rows_reached(snug_span span, uint32_t first_row, uint32_t end_row) {
    return (snug_row_range){snug_row_reached(span, first_row, 0), snug_row_reached(span, end_row - 1, span.extent)};
}

#endif
