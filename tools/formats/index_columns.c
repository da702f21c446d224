#include "formats/index_columns.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum { LEAST_TO_SHOW_A_PATTERN = 3 };

bool is_unnamed_column(const sheet *parsed, size_t column) {
    return parsed->names.count &&
           (!*parsed->names.words[column] || starts_with(parsed->names.words[column], "Unnamed: "));
}

/* By the name's first word, as in "Time (s)". Numbered names, such as t0 and t1, are data. */
static bool is_index_name(const char *name) {
    static const char *const words[] = {"index", "idx",    "id",      "no",     "nr",       "row",     "sample",
                                        "step",  "frame",  "counter", "tick",   "ticks",    "t",       "ts",
                                        "time",  "date",   "epoch",   "ms",     "millis",   "micros",  "sec",
                                        "secs",  "second", "seconds", "uptime", "datetime", "elapsed", "timestamp"};
    size_t length = 0;
    while (isalpha((unsigned char)name[length])) length++;
    for (size_t i = 0; i < COUNT_OF(words) && !strpbrk(name, "0123456789"); i++)
        if (strlen(words[i]) == length && !strncasecmp(name, words[i], length)) return true;
    return false;
}

/* It may start again for each recording. Dates and clock times are not numbers, and pass. */
static bool mostly_rises(const sheet *parsed, size_t column) {
    size_t rises = 0, falls = 0;
    for (size_t row = 1; row < parsed->row_count; row++) {
        double step = number_at(parsed, row, column) - number_at(parsed, row - 1, column);
        rises += step > 0 || isnan(step);
        falls += step < 0;
    }
    return parsed->row_count == 1 || rises > 2 * falls;
}

static size_t count_fractions(const table_row *row) {
    size_t count = 0;
    for (size_t i = 0; i < row->cells.count; i++) count += strpbrk(row->cells.words[i], ".,") != NULL;
    return count;
}

/* Whole numbers that count up could as well be data, unless the rest of each row is written differently. */
static bool numbers_the_rows(const sheet *parsed) {
    double first = number_at(parsed, 0, 0);
    for (size_t row = 0; row < parsed->row_count; row++)
        if (number_at(parsed, row, 0) != first + (double)row || strpbrk(parsed->rows[row].cells.words[0], ".,") ||
            !count_fractions(&parsed->rows[row]))
            return false;
    return parsed->row_count >= LEAST_TO_SHOW_A_PATTERN && (first == 0 || first == 1);
}

bool is_index_column(const sheet *parsed, size_t column) {
    if (parsed->is_nested || parsed->column_count == 1) return false;
    return is_unnamed_column(parsed, column) ||
           (parsed->names.count && is_index_name(parsed->names.words[column]) && mostly_rises(parsed, column)) ||
           (column == 0 && numbers_the_rows(parsed));
}

bool starts_with_index_row(const sheet *parsed) {
    if (parsed->is_nested || parsed->names.count || parsed->row_count < 2 ||
        parsed->column_count < LEAST_TO_SHOW_A_PATTERN || count_fractions(&parsed->rows[0]) ||
        count_fractions(&parsed->rows[1]) < parsed->column_count)
        return false;
    double step = number_at(parsed, 0, 1);
    for (size_t column = 0; column < parsed->column_count; column++)
        if (number_at(parsed, 0, column) != step * (double)column) return false;
    return step > 0;
}
