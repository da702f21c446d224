/* CSV tables. */
#ifndef SNUG_TOOLS_TEXT_H
#define SNUG_TOOLS_TEXT_H

#include "formats/lines.h"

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

/* It starts with #. A spreadsheet's #N/A or #DIV/0! is a missing value, not a comment. */
bool is_comment(const char *line);

/* Appends a cell of CSV, quoted if it has to be. */
void append_cell(buffer *text, const char *cell);

#endif
