/* A resolver that links only the operators that are added to it. */
#ifndef SNUG_TFLM_MICRO_MICRO_MUTABLE_OP_RESOLVER_H
#define SNUG_TFLM_MICRO_MICRO_MUTABLE_OP_RESOLVER_H

#include "tensorflow/lite/kernels/internal/compatibility.h"
#include "tensorflow/lite/micro/micro_error_reporter.h"
#include "tensorflow/lite/micro/micro_op_resolver.h"

namespace tflite {

template <unsigned Capacity> class MicroMutableOpResolver : public MicroOpResolver {
  public:
    constexpr MicroMutableOpResolver() : MicroOpResolver(operator_room_, custom_room_, Capacity) {}
    explicit constexpr MicroMutableOpResolver(ErrorReporter *) : MicroMutableOpResolver() {}
    MicroMutableOpResolver(const MicroMutableOpResolver &other) : MicroMutableOpResolver() { *this = other; }
    MicroMutableOpResolver &operator=(const MicroMutableOpResolver &) = default;

#define SNUG_TFLM_ROW(method, name, op, code) \
    TfLiteStatus Add##method(const TFLMRegistration &registration = Register_##name()) { return Append(registration); }
    SNUG_TFLM_BUILTINS(SNUG_TFLM_ROW)
#undef SNUG_TFLM_ROW

#define SNUG_TFLM_ROW(method, name, op) \
    TfLiteStatus Add##method(const TFLMRegistration *registration = Register_##name()) { return Append(*registration); }
    SNUG_TFLM_NAMED(SNUG_TFLM_ROW)
#undef SNUG_TFLM_ROW

    /* Adds nothing, as in a TFLM that was built without the NPU. A model that needs it is refused by name. */
    TfLiteStatus AddEthosU() { return kTfLiteOk; }

    /* The oldest spelling, with the operator's least and greatest version. */
    TfLiteStatus AddBuiltin(BuiltinOperator, const TFLMRegistration &registration, int = 1, int = 1) {
        return Append(registration);
    }

    /* These two know their own names. The second is an operator written for snug/kernel.h. */
    TfLiteStatus AddCustom(const char *, snug_tflm::Registration *registration) { return Append(*registration); }
    TfLiteStatus AddCustom(const char *, const snug_custom_operator *custom) { return Append(custom); }

    template <bool Supported = false> TfLiteStatus AddCustom(const char *, const TFLMRegistration *) {
        static_assert(Supported, "Snug does not run custom kernels written for TFLM: see its docs/custom-operators.md");
        return kTfLiteError;
    }

  private:
    const snug_operator *operator_room_[Capacity ? Capacity : 1] = {};
    const snug_custom_operator *custom_room_[Capacity ? Capacity : 1] = {};
};

} // namespace tflite

#endif
