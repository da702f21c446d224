/* MicroPrintf writes one line through DebugLog, unless TF_LITE_STRIP_ERROR_STRINGS is defined. */
#ifndef SNUG_TFLM_MICRO_MICRO_LOG_H
#define SNUG_TFLM_MICRO_MICRO_LOG_H

#include "tensorflow/lite/micro/compatibility.h"
#include "tensorflow/lite/micro/debug_log.h"

namespace snug_tflm {
inline void Write(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    DebugLog(format, arguments);
    va_end(arguments);
}
} // namespace snug_tflm

#ifdef TF_LITE_STRIP_ERROR_STRINGS
inline void VMicroPrintf(const char *, va_list) {}
template <typename... Arguments> void MicroPrintf(const char *, Arguments...) {}
#else
inline void VMicroPrintf(const char *format, va_list arguments) {
    DebugLog(format, arguments);
    snug_tflm::Write("\r\n");
}

inline void MicroPrintf(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    VMicroPrintf(format, arguments);
    va_end(arguments);
}
#endif

inline int MicroVsnprintf(char *buffer, size_t bytes, const char *format, va_list arguments) {
    return DebugVsnprintf(buffer, bytes, format, arguments);
}

inline int MicroSnprintf(char *buffer, size_t bytes, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = DebugVsnprintf(buffer, bytes, format, arguments);
    va_end(arguments);
    return length;
}

/* The older form. */
inline void DebugLog(const char *text) { snug_tflm::Write("%s", text); }

#endif
