/* The Register_ functions. Each links its operator only into a program that calls it. */
#ifndef SNUG_TFLM_MICRO_KERNELS_MICRO_OPS_H
#define SNUG_TFLM_MICRO_KERNELS_MICRO_OPS_H

#include "tensorflow/lite/c/common.h"
#include "tensorflow/lite/schema/operator_table.h"
#include <snug/operators.h>

struct TFLMRegistration {
    const snug_operator *snug_does_not_run_custom_kernels_written_for_tflm;
};
using TfLiteRegistration = TFLMRegistration;
using TfLiteRegistration_V1 = TFLMRegistration;

namespace snug_tflm {

/* A type of its own, so that AddCustom can tell one of Snug's operators from a program's kernel. */
struct Registration : TFLMRegistration {
    explicit constexpr Registration(const snug_operator *op) : TFLMRegistration{op} {}
};

} // namespace snug_tflm

#define SNUG_TFLM_BY_VALUE(name, op) \
    inline TFLMRegistration Register_##name() { return {&snug_op_##op}; }
#define SNUG_TFLM_BY_ADDRESS(name, op)                              \
    inline snug_tflm::Registration *Register_##name() {             \
        static snug_tflm::Registration registration(&snug_op_##op); \
        return &registration;                                       \
    }

namespace tflite {

#define SNUG_TFLM_ROW(method, name, op, code) SNUG_TFLM_BY_VALUE(name, op)
SNUG_TFLM_BUILTINS(SNUG_TFLM_ROW)
#undef SNUG_TFLM_ROW

/* Each is the full operator wherever Snug has no narrower one. */
SNUG_TFLM_BY_VALUE(ADD_INT8, add_int8)
SNUG_TFLM_BY_VALUE(ADD_INT16, add)
SNUG_TFLM_BY_VALUE(AVERAGE_POOL_2D_INT8, average_pool_2d_int8)
SNUG_TFLM_BY_VALUE(AVERAGE_POOL_2D_INT16, average_pool_2d)
SNUG_TFLM_BY_VALUE(BATCH_MATMUL_INT8, batch_matmul)
SNUG_TFLM_BY_VALUE(BATCH_MATMUL_INT16, batch_matmul)
SNUG_TFLM_BY_VALUE(CONV_2D_INT4, conv_2d)
SNUG_TFLM_BY_VALUE(CONV_2D_INT8, conv_2d_int8)
SNUG_TFLM_BY_VALUE(CONV_2D_INT8REF, conv_2d)
SNUG_TFLM_BY_VALUE(CONV_2D_INT16, conv_2d)
SNUG_TFLM_BY_VALUE(DEPTHWISE_CONV_2D_INT4, depthwise_conv_2d)
SNUG_TFLM_BY_VALUE(DEPTHWISE_CONV_2D_INT8, depthwise_conv_2d_int8)
SNUG_TFLM_BY_VALUE(DEPTHWISE_CONV_2D_INT8REF, depthwise_conv_2d)
SNUG_TFLM_BY_VALUE(DEPTHWISE_CONV_2D_INT16, depthwise_conv_2d)
SNUG_TFLM_BY_VALUE(FULLY_CONNECTED_INT4, fully_connected)
SNUG_TFLM_BY_VALUE(FULLY_CONNECTED_INT8, fully_connected_int8)
SNUG_TFLM_BY_VALUE(FULLY_CONNECTED_INT16, fully_connected)
SNUG_TFLM_BY_VALUE(MAX_POOL_2D_INT8, max_pool_2d_int8)
SNUG_TFLM_BY_VALUE(MAX_POOL_2D_INT16, max_pool_2d)
SNUG_TFLM_BY_VALUE(MAXIMUM_INT8, maximum)
SNUG_TFLM_BY_VALUE(MINIMUM_INT8, minimum)
SNUG_TFLM_BY_VALUE(MUL_INT8, mul_int8)
SNUG_TFLM_BY_VALUE(PAD_INT8, pad)
SNUG_TFLM_BY_VALUE(SOFTMAX_INT8, softmax_int8)
SNUG_TFLM_BY_VALUE(SOFTMAX_INT8_INT16, softmax)
SNUG_TFLM_BY_VALUE(SOFTMAX_INT16, softmax)
SNUG_TFLM_BY_VALUE(SVDF_INT8, svdf)
SNUG_TFLM_BY_VALUE(TRANSPOSE_INT8, transpose)
SNUG_TFLM_BY_VALUE(TRANSPOSE_CONV_INT8, transpose_conv)
SNUG_TFLM_BY_VALUE(UNIDIRECTIONAL_SEQUENCE_LSTM_INT8, unidirectional_sequence_lstm)
SNUG_TFLM_BY_VALUE(UNIDIRECTIONAL_SEQUENCE_LSTM_INT16, unidirectional_sequence_lstm)

#define SNUG_TFLM_ROW(method, name, op) SNUG_TFLM_BY_ADDRESS(name, op)
SNUG_TFLM_NAMED(SNUG_TFLM_ROW)
#undef SNUG_TFLM_ROW

SNUG_TFLM_BY_ADDRESS(RFFT_FLOAT, signal_rfft)
SNUG_TFLM_BY_ADDRESS(RFFT_INT16, signal_rfft)
SNUG_TFLM_BY_ADDRESS(RFFT_INT32, signal_rfft)
SNUG_TFLM_BY_ADDRESS(IRFFT_FLOAT, signal_irfft)
SNUG_TFLM_BY_ADDRESS(IRFFT_INT16, signal_irfft)
SNUG_TFLM_BY_ADDRESS(IRFFT_INT32, signal_irfft)

/* Where various releases of TFLM have kept these functions. */
namespace tflm_signal {
using namespace ::tflite;
}
namespace ops {
namespace micro {
using namespace ::tflite;
}
} // namespace ops

} // namespace tflite

#undef SNUG_TFLM_BY_VALUE
#undef SNUG_TFLM_BY_ADDRESS

#endif
