#include "formats/text.h"

#include <csv.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define BETWEEN_NUMBERS " \t[]{}"

/* A spreadsheet's #N/A or #DIV/0! is a missing value, not a comment. */
static bool is_comment(const char *line) { return line[0] == '#' && !isupper((unsigned char)line[1]); }

static unsigned char commonest_delimiter(const word_list *lines) {
    size_t counts[256] = {0};
    for (size_t i = 0; i < lines->count; i++)
        for (const char *at = lines->words[i]; *at && !is_comment(lines->words[i]); at++) counts[(unsigned char)*at]++;
    unsigned char best = counts[';'] >= counts[','] ? ';' : ',';
    return counts['\t'] > counts[best] ? '\t' : best;
}

typedef struct table_maker {
    buffer rows;
    table_row row;
} table_maker;

static void end_cell(void *cell, size_t size, void *maker) {
    add_word(&((table_maker *)maker)->row.cells, format_text("%.*s", (int)size, size ? (const char *)cell : ""));
}

static void end_row(int terminator, void *user) {
    (void)terminator;
    table_maker *maker = user;
    word_list *cells = &maker->row.cells;
    while (cells->count && !*cells->words[cells->count - 1]) cells->count--;
    if (cells->count) append(&maker->rows, &maker->row, sizeof maker->row);
    *cells = (word_list){0};
}

static int is_blank(unsigned char c) { return c == ' ' || c == '\t'; }
static int is_space_alone(unsigned char c) { return c == ' '; }

bool parse_table(const void *bytes, size_t size, table *parsed) {
    word_list lines;
    if (!parse_lines(bytes, size, &lines)) return false;
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, commonest_delimiter(&lines));
    csv_set_space_func(&parser, csv_get_delim(&parser) == '\t' ? is_space_alone : is_blank);
    table_maker maker = {0};
    for (size_t i = 0; i < lines.count; i++) {
        maker.row.line = i + 1;
        csv_parse(&parser, lines.words[i], strlen(lines.words[i]), end_cell, end_row, &maker);
        csv_parse(&parser, "\n", 1, end_cell, end_row, &maker);
    }
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI); /* lenient about stray quotes, but not about open ones */
    bool failed = csv_fini(&parser, end_cell, end_row, &maker) != 0;
    csv_free(&parser);
    *parsed = (table){(const void *)maker.rows.data, maker.rows.size / sizeof(table_row)};
    size_t last_good_line = parsed->row_count ? parsed->rows[parsed->row_count - 1].line : 0;
    return !failed || REFUSE("a quotation mark after line %zu is never closed", last_good_line);
}

/* Appends the numbers in a cell, of which there may be several only if it is alone in its row. */
static bool read_cell(const char *cell, bool alone, buffer *numbers) {
    const char *at = cell + strspn(cell, BETWEEN_NUMBERS);
    if (!*cell) return REFUSE("expected a number, but a cell is empty");
    while (*at) {
        char *end = NULL;
        double number = strtod(at, &end);
        size_t gap = strspn(end, BETWEEN_NUMBERS);
        if (end == at || (end[gap] && !(alone && gap)))
            return REFUSE("expected a number such as -1234.5, but got '%.40s'", alone ? at : cell);
        append(numbers, &number, sizeof number);
        at = end + gap;
    }
    return true;
}

static bool is_heading(const table_row *row) {
    for (size_t i = 0; i < row->cells.count; i++) {
        const char *cell = row->cells.words[i];
        if (*cell && (strchr("0123456789+-.[{", *cell) || read_cell(cell, true, &(buffer){0}))) return false;
    }
    return true;
}

/* The lengths of the lines read so far. */
typedef struct line_lengths {
    size_t first;
    size_t odd, odd_line; /* of the earliest line that is not as long as the first */
    bool odd_is_last;
} line_lengths;

static void note_length(line_lengths *lengths, size_t length, size_t line) {
    if (!length) return;
    if (!lengths->first) lengths->first = length;
    lengths->odd_is_last = !lengths->odd_line;
    if (lengths->odd_line || length == lengths->first) return;
    lengths->odd = length;
    lengths->odd_line = line;
}

bool parse_numbers(const void *bytes, size_t size, array *values, size_t *headings) {
    table parsed;
    if (!parse_table(bytes, size, &parsed)) return false;
    buffer numbers = {0};
    line_lengths lengths = {0};
    *headings = 0;
    for (size_t i = 0; i < parsed.row_count; i++) {
        const table_row *row = &parsed.rows[i];
        if (is_comment(row->cells.words[0])) continue;
        if (!numbers.size && is_heading(row)) {
            ++*headings;
            continue;
        }
        size_t before = numbers.size;
        for (size_t cell = 0; cell < row->cells.count; cell++)
            if (!read_cell(row->cells.words[cell], row->cells.count == 1, &numbers))
                return REFUSE_IN(format_text("line %zu", row->line));
        note_length(&lengths, (numbers.size - before) / sizeof(double), row->line);
    }
    size_t count = numbers.size / sizeof(double);
    if (!lengths.first) return REFUSE("expected numbers, but found none");
    *values = (array){SNUG_FLOAT64, 2, {(int32_t)(count / lengths.first), (int32_t)lengths.first}, count, numbers.data};
    if (!lengths.odd_line) return true;
    /* A list may be wrapped, but in a table a short row would shift all that follows it. */
    *values = (array){SNUG_FLOAT64, 1, {(int32_t)count}, count, numbers.data};
    return strspn(parsed.rows[0].cells.words[0], "[{") || (lengths.odd_is_last && lengths.odd < lengths.first) ||
           REFUSE("expected %zu number%s on every line, as on the first, but line %zu has %zu", lengths.first,
                  plural(lengths.first), lengths.odd_line, lengths.odd);
}

void append_cell(buffer *text, const char *cell) {
    size_t length = strlen(cell);
    if (!strpbrk(cell, ",;\t\"\r\n") && (!length || (*cell != ' ' && cell[length - 1] != ' '))) {
        append(text, cell, length);
        return;
    }
    size_t quoted = csv_write(NULL, 0, cell, length);
    csv_write(extend(text, quoted), quoted, cell, length);
}
