#include "formats/problem.h"

#include "support/numbers.h"
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_BUFFERS = 0xfffe, MAX_BUFFER_BYTES = 1 << 28 };
enum { LOWER, UPPER, SIZE, COLUMN_COUNT };
static const char *const column_names[COLUMN_COUNT] = {"lower", "upper", "size"};

typedef struct lifetime {
    int64_t values[COLUMN_COUNT];
    uint16_t row;
} lifetime;

/* The first column with this name from `first` on, or the count of columns. */
static size_t find_column(const table_row *heading, const char *name, size_t first) {
    while (first < heading->cells.count && strcasecmp(heading->cells.words[first], name) != 0) first++;
    return first;
}

static bool has_column(const table_row *row, const char *name) { return find_column(row, name, 0) < row->cells.count; }
static const char *cell_at(const table_row *row, size_t column) {
    return column < row->cells.count ? row->cells.words[column] : "";
}

static bool find_columns(const table_row *heading, size_t columns[COLUMN_COUNT]) {
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        columns[i] = find_column(heading, column_names[i], 0);
        if (columns[i] == heading->cells.count) return REFUSE("expected a column named %s", column_names[i]);
        if (find_column(heading, column_names[i], columns[i] + 1) < heading->cells.count)
            return REFUSE("two columns are named %s", column_names[i]);
    }
    /* Other packers read these, and ignoring them would give a wrong answer. */
    if (has_column(heading, "alignment")) return REFUSE("the column alignment is not supported; round the sizes up");
    return true;
}

static bool read_lifetime(const table_row *row, const table_row *heading, const size_t columns[COLUMN_COUNT],
                          lifetime *read) {
    if (row->cells.count > heading->cells.count)
        return REFUSE("expected %zu cells, but got %zu", heading->cells.count, row->cells.count);
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        const char *cell = cell_at(row, columns[i]);
        bool negative = *cell == '-' && i != SIZE;
        uint64_t magnitude = 0;
        const char *point = strchr(cell, '.'), *digits = cell + negative;
        if (point && !strcmp(point, ".0"))
            digits = format_text("%.*s", (int)(point - digits), digits); /* as pandas writes */
        if (!parse_whole_number(digits, i == SIZE ? MAX_BUFFER_BYTES : INT64_MAX, &magnitude))
            return REFUSE("expected a whole number%s for %s, but got '%.40s'", i == SIZE ? " from 0 to 268435456" : "",
                          column_names[i], cell);
        read->values[i] = negative ? -(int64_t)magnitude : (int64_t)magnitude;
    }
    return read->values[LOWER] <= read->values[UPPER] ||
           REFUSE("lower is %s, which is after upper, %s", cell_at(row, columns[LOWER]), cell_at(row, columns[UPPER]));
}

static int by_values(const void *left, const void *right) {
    const lifetime *a = left, *b = right;
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        if (a->values[i] != b->values[i]) return a->values[i] < b->values[i] ? -1 : 1;
    return a->row - b->row;
}

static uint16_t count_before(const int64_t *sorted, size_t count, int64_t time) {
    size_t low = 0;
    while (low < count) {
        size_t middle = (low + count) / 2;
        if (sorted[middle] < time)
            low = middle + 1;
        else
            count = middle;
    }
    return (uint16_t)low;
}

/* Two lifetimes meet only if one holds the other's start, so the distinct starts are all the time there need be. */
static void make_pieces(lifetime *lifetimes, packing_problem *problem) {
    qsort(lifetimes, problem->piece_count, sizeof *lifetimes, by_values);
    int64_t *starts = allocate(problem->piece_count, sizeof *starts);
    size_t start_count = 0;
    for (size_t i = 0; i < problem->piece_count; i++)
        if (!i || lifetimes[i].values[LOWER] != starts[start_count - 1])
            starts[start_count++] = lifetimes[i].values[LOWER];
    problem->pieces = allocate(problem->piece_count, sizeof *problem->pieces);
    for (size_t i = 0; i < problem->piece_count; i++)
        problem->pieces[i] = (snug_piece){.bytes = (uint32_t)lifetimes[i].values[SIZE],
                                          .first = count_before(starts, start_count, lifetimes[i].values[LOWER]),
                                          .end = count_before(starts, start_count, lifetimes[i].values[UPPER]),
                                          .owner = lifetimes[i].row};
}

bool parse_problem(const void *bytes, size_t size, packing_problem *problem) {
    table parsed;
    if (!parse_table(bytes, size, &parsed)) return false;
    size_t titles = 0, columns[COLUMN_COUNT];
    while (titles < parsed.row_count && !has_column(&parsed.rows[titles], "lower") &&
           !has_column(&parsed.rows[titles], "size"))
        titles++;
    if (titles == parsed.row_count) return REFUSE("expected a heading such as id,lower,upper,size, but found none");
    *problem = (packing_problem){.heading = &parsed.rows[titles], .row_count = parsed.row_count - titles - 1};
    if (!find_columns(problem->heading, columns)) return REFUSE_IN(format_text("line %zu", problem->heading->line));
    if (problem->row_count > MAX_BUFFERS)
        return REFUSE("expected at most %d buffers, but got %zu", MAX_BUFFERS, problem->row_count);

    lifetime *lifetimes = allocate(problem->row_count, sizeof *lifetimes);
    for (size_t i = 0; i < problem->row_count; i++) {
        const table_row *row = &problem->heading[1 + i];
        lifetime read = {.row = (uint16_t)i};
        if (!read_lifetime(row, problem->heading, columns, &read)) return REFUSE_IN(format_text("line %zu", row->line));
        if (read.values[SIZE] && read.values[LOWER] < read.values[UPPER]) lifetimes[problem->piece_count++] = read;
    }
    make_pieces(lifetimes, problem);
    return true;
}

buffer solution_text(const packing_problem *problem) {
    uint32_t *offsets = allocate(problem->row_count, sizeof *offsets);
    for (uint32_t i = 0; i < problem->piece_count; i++) offsets[problem->pieces[i].owner] = problem->pieces[i].offset;
    size_t replaced = find_column(problem->heading, "offset", 0);
    buffer text = {0};
    for (size_t row = 0; row <= problem->row_count; row++) {
        for (size_t column = 0; column < problem->heading->cells.count; column++) {
            if (column == replaced) continue;
            append_cell(&text, cell_at(&problem->heading[row], column));
            append_text(&text, ",");
        }
        if (row)
            append_text(&text, "%u\n", offsets[row - 1]);
        else
            append_text(&text, "offset\n");
    }
    return text;
}
