/* What a sketch includes to make Arduino find the library. It sends the log to Serial, and profiles in microseconds.
 * A sketch is linked before its libraries, so these definitions win over those of platform.c. */
#ifndef SNUG_TFLM_TENSORFLOWLITE_H
#define SNUG_TFLM_TENSORFLOWLITE_H

#include "tensorflow/lite/micro/micro_log.h"

#ifdef ARDUINO
#include <Arduino.h>

extern "C" {

__attribute__((weak)) void InitializeTarget() { Serial.begin(9600); }
__attribute__((weak)) uint32_t ticks_per_second() { return 1000000; }
__attribute__((weak)) uint32_t GetCurrentTimeTicks() { return static_cast<uint32_t>(micros()); }

__attribute__((weak)) void DebugLog(const char *format, va_list arguments) {
    char line[320];
    DebugVsnprintf(line, sizeof line, format, arguments);
    Serial.print(line);
}
}
#endif

#endif
