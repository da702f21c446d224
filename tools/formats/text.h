/* Text files: CSV tables and lists of numbers. */
#ifndef SNUG_TOOLS_TEXT_H
#define SNUG_TOOLS_TEXT_H

#include "formats/array.h"
#include "formats/lines.h"

#define TEXT_EXTENSIONS ".csv .tsv .txt"

typedef struct table_row {
    word_list cells; /* trimmed, and without empty ones at the end */
    size_t line;     /* from 1 */
} table_row;

typedef struct table {
    const table_row *rows; /* those that are not empty */
    size_t row_count;
} table;

/* CSV whose delimiter is a comma, a semicolon or a tab: whichever is most common. */
bool parse_table(const void *bytes, size_t size, table *parsed);

/* Numbers in a table or between spaces, perhaps in brackets; # starts a comment line. The result has two axes if all
 * lines are of one length. Lines of words before the first number are headings, and are counted. */
bool parse_numbers(const void *bytes, size_t size, array *values, size_t *headings);

/* Appends a cell of CSV, quoted if it has to be. */
void append_cell(buffer *text, const char *cell);

#endif
