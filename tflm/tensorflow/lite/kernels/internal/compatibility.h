/* Checks that stop the program. NDEBUG turns off those named DCHECK. */
#ifndef SNUG_TFLM_KERNELS_INTERNAL_COMPATIBILITY_H
#define SNUG_TFLM_KERNELS_INTERNAL_COMPATIBILITY_H

#include "tensorflow/lite/micro/micro_log.h"

namespace snug_tflm {
[[noreturn]] inline void Halt(const char *file, int line) {
    MicroPrintf("%s:%d: check failed", file, line);
    abort();
}
} // namespace snug_tflm

#define TFLITE_ABORT ::snug_tflm::Halt(__FILE__, __LINE__)
#ifdef NDEBUG
#define TFLITE_ASSERT_FALSE static_cast<void>(0)
#else
#define TFLITE_ASSERT_FALSE TFLITE_ABORT
#endif

#define TFLITE_CHECK(condition) ((condition) ? static_cast<void>(0) : TFLITE_ABORT)
#define TFLITE_CHECK_EQ(a, b) TFLITE_CHECK((a) == (b))
#define TFLITE_CHECK_NE(a, b) TFLITE_CHECK((a) != (b))
#define TFLITE_CHECK_GE(a, b) TFLITE_CHECK((a) >= (b))
#define TFLITE_CHECK_GT(a, b) TFLITE_CHECK((a) > (b))
#define TFLITE_CHECK_LE(a, b) TFLITE_CHECK((a) <= (b))
#define TFLITE_CHECK_LT(a, b) TFLITE_CHECK((a) < (b))

#define TFLITE_DCHECK(condition) ((condition) ? static_cast<void>(0) : TFLITE_ASSERT_FALSE)
#define TFLITE_DCHECK_EQ(a, b) TFLITE_DCHECK((a) == (b))
#define TFLITE_DCHECK_NE(a, b) TFLITE_DCHECK((a) != (b))
#define TFLITE_DCHECK_GE(a, b) TFLITE_DCHECK((a) >= (b))
#define TFLITE_DCHECK_GT(a, b) TFLITE_DCHECK((a) > (b))
#define TFLITE_DCHECK_LE(a, b) TFLITE_DCHECK((a) <= (b))
#define TFLITE_DCHECK_LT(a, b) TFLITE_DCHECK((a) < (b))

#endif
