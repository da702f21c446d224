/* How older programs take messages. */
#ifndef SNUG_TFLM_CORE_API_ERROR_REPORTER_H
#define SNUG_TFLM_CORE_API_ERROR_REPORTER_H

#include "tensorflow/lite/micro/compatibility.h"
#include <stdarg.h>

namespace tflite {

class ErrorReporter {
  public:
    virtual ~ErrorReporter() = default;
    virtual int Report(const char *format, va_list arguments) = 0;

    int Report(const char *format, ...) {
        va_list arguments;
        va_start(arguments, format);
        const int result = Report(format, arguments);
        va_end(arguments);
        return result;
    }

    TF_LITE_REMOVE_VIRTUAL_DELETE
};

} // namespace tflite

#ifdef TF_LITE_STRIP_ERROR_STRINGS
#define TF_LITE_REPORT_ERROR(reporter, ...)
#else
#define TF_LITE_REPORT_ERROR(reporter, ...)                                    \
    do {                                                                       \
        static_cast<::tflite::ErrorReporter *>(reporter)->Report(__VA_ARGS__); \
    } while (false)
#endif

#endif
