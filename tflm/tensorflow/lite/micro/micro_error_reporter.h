/* An ErrorReporter that writes as MicroPrintf does. */
#ifndef SNUG_TFLM_MICRO_MICRO_ERROR_REPORTER_H
#define SNUG_TFLM_MICRO_MICRO_ERROR_REPORTER_H

#include "tensorflow/lite/core/api/error_reporter.h"
#include "tensorflow/lite/micro/micro_log.h"

namespace tflite {

class MicroErrorReporter : public ErrorReporter {
  public:
    using ErrorReporter::Report;
    int Report(const char *format, va_list arguments) override {
        VMicroPrintf(format, arguments);
        return 0;
    }
};

inline ErrorReporter *GetMicroErrorReporter() {
    static MicroErrorReporter reporter;
    return &reporter;
}

} // namespace tflite

#endif
