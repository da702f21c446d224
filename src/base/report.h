/* Writes error messages without stdio. */
#ifndef SNUG_BASE_REPORT_H
#define SNUG_BASE_REPORT_H

#include "base/compiler.h"
#include <snug/status.h>
#include <stdarg.h>

#if defined(__GNUC__)
#define SNUG_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#else
#define SNUG_PRINTF(format_at, first_at)
#endif

/* Returns from the calling function if `call` fails. */
#define SNUG_TRY(call)                      \
    do {                                    \
        snug_status tried = (call);         \
        if (tried != SNUG_OK) return tried; \
    } while (0)

/* Formats take %d (int), %u (unsigned), %zu and %s. int32_t is long on Arm, so cast it. Characters that are not
 * printable ASCII become '?', and a message that does not fit ends in "...". `error` may be NULL. */
snug_status snug_fail(snug_error *error, snug_status status, const char *format, ...) SNUG_PRINTF(3, 4);
void snug_append(snug_error *error, const char *format, ...) SNUG_PRINTF(2, 3);
void snug_append_list(snug_error *error, const char *format, va_list arguments);

#endif
