/* Paths as text. */
#ifndef SNUG_TOOLS_PATHS_H
#define SNUG_TOOLS_PATHS_H

#include <stdbool.h>

#define C_EXTENSIONS ".c .cc .cpp .cxx .c++ .h .hh .hpp .hxx .inc .inl .ino"

/* True if the path ends in one of `extensions`, as in ".jpg .jpeg", in any case. */
bool has_extension(const char *path, const char *extensions);
bool is_separator(char c); /* a slash, or on Windows also a backslash */
const char *file_name_of(const char *path);
const char *folder_of(const char *path); /* what comes before the file's name: "" or text that ends in a slash */

#endif
