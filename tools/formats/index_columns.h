/* Finds the columns of a table that say where a row is, and hold no data. */
#ifndef SNUG_TOOLS_INDEX_COLUMNS_H
#define SNUG_TOOLS_INDEX_COLUMNS_H

#include "formats/sheet.h"

/* The heading is blank, or is what pandas makes of a blank one. Such a column is an index beyond doubt. */
bool is_unnamed_column(const sheet *parsed, size_t column);

/* That, or it is named as an index or a time and behaves as one, or it is the first and numbers the rows. */
bool is_index_column(const sheet *parsed, size_t column);

/* The first row is whole numbers in even steps from 0, above a row of fractions: a heading, or a row of times. */
bool starts_with_index_row(const sheet *parsed);

#endif
