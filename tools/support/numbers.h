/* Whole numbers as people type them. */
#ifndef SNUG_TOOLS_NUMBERS_H
#define SNUG_TOOLS_NUMBERS_H

#include "support/failure.h"

/* Digits alone, up to `most`. The caller words any failure. */
bool parse_whole_number(const char *text, uint64_t most, uint64_t *number);

/* Bytes below 4 GiB, perhaps as 32k or 2m. */
bool parse_size(const char *text, size_t *bytes);

#endif
