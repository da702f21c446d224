/* The lists of operators that an interpreter loads its model with. */
#ifndef SNUG_TFLM_MICRO_MICRO_OP_RESOLVER_H
#define SNUG_TFLM_MICRO_MICRO_OP_RESOLVER_H

#include "tensorflow/lite/micro/kernels/micro_ops.h"
#include "tensorflow/lite/micro/micro_log.h"
#include "tensorflow/lite/schema/schema_generated.h"

namespace tflite {

class MicroOpResolver {
  public:
    unsigned GetRegistrationLength() const { return operator_count_ + custom_count_; }

  protected:
    constexpr MicroOpResolver(const snug_operator **operators, const snug_custom_operator **customs, unsigned capacity)
        : operators_(operators), customs_(customs), capacity_(capacity) {}
    MicroOpResolver(const MicroOpResolver &) = delete;

    /* Copies the entries, and keeps its own memory. */
    MicroOpResolver &operator=(const MicroOpResolver &other) {
        if (this == &other) return *this;
        operator_count_ = other.operator_count_;
        custom_count_ = other.custom_count_;
        memcpy(operators_, other.operators_, operator_count_ * sizeof(void *));
        memcpy(customs_, other.customs_, custom_count_ * sizeof(void *));
        return *this;
    }

    TfLiteStatus Append(const TFLMRegistration &registration) {
        const snug_operator *op = registration.snug_does_not_run_custom_kernels_written_for_tflm;
        for (unsigned i = 0; i < operator_count_; i++) {
            if (operators_[i] != op) continue;
            MicroPrintf("Snug: operator %u of the resolver was added a second time", i);
            return kTfLiteError;
        }
        TF_LITE_ENSURE_STATUS(RequireRoom());
        operators_[operator_count_++] = op;
        return kTfLiteOk;
    }

    TfLiteStatus Append(const snug_custom_operator *custom) {
        TF_LITE_ENSURE_STATUS(RequireRoom());
        customs_[custom_count_++] = custom;
        return kTfLiteOk;
    }

  private:
    friend class MicroInterpreter;

    TfLiteStatus RequireRoom() const {
        if (GetRegistrationLength() < capacity_) return kTfLiteOk;
        MicroPrintf("Snug: the resolver is full; raise the %u in MicroMutableOpResolver<%u>", capacity_, capacity_);
        return kTfLiteError;
    }

    const snug_operator **operators_;
    const snug_custom_operator **customs_;
    unsigned capacity_, operator_count_ = 0, custom_count_ = 0;
};

using OpResolver = MicroOpResolver;

} // namespace tflite

#endif
