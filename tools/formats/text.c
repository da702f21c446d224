#include "formats/text.h"

#include <csv.h>
#include <ctype.h>
#include <string.h>

bool is_comment(const char *line) { return line[0] == '#' && !isupper((unsigned char)line[1]); }

/* In 1,5;2,5 the commas outnumber the delimiter. */
static bool may_have_decimal_commas(const char *line) {
    if (line[strspn(line, "0123456789+-eE,;\t\" ")]) return false;
    for (const char *at = line + 1; *line && *at; at++)
        if ((*at == ';' || *at == '\t') && at[-1] != ',' && at[strspn(at, ";\t ")]) return true;
    return false;
}

static unsigned char commonest_delimiter(const word_list *lines) {
    size_t counts[256] = {0};
    for (size_t i = 0; i < lines->count; i++) {
        const char *line = lines->words[i] + strspn(lines->words[i], " \t"); /* indents are not delimiters */
        bool counts_commas = !may_have_decimal_commas(line);
        for (const char *at = line; *at && !is_comment(line); at++)
            counts[(unsigned char)*at] += *at != ',' || counts_commas;
    }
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

void append_cell(buffer *text, const char *cell) {
    size_t length = strlen(cell);
    if (!strpbrk(cell, ",;\t\"\r\n") && (!length || (*cell != ' ' && cell[length - 1] != ' '))) {
        append(text, cell, length);
        return;
    }
    size_t quoted = csv_write(NULL, 0, cell, length);
    csv_write(extend(text, quoted), quoted, cell, length);
}
