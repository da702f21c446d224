/* A handle on a model's resource variables, which Snug keeps in the interpreter's own arena. */
#ifndef SNUG_TFLM_MICRO_MICRO_RESOURCE_VARIABLE_H
#define SNUG_TFLM_MICRO_MICRO_RESOURCE_VARIABLE_H

#include "tensorflow/lite/c/common.h"
#include "tensorflow/lite/micro/micro_allocator.h"

namespace tflite {

class MicroResourceVariables {
  public:
    static MicroResourceVariables *Create(MicroAllocator *allocator, int /* most variables */) {
        void *place = allocator ? allocator->AllocatePersistentBuffer(sizeof(MicroResourceVariables)) : nullptr;
        return place ? new (place) MicroResourceVariables : nullptr;
    }

    /* Returns all of the model's state to what it was after loading. */
    TfLiteStatus ResetAll() { return !net_ || snug_reset(net_) == SNUG_OK ? kTfLiteOk : kTfLiteError; }

  private:
    friend class MicroInterpreter;
    static void *operator new(size_t, void *place) { return place; }

    snug_net *net_ = nullptr;
};

} // namespace tflite

#endif
