/* Bytes that grow, and the making of text. */
#ifndef SNUG_TOOLS_BUFFER_H
#define SNUG_TOOLS_BUFFER_H

#include "base/report.h"
#include "support/memory.h"
#include <stdbool.h>
#include <stdint.h>

/* All zero is empty. Once anything has been appended, `data` is 16-aligned and a 0 follows its bytes. */
typedef struct buffer {
    char *data;
    size_t size, capacity;
} buffer;

void *extend(buffer *bytes, size_t count); /* returns the new bytes, which are zeroed */
void append(buffer *bytes, const void *data, size_t count);
void append_text(buffer *text, const char *format, ...) SNUG_PRINTF(2, 3);
void append_text_list(buffer *text, const char *format, va_list values) SNUG_PRINTF(2, 0);
const char *text_of(const buffer *text); /* "" when empty */
bool has_same_bytes(const buffer *first, const buffer *second);

typedef struct word_list {
    const char **words;
    size_t count;
} word_list;

void add_word(word_list *list, const char *word);
bool has_word(const word_list *list, const char *word);

bool starts_with(const char *text, const char *start);
const char *after_byte_order_mark(const char *text); /* the text itself if it has none */
bool is_word_character(char c);                      /* a letter, a digit or an underscore */
bool is_identifier(const char *text);

char *format_text(const char *format, ...) SNUG_PRINTF(1, 2);
const char *with_commas(uint64_t number);
static inline const char *plural(size_t count) { return count == 1 ? "" : "s"; }

/* Reads the first character, and returns how many bytes it has, or 0 if they are not UTF-8. */
size_t decode_utf8(const char *text, uint32_t *point);

/* Untrusted text as one line of valid UTF-8: control characters, those that reorder text, and bytes that are not UTF-8
 * become \xNN. */
const char *printable(const char *text);

/* Untrusted text with an underscore for each byte that is not a letter, a digit or one of `also`. */
char *restricted_to(const char *text, const char *also);

#endif
