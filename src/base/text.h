/* Compares names. The C library's strcmp is tuned for speed, and on Arm takes over 700 bytes of flash. */
#ifndef SNUG_BASE_TEXT_H
#define SNUG_BASE_TEXT_H

#include <stdbool.h>

static inline bool snug_same_text(const char *a, const char *b) {
    while (*a && *a == *b) a++, b++;
    return *a == *b;
}

#endif
