/* Shows a long search's progress on a terminal. */
#ifndef SNUG_TOOLS_PROGRESS_H
#define SNUG_TOOLS_PROGRESS_H

#include "plan/pack.h"

/* Limits that report to stderr if it is a terminal. */
snug_search_limits limits_with_progress(uint64_t effort);
void clear_progress(void);

#endif
