#include "formats/c_array.h"

#include "formats/c_tokens.h"
#include "formats/lines.h"
#include "support/authorship.h"
#include <string.h>

enum { MAX_WRAPPERS = 16 };

static bool take_mark(c_token *token, const char *mark) {
    bool found = token->kind == TOKEN_MARK && *token->start == *mark;
    if (found) next_token(token);
    return found;
}

/* Passes a type or a cast's name, such as `unsigned char`, `std::byte` or `static_cast<char>`. */
static bool take_type(c_token *token) {
    enum { MAX_TOKENS = 16 };
    if (token->kind != TOKEN_NAME) return false;
    for (int i = 0;
         i < MAX_TOKENS && (token->kind == TOKEN_NAME || (token->kind == TOKEN_MARK && strchr(":<>", *token->start)));
         i++)
        next_token(token);
    return true;
}

/* Takes a number or a character inside any signs, casts and parentheses. On failure the token is left anywhere. */
static bool take_element(c_token *token, uint64_t *magnitude, bool *negative) {
    const char *closers[MAX_WRAPPERS];
    size_t open = 0;
    *negative = false;
    for (int i = 0; !integer_value(token, magnitude); i++) {
        if (i == MAX_WRAPPERS) return false;
        if (take_mark(token, "-")) {
            *negative = !*negative;
        } else if (take_type(token)) {
            closers[open] = *token->start == '{' ? "}" : ")";
            if (!take_mark(token, *closers[open++] == '}' ? "{" : "(")) return false;
        } else if (take_mark(token, "(")) {
            c_token after_cast = *token;
            if (take_type(&after_cast) && take_mark(&after_cast, ")"))
                *token = after_cast;
            else
                closers[open++] = ")";
        } else if (!take_mark(token, "+")) {
            return false;
        }
    }
    next_token(token);
    while (open)
        if (!take_mark(token, closers[--open])) return false;
    return true;
}

/* Takes an element that fits in `width` bytes, signed or not, and leaves the token alone if there is none. */
static bool take_value(c_token *token, size_t width, buffer *bytes) {
    c_token after = *token;
    uint64_t magnitude = 0, most = UINT64_MAX >> (64 - 8 * width);
    bool negative = false;
    if (!take_element(&after, &magnitude, &negative) || magnitude > (negative ? most / 2 + 1 : most)) return false;
    append(bytes, &(uint64_t){negative ? -magnitude : magnitude}, width); /* hosts, like models, are little-endian */
    *token = after;
    return true;
}

/* How many bytes each element has if a model's list starts here, otherwise 0. */
static size_t model_width(const c_token *start, buffer *scratch) {
    for (size_t width = 1; width <= sizeof(uint64_t); width *= 2) {
        c_token token = *start;
        scratch->size = 0;
        while (scratch->size < TFLITE_HEADER_BYTES && take_value(&token, width, scratch) && take_mark(&token, ",")) {
        }
        if (has_tflite_identifier(scratch)) return width;
    }
    return 0;
}

/* An array of rows goes on after "}, {". */
static bool take_row_break(c_token *token) {
    c_token after = *token;
    buffer scratch = {0};
    if (!take_mark(&after, "}") || !take_mark(&after, ",") || !take_mark(&after, "{") || after.kind != TOKEN_NUMBER ||
        model_width(&after, &scratch))
        return false;
    *token = after;
    return true;
}

static bool refuse_token(const char *wanted, const c_token *token) {
    size_t length = (size_t)(token->end - token->start);
    return REFUSE("expected %s, but got '%.*s'", wanted, length < 40 ? (int)length : 40, token->start);
}

static bool take_list(c_token *token, size_t width, bool in_braces, buffer *model) {
    for (bool after_comma = true;;) {
        if (after_comma && take_value(token, width, model))
            after_comma = take_mark(token, ",");
        else if (take_row_break(token))
            after_comma = true;
        else if (token->kind == TOKEN_END)
            return !in_braces || REFUSE("the file ends inside the model's array, after %zu bytes", model->size);
        else
            return *token->start == '}' || refuse_token(!after_comma ? "a comma"
                                                        : width == 1 ? "a byte such as 0x1c"
                                                                     : "a number",
                                                        token);
    }
}

/* Joins neighbouring strings, as the compiler does, and keeps them if they are a model. */
static bool take_strings(c_token *token, buffer *model) {
    buffer bytes = {0};
    c_token damaged = {0};
    for (; token->kind == TOKEN_STRING; next_token(token))
        if (!append_literal(token, &bytes) && !damaged.start) damaged = *token;
    /* A model starts with an offset, where a message that mentions TFL3 has letters. */
    if (!has_tflite_identifier(&bytes) || (uint8_t)text_of(&bytes)[3] >= '\t') return true;
    *model = bytes;
    if (damaged.start) *token = damaged;
    if (damaged.start) return REFUSE("a string of the model is not closed, or has an escape that is not one byte");
    if (token->kind == TOKEN_END) return true;
    return strchr(";,)}", *token->start) || token->kind == TOKEN_NAME || *token->start == '#' ||
           refuse_token("the end of the model's string", token);
}

static size_t line_of(const char *text, const c_token *token) {
    size_t line = 1;
    for (; text < token->start; text++) line += *text == '\n';
    return line;
}

static bool refuse_for_no_model(const char *text) {
    if (strstr(text, "#embed") || strstr(text, "incbin") || strstr(text, "INCBIN") || strstr(text, ".inc\""))
        return REFUSE("it takes its bytes from another file; give that file");
    return REFUSE("expected a C array of a .tflite file, but no array has 'TFL3' at bytes 4 to 7%s",
                  strstr(text, "extern ") ? "; if this file only declares it, give the one that defines it" : "");
}

static bool find_model(c_token *token, buffer *model) {
    buffer scratch = {0};
    for (bool in_braces = false; token->kind != TOKEN_END;) {
        buffer found = {0};
        size_t width = model_width(token, &scratch);
        if (width) {
            if (!take_list(token, width, in_braces, &found)) return false;
        } else if (token->kind == TOKEN_STRING) {
            if (!take_strings(token, &found)) return false;
        } else {
            if (*token->start == '{' || *token->start == '}') in_braces = *token->start == '{';
            next_token(token);
        }
        if (found.size && model->size) return REFUSE("expected one model in the file, but here ends a second");
        if (found.size) *model = found;
    }
    return true;
}

bool parse_c_array(const void *bytes, size_t size, buffer *model) {
    word_list lines;
    if (!parse_lines(bytes, size, &lines)) return false;
    buffer joined = {0};
    for (size_t i = 0; i < lines.count; i++) append_text(&joined, "%s%s", i ? "\n" : "", lines.words[i]);
    const char *text = text_of(&joined);
    c_token token = {.end = text};
    next_token(&token);
    *model = (buffer){0};
    if (!find_model(&token, model)) return REFUSE_IN(format_text("line %zu", line_of(text, &token)));
    return model->size || refuse_for_no_model(text);
}
