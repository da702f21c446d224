/* How the command's functions fail: they return false, and leave one line that says why. */
#ifndef SNUG_TOOLS_FAILURE_H
#define SNUG_TOOLS_FAILURE_H

#include "support/buffer.h"

void set_failure(const char *format, ...) SNUG_PRINTF(1, 2);
const char *failure_message(void); /* lasts until release_everything */

#define REFUSE(...) (set_failure(__VA_ARGS__), false)

/* Puts the place of the latest failure before its message. */
#define REFUSE_IN(place) REFUSE("%s: %s", place, failure_message())

#endif
