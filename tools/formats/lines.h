/* A text file as lines. */
#ifndef SNUG_TOOLS_LINES_H
#define SNUG_TOOLS_LINES_H

#include "support/failure.h"

/* Lines of UTF-8, ended in any of the three ways, without a byte order mark or blank lines at the end. */
bool parse_lines(const void *bytes, size_t size, word_list *lines);

#endif
