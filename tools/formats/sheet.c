#include "formats/sheet.h"

#include "support/json.h"
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"
#define BLANKS " \t"
#define BRACKETS "[]{}"

static bool parse_number(const char *word, bool decimal_comma, double *number) {
    const char *comma = decimal_comma ? strchr(word, ',') : NULL;
    const char *text = comma ? format_text("%.*s.%s", (int)(comma - word), word, comma + 1) : word;
    char *end = NULL;
    *number = strtod(text, &end);
    if (end != text && !*end) return true;
    *number = !strcasecmp(word, "true");
    if (*number == 1 || !strcasecmp(word, "false")) return true;
    if (!*word) return REFUSE("expected a number, but a cell is empty");
    bool has_comma = isdigit((unsigned char)word[strspn(word, "+-")]) && strchr(word, ',');
    return REFUSE("expected a number such as -1234.5, but got '%.40s'%s", word,
                  has_comma ? "; write a point, not a decimal comma, and no marks between thousands" : "");
}

static word_list split_at(const char *text, const char *separators) {
    word_list words = {0};
    for (size_t length = 0; *(text += strspn(text, separators)); text += length) {
        length = strcspn(text, separators);
        add_word(&words, format_text("%.*s", (int)length, text));
    }
    return words;
}

/* A stray bracket, such as the one that ends "x = [" on a heading line, says nothing about a table's shape. */
static word_list cells_of(const table_row *row) {
    if (row->cells.count == 1) return split_at(row->cells.words[0], BLANKS BRACKETS);
    for (size_t i = 0; i < row->cells.count; i++) {
        const char **cell = &row->cells.words[i];
        word_list words = strpbrk(*cell, BRACKETS) ? split_at(*cell, BLANKS BRACKETS) : (word_list){0};
        if (words.count == 1) *cell = words.words[0];
    }
    return row->cells;
}

/* True if the cells from `first` on are 0, 1, 2 and so on, which is how pandas names columns that have no names. */
static bool counts_columns(const word_list *cells, size_t first) {
    for (size_t i = first; i < cells->count; i++)
        if (strcmp(cells->words[i], format_text("%zu", i - first)) != 0) return false;
    return true;
}

static bool is_heading(const table_row *row) {
    if (!*row->cells.words[0] && counts_columns(&row->cells, 1)) return true;
    for (size_t i = 0; i < row->cells.count; i++) {
        const char *cell = row->cells.words[i];
        word_list words = split_at(cell, BLANKS);
        if (words.count && (strchr(DIGITS "+-.[{", *cell) || parse_number(words.words[0], false, &(double){0})))
            return false;
    }
    return true;
}

/* The first heading that reaches across the table, as a title does not. NumPy writes its heading as a comment. */
static word_list find_names(const table_row *line, const table_row *end, size_t column_count) {
    word_list guess = {0};
    for (; line < end; line++) {
        word_list names = line->cells;
        bool commented = is_comment(names.words[0]);
        if (commented) names.words[0] += strspn(names.words[0], "#" BLANKS);
        if (!commented && names.count > 1 && names.count >= column_count) return (word_list){names.words, column_count};
        if (names.count == 1 && column_count > 1) names = split_at(names.words[0], BLANKS);
        if (names.count == column_count) guess = names;
    }
    return guess;
}

/* 1,234 could be a thousand or a little over one. 0,234 and 1,23 could not. */
static bool could_mark_thousands(const char *cell) {
    cell += strspn(cell, "+-");
    size_t before = strspn(cell, DIGITS);
    return before >= 1 && before <= 3 && *cell != '0' && cell[before] == ',' && strlen(cell + before + 1) == 3;
}

/* Commas inside numbers are decimal marks if no number has a point and some comma cannot be marking thousands. */
static bool find_decimal_commas(const sheet *parsed) {
    bool found = false;
    for (const table_row *row = parsed->rows; row < parsed->rows + parsed->row_count; row++)
        for (size_t i = 0; i < row->cells.count; i++) {
            const char *cell = row->cells.words[i];
            if (!strpbrk(cell, ".,") || !parse_number(cell, true, &(double){0})) continue;
            if (strchr(cell, '.')) return false;
            found = found || !could_mark_thousands(cell);
        }
    return found;
}

static bool unwrap_json_object(buffer *text) {
    const char *start = after_byte_order_mark(text->data);
    size_t lead = strspn(start, "{\r\n" BLANKS);
    if (start[lead] != '"' || !memchr(start, '{', lead)) return true;
    json_error_t error;
    json_t *root = json_loads(start, JSON_REJECT_DUPLICATES, &error);
    if (!root) return REFUSE("line %d: %s", error.line, error.text);
    size_t members = json_object_size(root);
    char *member = json_dumps(json_object_iter_value(json_object_iter(root)), JSON_ENCODE_ANY);
    json_decref(root);
    *text = (buffer){0};
    append_text(text, "%s", member ? member : "");
    free(member);
    return members == 1 || REFUSE("expected a list of numbers, but got a JSON object with %zu members", members);
}

bool parse_sheet(const void *bytes, size_t size, sheet *parsed) {
    buffer text = {0};
    table lines;
    append(&text, bytes, size);
    if (!unwrap_json_object(&text)) return false;
    if (text.data[strspn(text.data, "\r\n" BLANKS)] == '[' && strchr(text.data, '"'))
        return REFUSE("expected lists of numbers, but they hold strings or objects");
    if (!parse_table(text.data, text.size, &lines)) return false;
    table_row *rows = allocate(lines.row_count, sizeof *rows);
    const table_row *first_of_numbers = lines.rows;
    *parsed = (sheet){.rows = rows};
    for (const table_row *line = lines.rows; lines.row_count && line < lines.rows + lines.row_count; line++) {
        bool commented = is_comment(line->cells.words[0]);
        if (!parsed->row_count && (commented || is_heading(line))) {
            first_of_numbers = line + 1;
            if (!commented) parsed->heading_width = line->cells.count;
            parsed->heading_count += !commented;
        } else if (!commented) {
            if (!parsed->row_count) parsed->is_nested = strspn(line->cells.words[0], "[{") != 0;
            rows[parsed->row_count] = (table_row){parsed->is_nested ? line->cells : cells_of(line), line->line};
            parsed->row_count += rows[parsed->row_count].cells.count != 0;
        }
    }
    if (!parsed->row_count) return REFUSE("expected numbers, but found none");
    parsed->column_count = rows->cells.count;
    if (parsed->is_nested) return true;
    parsed->names = find_names(lines.rows, first_of_numbers, parsed->column_count);
    parsed->has_decimal_commas = find_decimal_commas(parsed);
    return true;
}

double number_at(const sheet *parsed, size_t row, size_t column) {
    const word_list *cells = &parsed->rows[row].cells;
    double number = 0;
    return column < cells->count && parse_number(cells->words[column], parsed->has_decimal_commas, &number) ? number
                                                                                                            : NAN;
}

static bool append_number(const char *word, bool decimal_comma, buffer *numbers) {
    return parse_number(word, decimal_comma, extend(numbers, sizeof(double)));
}

/* Depth 0 is the file, which may hold several lists one after another. */
typedef struct nesting {
    buffer numbers;
    int32_t depth, number_depth;
    int32_t items[MAX_ARRAY_RANK + 1];   /* so far, in the list that is open at each depth */
    int32_t lengths[MAX_ARRAY_RANK + 1]; /* of the lists that have ended at each depth */
} nesting;

static bool take_bracket(nesting *lists, char bracket) {
    if (bracket == '[' || bracket == '{') {
        if (lists->depth == MAX_ARRAY_RANK) return REFUSE("expected at most %d axes, but it has more", MAX_ARRAY_RANK);
        lists->items[lists->depth++]++;
        lists->items[lists->depth] = 0;
        return true;
    }
    if (!lists->depth) return true; /* it was opened on a heading line */
    int32_t items = lists->items[lists->depth], *length = &lists->lengths[lists->depth--];
    if (!items) return REFUSE("expected numbers, but a list is empty");
    if (!*length) *length = items;
    return items == *length || REFUSE("expected %d items in a list, as in the first, but got %d", *length, items);
}

static bool take_nested_cell(nesting *lists, const char *cell, bool alone) {
    if (!*cell) return parse_number(cell, false, &(double){0});
    size_t count = 0;
    for (const char *at = cell; *(at += strspn(at, BLANKS));) {
        size_t length = strcspn(at, BLANKS BRACKETS);
        if (!length) {
            if (!take_bracket(lists, *at++)) return false;
            continue;
        }
        if (count++ && !alone) return REFUSE("expected a number such as -1234.5, but got '%.40s'", cell);
        if (!append_number(format_text("%.*s", (int)length, at), false, &lists->numbers)) return false;
        if (!lists->number_depth) lists->number_depth = lists->depth;
        if (lists->depth != lists->number_depth) return REFUSE("expected all numbers inside equally many brackets");
        lists->items[lists->depth]++;
        at += length;
    }
    return true;
}

static bool read_nested(const sheet *parsed, array *values) {
    nesting lists = {0};
    for (const table_row *row = parsed->rows; row < parsed->rows + parsed->row_count; row++)
        for (size_t i = 0; i < row->cells.count; i++)
            if (!take_nested_cell(&lists, row->cells.words[i], row->cells.count == 1))
                return REFUSE_IN(format_text("line %zu", row->line));
    if (lists.depth) return REFUSE("a bracket is never closed");
    lists.lengths[0] = lists.items[0];
    int32_t first = lists.lengths[0] == 1;
    if (lists.number_depth - first >= MAX_ARRAY_RANK)
        return REFUSE("expected at most %d axes, but it has more", MAX_ARRAY_RANK);
    *values = (array){.type = SNUG_FLOAT64, .count = lists.numbers.size / sizeof(double), .data = lists.numbers.data};
    for (int32_t depth = first; depth <= lists.number_depth; depth++)
        values->dims[values->rank++] = lists.lengths[depth];
    return true;
}

/* A list may be wrapped, but in a table a short row would shift all that follows it. */
static bool check_length(const sheet *parsed, const table_row *row, bool may_be_wrapped) {
    size_t length = row->cells.count, first = parsed->column_count;
    return length == first || (may_be_wrapped && length < first && row == parsed->rows + parsed->row_count - 1) ||
           REFUSE("expected %zu number%s on every line, as on the first, but line %zu has %zu", first, plural(first),
                  row->line, length);
}

bool read_numbers(const sheet *parsed, const bool *skipped, array *values) {
    if (parsed->is_nested) return read_nested(parsed, values);
    buffer numbers = {0};
    const table_row *last = parsed->rows + parsed->row_count - 1;
    for (const table_row *row = parsed->rows; row <= last; row++) {
        for (size_t i = 0; i < row->cells.count; i++)
            if (!(skipped && i < parsed->column_count && skipped[i]) &&
                !append_number(row->cells.words[i], parsed->has_decimal_commas, &numbers))
                return REFUSE_IN(format_text("line %zu", row->line));
        if (!check_length(parsed, row, !skipped && parsed->names.count < 2)) return false;
    }
    size_t count = numbers.size / sizeof(double), rows = parsed->row_count;
    *values = (array){SNUG_FLOAT64, 2, {(int32_t)rows, (int32_t)(count / rows)}, count, numbers.data};
    if (last->cells.count < parsed->column_count)
        *values = (array){SNUG_FLOAT64, 1, {(int32_t)count}, count, numbers.data};
    return true;
}
