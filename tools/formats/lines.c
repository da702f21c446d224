#include "formats/lines.h"

#include <string.h>

bool parse_lines(const void *bytes, size_t size, word_list *lines) {
    buffer text = {0};
    append(&text, bytes, size);
    if (strlen(text.data) != size)
        return REFUSE("expected UTF-8 text, but it has a zero byte, as UTF-16 and binary files do");
    char *at = text.data + (after_byte_order_mark(text.data) - text.data);
    *lines = (word_list){0};
    while (*at) {
        char *end = at + strcspn(at, "\r\n");
        add_word(lines, at);
        at = end + (*end != 0) + starts_with(end, "\r\n");
        *end = 0;
    }
    while (lines->count && !lines->words[lines->count - 1][strspn(lines->words[lines->count - 1], " \t")])
        lines->count--;
    return true;
}
