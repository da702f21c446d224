/* Writes error messages without stdio. */
#ifndef SNUG_BASE_REPORT_H
#define SNUG_BASE_REPORT_H

#include "base/compiler.h"
#include <snug/status.h>
#include <stdarg.h>

#if defined(__GNUC__) && !defined(SNUG_NO_MESSAGES) && !defined(_WIN32) /* where GCC would check by older rules */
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

/* A build with SNUG_NO_MESSAGES leaves every message empty. Each function that takes a format then gets a macro of its
 * own name, which passes SNUG_UNSAID instead, so that neither the text nor its arguments are compiled in. */
#ifdef SNUG_NO_MESSAGES
enum { SNUG_HAS_MESSAGES = 0 };
static inline const char *snug_unsaid(const char *format, ...) { return format; }
#define SNUG_UNSAID(...) (0 ? snug_unsaid(__VA_ARGS__) : NULL)
#define snug_fail(error, status, ...) snug_fail(error, status, SNUG_UNSAID(__VA_ARGS__))
#define snug_append(error, ...) ((void)(error), (void)SNUG_UNSAID(__VA_ARGS__))
#else
enum { SNUG_HAS_MESSAGES = 1 };
#endif

#endif
