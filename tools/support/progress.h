/* Shows the progress of long work on a terminal. */
#ifndef SNUG_TOOLS_PROGRESS_H
#define SNUG_TOOLS_PROGRESS_H

#include "plan/pack.h"

/* Limits that report to stderr if it is a terminal. */
snug_search_limits limits_with_progress(uint64_t effort);
void show_files_done(size_t done, size_t total); /* likewise */
void clear_progress(void);

#endif
