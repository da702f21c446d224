/* A resolver that links every operator. */
#ifndef SNUG_TFLM_MICRO_ALL_OPS_RESOLVER_H
#define SNUG_TFLM_MICRO_ALL_OPS_RESOLVER_H

#include "tensorflow/lite/micro/micro_mutable_op_resolver.h"

namespace snug_tflm {
#define SNUG_TFLM_ROW(method, ...) k##method,
enum class Operators : unsigned { SNUG_TFLM_BUILTINS(SNUG_TFLM_ROW) SNUG_TFLM_NAMED(SNUG_TFLM_ROW) kCount };
#undef SNUG_TFLM_ROW
constexpr unsigned kRoomForCustomOperators = 8;
constexpr unsigned kRoomForAllOperators = static_cast<unsigned>(Operators::kCount) + kRoomForCustomOperators;
} // namespace snug_tflm

namespace tflite {

class AllOpsResolver : public MicroMutableOpResolver<snug_tflm::kRoomForAllOperators> {
  public:
    AllOpsResolver() {
#define SNUG_TFLM_ROW(method, name, op, ...) &snug_op_##op,
#define SNUG_TFLM_NAMED_ROW(method, name, op) &snug_op_##op,
        static const snug_operator *const all[] = {SNUG_TFLM_BUILTINS(SNUG_TFLM_ROW)
                                                       SNUG_TFLM_NAMED(SNUG_TFLM_NAMED_ROW)};
#undef SNUG_TFLM_ROW
#undef SNUG_TFLM_NAMED_ROW
        for (const snug_operator *op : all) Append(TFLMRegistration{op});
    }
};

} // namespace tflite

#endif
