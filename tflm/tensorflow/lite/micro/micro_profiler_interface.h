/* What an interpreter tells a profiler: each kernel call is an event, tagged with its operator's name. */
#ifndef SNUG_TFLM_MICRO_MICRO_PROFILER_INTERFACE_H
#define SNUG_TFLM_MICRO_MICRO_PROFILER_INTERFACE_H

#include "tensorflow/lite/micro/compatibility.h"

namespace tflite {

class MicroProfilerInterface {
  public:
    virtual ~MicroProfilerInterface() = default;
    virtual uint32_t BeginEvent(const char *tag) = 0;
    virtual void EndEvent(uint32_t handle) = 0;

    TF_LITE_REMOVE_VIRTUAL_DELETE
};

} // namespace tflite

#endif
