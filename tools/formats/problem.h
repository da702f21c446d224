/* A packing problem as CSV: a row for each buffer, with the columns lower, upper and size among any others. */
#ifndef SNUG_TOOLS_PROBLEM_H
#define SNUG_TOOLS_PROBLEM_H

#include "formats/text.h"
#include "plan/pack.h"

typedef struct packing_problem {
    const table_row *heading; /* followed by `row_count` rows */
    size_t row_count;
    /* The rows that need memory, in an order that does not depend on theirs. A piece's owner is its row. */
    snug_piece *pieces;
    uint32_t piece_count;
} packing_problem;

bool parse_problem(const void *bytes, size_t size, packing_problem *problem);

/* The same rows, with the pieces' offsets in a last column that replaces any of that name. */
buffer solution_text(const packing_problem *problem);

#endif
