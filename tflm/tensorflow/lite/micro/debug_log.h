/* Where all text goes. A program may define DebugLog itself; the default is in platform.c. */
#ifndef SNUG_TFLM_MICRO_DEBUG_LOG_H
#define SNUG_TFLM_MICRO_DEBUG_LOG_H

#include <stdarg.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

void DebugLog(const char *format, va_list arguments);
int DebugVsnprintf(char *buffer, size_t bytes, const char *format, va_list arguments);

#ifdef __cplusplus
}
#endif

#endif
