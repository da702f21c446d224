#include "formats/c_array.h"

#include "formats/lines.h"
#include "support/authorship.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct array_scan {
    buffer list; /* the bytes, with commas between them, that lead up to here */
    buffer *model;
    bool after_comma, in_comment, in_braces;
} array_scan;

static bool end_list(array_scan *scan) {
    if (has_tflite_identifier(&scan->list)) {
        if (scan->model->size) return REFUSE("expected one model in the file, but here ends a second");
        *scan->model = scan->list;
        scan->list = (buffer){0};
    }
    scan->list.size = 0;
    return true;
}

/* Takes a word or a single character. Inside a model only bytes and commas may come. */
static bool scan_token(array_scan *scan, const char *token, size_t length) {
    char *end = NULL;
    unsigned long value = isdigit((unsigned char)*token) ? strtoul(token, &end, 0) : UINT8_MAX + 1;
    bool is_byte = value <= UINT8_MAX && end + strspn(end, "uU") == token + length;
    bool expected = *token == '}' || (scan->after_comma ? is_byte : *token == ',');
    if (!expected && has_tflite_identifier(&scan->list))
        return REFUSE("expected %s, but got '%.*s'", scan->after_comma ? "a byte such as 0x1c" : "a comma",
                      length < 40 ? (int)length : 40, token);
    if ((!expected || *token == '}') && !end_list(scan)) return false;
    if (is_byte) append(&scan->list, &(uint8_t){(uint8_t)value}, 1);
    if (*token == '{' || *token == '}') scan->in_braces = *token == '{';
    scan->after_comma = *token == ',';
    return true;
}

static bool scan_line(array_scan *scan, const char *at) {
    while (*at && (scan->in_comment || !starts_with(at, "//"))) {
        size_t length = 1;
        if (starts_with(at, scan->in_comment ? "*/" : "/*")) {
            scan->in_comment = !scan->in_comment;
            length = 2;
        } else if (!scan->in_comment && !isspace((unsigned char)*at) && *at != '\\') {
            while (is_word_character(*at) && is_word_character(at[length])) length++;
            if (!scan_token(scan, at, length)) return false;
        }
        at += length;
    }
    return true;
}

bool parse_c_array(const void *bytes, size_t size, buffer *model) {
    word_list lines;
    if (!parse_lines(bytes, size, &lines)) return false;
    *model = (buffer){0};
    array_scan scan = {.model = model};
    for (size_t i = 0; i < lines.count; i++)
        if (!scan_line(&scan, lines.words[i])) return REFUSE_IN(format_text("line %zu", i + 1));
    if (scan.in_braces && has_tflite_identifier(&scan.list))
        return REFUSE("the file ends inside the model's array, after %zu bytes", scan.list.size);
    return end_list(&scan) &&
           (model->size || REFUSE("expected a C array of a .tflite file, but no array has 'TFL3' at bytes 4 to 7"));
}
