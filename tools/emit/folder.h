/* Keeps a folder of compiled models consistent with what earlier commands left in it. */
#ifndef SNUG_TOOLS_FOLDER_H
#define SNUG_TOOLS_FOLDER_H

#include "support/failure.h"

/* The comment by which the header of a shared arena is known. */
#define SHARED_HEADER_PURPOSE "The exact memory in which these models start together."

/* Stages a copy of one of the runtime's sources, marked as Snug's, and its folder. */
bool stage_runtime_copy(const char *path, const buffer *text);

/* Commits the staged models, unless that would leave the header of a shared arena untrue. Runtime sources that another
 * version left would not build beside this one's, so they are removed, with a word on stderr. */
bool commit_compiled_folder(const char *folder);

#endif
