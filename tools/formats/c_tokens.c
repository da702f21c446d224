#include "formats/c_tokens.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char *after(const char *at, const char *ending) {
    for (; *at; at++)
        if (*at == *ending && starts_with(at, ending)) return at + strlen(ending);
    return at;
}

static const char *after_blanks(const char *at) {
    for (;;)
        if (isspace((unsigned char)*at) || *at == '\\')
            at++;
        else if (*at == '/' && (at[1] == '*' || at[1] == '/'))
            at = after(at + 2, at[1] == '*' ? "*/" : "\n");
        else
            return at;
}

/* An open one ends with its line, as the apostrophe in an #error must. */
static const char *after_literal(const char *quote) {
    const char *at = quote + 1;
    while (*at && *at != *quote && *at != '\n') at += *at == '\\' && at[1] ? 2 : 1;
    return at + (*at == *quote);
}

void next_token(c_token *token) {
    const char *start = after_blanks(token->end), *end = start;
    if (starts_with(start, "u8\"")) end = start += 2;
    c_token_kind kind = isdigit((unsigned char)*start) ? TOKEN_NUMBER : TOKEN_NAME;
    while (is_word_character(*end) || (kind == TOKEN_NUMBER && *end == '\'' && is_word_character(end[1]))) end++;
    if (end > start && end[-1] == 'R' && *end == '"') { /* a raw string, which cannot hold a model */
        end = after(end, format_text(")%.*s\"", (int)strcspn(end + 1, "(\n"), end + 1));
    } else if (end == start && (*start == '"' || *start == '\'')) {
        kind = *start == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
        end = after_literal(start);
    } else if (end == start) {
        kind = *start ? TOKEN_MARK : TOKEN_END;
        end += *start != 0;
    }
    *token = (c_token){kind, start, end};
}

/* Reads what follows a backslash. The result is above 255 for anything but one byte. */
static unsigned long take_escape(const char **at) {
    static const char letters[] = "abefnrtv\\'\"?", meanings[] = "\a\b\033\f\n\r\t\v\\'\"?";
    bool is_hex = **at == 'x';
    const char *digits = *at + is_hex, *letter = **at ? strchr(letters, **at) : NULL;
    size_t length = strspn(digits, is_hex ? "0123456789abcdefABCDEF" : "01234567");
    if (!is_hex && length > 3) length = 3;
    *at = digits + (letter ? 1 : length);
    char text[12] = {0};
    if (!length || length >= sizeof text) return letter ? (uint8_t)meanings[letter - letters] : UINT8_MAX + 1;
    return strtoul(memcpy(text, digits, length), NULL, is_hex ? 16 : 8);
}

bool append_literal(const c_token *token, buffer *bytes) {
    const char *at = token->start + 1;
    bool valid = true;
    while (at < token->end && *at != *token->start) {
        if (starts_with(at, "\\\n")) {
            at += 2;
            continue;
        }
        unsigned long value = (uint8_t)*at++;
        if (value == '\\') value = take_escape(&at);
        valid = valid && value <= UINT8_MAX;
        append(bytes, &(uint8_t){(uint8_t)value}, 1);
    }
    return valid && at < token->end;
}

static bool character_value(const c_token *token, uint64_t *value) {
    const char *at = token->start + 1;
    if (at == token->end) return false;
    *value = (uint8_t)*at++;
    if (*value == '\\') *value = take_escape(&at);
    return *value <= UINT8_MAX && *at == '\'' && at + 1 == token->end;
}

bool integer_value(const c_token *token, uint64_t *value) {
    if (token->kind == TOKEN_CHARACTER) return character_value(token, value);
    char text[96], *end = text;
    if (token->kind != TOKEN_NUMBER || token->end - token->start >= (ptrdiff_t)sizeof text) return false;
    for (const char *at = token->start; at < token->end; at++)
        if (*at != '\'') *end++ = *at;
    *end = 0;
    bool is_binary = starts_with(text, "0b") || starts_with(text, "0B");
    errno = 0;
    *value = strtoull(text + (is_binary ? 2 : 0), &end, is_binary ? 2 : 0);
    return !errno && !end[strspn(end, "uUlL")];
}
