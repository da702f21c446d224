/* Counting elements, and converting between real and quantized numbers. */
#ifndef SNUG_TFLM_MICRO_MICRO_UTILS_H
#define SNUG_TFLM_MICRO_MICRO_UTILS_H

#include "tensorflow/lite/kernels/internal/tensor_ctypes.h"
#include "tensorflow/lite/micro/compatibility.h"

namespace tflite {

inline int ElementCount(const TfLiteIntArray &dims) {
    int count = 1;
    for (int axis = 0; axis < dims.size; axis++) count *= dims.data[axis];
    return count;
}

inline int64_t NumElements(const TfLiteIntArray *dims) { return ElementCount(*dims); }
inline int64_t NumElements(const TfLiteTensor *tensor) { return ElementCount(*tensor->dims); }
inline int NumDimensions(const TfLiteTensor *tensor) { return tensor->dims->size; }
inline int SizeOfDimension(const TfLiteTensor *tensor, int axis) { return tensor->dims->data[axis]; }
inline size_t EvalTensorBytes(const TfLiteEvalTensor *tensor) { return tensor->bytes; }

/* Rounds half away from zero, and saturates. T has at most 32 bits. */
template <typename T> T FloatToQuantizedType(float value, float scale, int zero_point) {
    const bool is_signed = static_cast<T>(-1) < 1;
    const int64_t span = int64_t{1} << 8 * sizeof(T), lowest = is_signed ? -span / 2 : 0, highest = lowest + span - 1;
    const float stored = roundf(value / scale) + static_cast<float>(zero_point);
    if (stored >= static_cast<float>(highest)) return static_cast<T>(highest);
    return stored > static_cast<float>(lowest) ? static_cast<T>(stored) : static_cast<T>(lowest);
}

template <typename T> void Quantize(const float *values, T *stored, int count, float scale, int zero_point) {
    for (int i = 0; i < count; i++) stored[i] = FloatToQuantizedType<T>(values[i], scale, zero_point);
}

template <typename T> void Dequantize(const T *stored, int count, float scale, int zero_point, float *values) {
    for (int i = 0; i < count; i++) values[i] = static_cast<float>(stored[i] - zero_point) * scale;
}

} // namespace tflite

#endif
