/* Defaults for what TFLM leaves to the platform. Each is weak, so a program's own definition wins.
 * This is C, so that Snug builds without a C++ compiler; the headers give these functions C linkage. */
#include "tensorflow/lite/micro/cortex_m_generic/debug_log_callback.h"
#include "tensorflow/lite/micro/debug_log.h"
#include <stdint.h>
#include <stdio.h>
#include <time.h>

#define WEAK __attribute__((weak))

enum { LINE_BYTES = 320 };

static DebugLogCallback log_callback;

WEAK void RegisterDebugLogCallback(DebugLogCallback callback) { log_callback = callback; }

WEAK int DebugVsnprintf(char *buffer, size_t bytes, const char *format, va_list arguments) {
    return vsnprintf(buffer, bytes, format, arguments);
}

WEAK void DebugLog(const char *format, va_list arguments) {
    if (log_callback) {
        char line[LINE_BYTES];
        vsnprintf(line, sizeof line, format, arguments);
        log_callback(line);
    } else {
        vfprintf(stderr, format, arguments);
    }
}

WEAK void InitializeTarget(void) {}

/* Bare metal has no standard clock, so there every event takes no time until the program defines these. */
#if defined(__linux__) || defined(__APPLE__) || defined(_WIN32) || defined(ESP_PLATFORM)
WEAK uint32_t ticks_per_second(void) { return CLOCKS_PER_SEC; }
WEAK uint32_t GetCurrentTimeTicks(void) { return (uint32_t)clock(); }
#else
WEAK uint32_t ticks_per_second(void) { return 0; }
WEAK uint32_t GetCurrentTimeTicks(void) { return 0; }
#endif
