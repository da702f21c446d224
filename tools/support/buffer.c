#include "support/buffer.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

void *extend(buffer *bytes, size_t count) {
    if (!bytes->data || bytes->size + count >= bytes->capacity) {
        bytes->capacity = bytes->size * 2 + count + 1;
        bytes->data = reallocate(bytes->data, bytes->capacity);
    }
    void *added = memset(bytes->data + bytes->size, 0, count + 1);
    bytes->size += count;
    return added;
}

void append(buffer *bytes, const void *data, size_t count) {
    void *added = extend(bytes, count);
    if (count) memcpy(added, data, count);
}

void append_text_list(buffer *text, const char *format, va_list values) {
    va_list again;
    va_copy(again, values);
    size_t length = (size_t)vsnprintf(NULL, 0, format, again);
    va_end(again);
    vsnprintf(extend(text, length), length + 1, format, values);
}

void append_text(buffer *text, const char *format, ...) {
    va_list values;
    va_start(values, format);
    append_text_list(text, format, values);
    va_end(values);
}

const char *text_of(const buffer *text) { return text->data ? text->data : ""; }

bool has_same_bytes(const buffer *first, const buffer *second) {
    return first->size == second->size && !memcmp(text_of(first), text_of(second), first->size);
}

void add_word(word_list *list, const char *word) {
    if (!(list->count & (list->count - 1))) /* full at each power of two */
        list->words = reallocate(list->words, (2 * list->count + 1) * sizeof *list->words);
    list->words[list->count++] = word;
}

bool has_word(const word_list *list, const char *word) {
    for (size_t i = 0; i < list->count; i++)
        if (!strcmp(list->words[i], word)) return true;
    return false;
}

bool starts_with(const char *text, const char *start) { return !strncmp(text, start, strlen(start)); }
const char *after_byte_order_mark(const char *text) { return text + (starts_with(text, "\xef\xbb\xbf") ? 3 : 0); }
bool is_word_character(char c) { return isalnum((unsigned char)c) || c == '_'; }

bool is_identifier(const char *text) {
    return *text && !isdigit((unsigned char)*text) && !strcmp(text, restricted_to(text, "_"));
}

char *format_text(const char *format, ...) {
    buffer text = {0};
    va_list values;
    va_start(values, format);
    append_text_list(&text, format, values);
    va_end(values);
    return text.data;
}

const char *with_commas(uint64_t number) {
    const char *groups = "";
    for (; number >= 1000; number /= 1000) groups = format_text(",%03" PRIu64 "%s", number % 1000, groups);
    return format_text("%" PRIu64 "%s", number, groups);
}

size_t decode_utf8(const char *text, uint32_t *point) {
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const uint8_t *at = (const uint8_t *)text;
    *point = *at;
    if (*at < 0xc0 || *at > 0xf4) return *at < 0x80;
    size_t length = 2 + (size_t)(*at >= 0xe0) + (size_t)(*at >= 0xf0);
    *point &= 0x7fu >> length;
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80) return 0;
        *point = *point << 6 | (at[i] & 0x3fu);
    }
    bool is_surrogate = *point >= 0xd800 && *point <= 0xdfff;
    return *point < least[length] || *point > 0x10ffff || is_surrogate ? 0 : length;
}

/* The bytes in the character at `at`, or 0 if it is invalid or not safe to show. */
static size_t printable_length(const uint8_t *at) {
    uint32_t point = 0;
    size_t length = decode_utf8((const char *)at, &point);
    bool is_control = point < ' ' || (point >= 0x7f && point < 0xa0);
    bool reorders = (point >= 0x2028 && point <= 0x202e) || (point >= 0x2066 && point <= 0x2069);
    return is_control || reorders ? 0 : length;
}

const char *printable(const char *text) {
    buffer shown = {0};
    for (const uint8_t *at = (const uint8_t *)text; *at;) {
        size_t length = printable_length(at);
        append(&shown, at, length);
        if (!length) append_text(&shown, "\\x%02x", *at++);
        at += length;
    }
    return text_of(&shown);
}

char *restricted_to(const char *text, const char *also) {
    char *copy = format_text("%s", text);
    for (char *at = copy; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr(also, *at)) *at = '_';
    return copy;
}
