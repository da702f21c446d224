/* A tensor's data as a C++ type. */
#ifndef SNUG_TFLM_KERNELS_INTERNAL_TENSOR_CTYPES_H
#define SNUG_TFLM_KERNELS_INTERNAL_TENSOR_CTYPES_H

#include "tensorflow/lite/c/common.h"

namespace tflite {

template <typename T> T *GetTensorData(TfLiteTensor *tensor) {
    return tensor ? static_cast<T *>(tensor->data.data) : nullptr;
}

template <typename T> const T *GetTensorData(const TfLiteTensor *tensor) {
    return tensor ? static_cast<const T *>(tensor->data.data) : nullptr;
}

template <typename T> constexpr TfLiteType typeToTfLiteType() { return kTfLiteNoType; }
template <> constexpr TfLiteType typeToTfLiteType<bool>() { return kTfLiteBool; }
template <> constexpr TfLiteType typeToTfLiteType<int8_t>() { return kTfLiteInt8; }
template <> constexpr TfLiteType typeToTfLiteType<uint8_t>() { return kTfLiteUInt8; }
template <> constexpr TfLiteType typeToTfLiteType<int16_t>() { return kTfLiteInt16; }
template <> constexpr TfLiteType typeToTfLiteType<uint16_t>() { return kTfLiteUInt16; }
template <> constexpr TfLiteType typeToTfLiteType<int32_t>() { return kTfLiteInt32; }
template <> constexpr TfLiteType typeToTfLiteType<uint32_t>() { return kTfLiteUInt32; }
template <> constexpr TfLiteType typeToTfLiteType<int64_t>() { return kTfLiteInt64; }
template <> constexpr TfLiteType typeToTfLiteType<uint64_t>() { return kTfLiteUInt64; }
template <> constexpr TfLiteType typeToTfLiteType<float>() { return kTfLiteFloat32; }
template <> constexpr TfLiteType typeToTfLiteType<double>() { return kTfLiteFloat64; }

} // namespace tflite

#endif
