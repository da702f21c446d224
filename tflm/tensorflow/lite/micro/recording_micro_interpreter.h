/* An interpreter on a RecordingMicroAllocator. */
#ifndef SNUG_TFLM_MICRO_RECORDING_MICRO_INTERPRETER_H
#define SNUG_TFLM_MICRO_RECORDING_MICRO_INTERPRETER_H

#include "tensorflow/lite/micro/micro_interpreter.h"
#include "tensorflow/lite/micro/recording_micro_allocator.h"

namespace tflite {

class RecordingMicroInterpreter : public MicroInterpreter {
  public:
    /* `rest` is what MicroInterpreter takes after its allocator. */
    template <typename... Rest>
    RecordingMicroInterpreter(const Model *model, const MicroOpResolver &resolver, RecordingMicroAllocator *allocator,
                              Rest... rest)
        : MicroInterpreter(model, resolver, allocator, rest...) {}

    template <typename... Rest>
    RecordingMicroInterpreter(const Model *model, const MicroOpResolver &resolver, uint8_t *arena, size_t bytes,
                              Rest... rest)
        : MicroInterpreter(model, resolver, RecordingMicroAllocator::Create(arena, bytes), rest...) {
        OwnAllocator();
    }

    const RecordingMicroAllocator &GetMicroAllocator() const {
        return static_cast<const RecordingMicroAllocator &>(allocator());
    }
};

} // namespace tflite

#endif
