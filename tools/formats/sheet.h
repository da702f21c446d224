/* Numbers written as text: a table, a list, or lists nested in brackets. */
#ifndef SNUG_TOOLS_SHEET_H
#define SNUG_TOOLS_SHEET_H

#include "formats/array.h"
#include "formats/text.h"

#define TEXT_EXTENSIONS ".csv .tsv .txt .json"

/* The lines that should hold numbers, cut into cells at delimiters or, on a line that has none, at spaces. */
typedef struct sheet {
    const table_row *rows;          /* at least one */
    size_t row_count, column_count; /* of the first row */
    word_list names;                /* of the columns; none unless a heading has one for each */
    size_t heading_count;           /* of the lines of words before the first number */
    size_t heading_width;           /* the cells in the last of them */
    bool is_nested;                 /* it starts with a bracket, so brackets give its shape and lines mean nothing */
    bool has_decimal_commas;
} sheet;

/* A line that starts with # is a comment. A JSON object with one member stands for that member. */
bool parse_sheet(const void *bytes, size_t size, sheet *parsed);

/* The result is doubles. A table has two axes, but one if its last line is short, as in a wrapped list.
 * `skipped` is NULL, or tells for each column of a table whether to leave it out. */
bool read_numbers(const sheet *parsed, const bool *skipped, array *values);

/* NaN if the row has no such cell, or it is not a number. */
double number_at(const sheet *parsed, size_t row, size_t column);

#endif
