/* Describes a net's tensors as TfLiteTensors. This header is not one of TFLM's. */
#ifndef SNUG_TFLM_MICRO_TENSOR_VIEWS_H
#define SNUG_TFLM_MICRO_TENSOR_VIEWS_H

#include "tensorflow/lite/c/common.h"
#include "tensorflow/lite/schema/schema_generated.h"
#include <snug/snug.h>

namespace snug_tflm {

constexpr size_t ArrayBytes(size_t count) {
    return (sizeof(int) * (1 + count) + sizeof(void *) - 1) / sizeof(void *) * sizeof(void *);
}

constexpr size_t kUsualViewBytes =
    sizeof(TfLiteTensor) + ArrayBytes(SNUG_MAX_RANK) + sizeof(TfLiteAffineQuantization) + 2 * ArrayBytes(1);

inline size_t ScaleCount(const snug_tensor &tensor) {
    return tensor.channel_scales ? static_cast<size_t>(tensor.dims[tensor.channel_axis]) : tensor.scale > 0;
}

inline size_t ViewBytes(const snug_net *net) {
    size_t bytes = 0;
    for (size_t i = 0; i < snug_tensor_count(net); i++) {
        const snug_tensor tensor = snug_tensor_at(net, i);
        bytes += sizeof(TfLiteTensor) + ArrayBytes(static_cast<size_t>(tensor.rank));
        if (ScaleCount(tensor)) bytes += sizeof(TfLiteAffineQuantization) + 2 * ArrayBytes(ScaleCount(tensor));
    }
    return bytes;
}

inline TfLiteType TypeOf(snug_type type) {
    switch (type) {
    case SNUG_FLOAT32: return kTfLiteFloat32;
    case SNUG_FLOAT16: return kTfLiteFloat16;
    case SNUG_INT32: return kTfLiteInt32;
    case SNUG_UINT8: return kTfLiteUInt8;
    case SNUG_INT64: return kTfLiteInt64;
    case SNUG_BOOL: return kTfLiteBool;
    case SNUG_INT16: return kTfLiteInt16;
    case SNUG_INT8: return kTfLiteInt8;
    case SNUG_FLOAT64: return kTfLiteFloat64;
    case SNUG_UINT64: return kTfLiteUInt64;
    case SNUG_RESOURCE: return kTfLiteResource;
    case SNUG_UINT32: return kTfLiteUInt32;
    case SNUG_UINT16: return kTfLiteUInt16;
    case SNUG_COMPLEX64: return kTfLiteComplex64;
    case SNUG_INT4: return kTfLiteInt4;
    case SNUG_INT2: break;
    }
    return kTfLiteNoType;
}

template <typename T> T *Take(uint8_t *&memory, size_t bytes) {
    void *taken = memory;
    memory += bytes;
    return static_cast<T *>(taken);
}

template <typename Array> Array *TakeArray(uint8_t *&memory, size_t count) {
    auto *array = Take<Array>(memory, ArrayBytes(count));
    array->size = static_cast<int>(count);
    return array;
}

inline TfLiteQuantization QuantizationOf(const snug_tensor &tensor, uint8_t *&memory) {
    const size_t count = ScaleCount(tensor);
    if (!count) return {kTfLiteNoQuantization, nullptr};
    auto *affine = Take<TfLiteAffineQuantization>(memory, sizeof(TfLiteAffineQuantization));
    *affine = {TakeArray<TfLiteFloatArray>(memory, count), TakeArray<TfLiteIntArray>(memory, count),
               tensor.channel_axis};
    for (size_t i = 0; i < count; i++) {
        affine->scale->data[i] = tensor.channel_scales ? tensor.channel_scales[i] : tensor.scale;
        affine->zero_point->data[i] = tensor.zero_point;
    }
    return {kTfLiteAffineQuantization, affine};
}

/* `room` has ViewBytes(net), and is aligned for a pointer. */
inline TfLiteTensor *MakeViews(const snug_net *net, const tflite::SubGraph &subgraph, void *room) {
    auto *memory = static_cast<uint8_t *>(room);
    auto *views = Take<TfLiteTensor>(memory, snug_tensor_count(net) * sizeof(TfLiteTensor));
    for (size_t i = 0; i < snug_tensor_count(net); i++) {
        const snug_tensor tensor = snug_tensor_at(net, i);
        TfLiteTensor &view = views[i];
        view.data.data = tensor.data;
        view.dims = TakeArray<TfLiteIntArray>(memory, static_cast<size_t>(tensor.rank));
        for (int axis = 0; axis < tensor.rank; axis++) view.dims->data[axis] = tensor.dims[axis];
        view.name = tensor.name;
        view.bytes = tensor.bytes;
        view.quantization = QuantizationOf(tensor, memory);
        view.params = {tensor.scale, tensor.zero_point};
        view.type = TypeOf(tensor.type);
        view.allocation_type = kTfLiteArenaRw;
        view.is_variable = subgraph.tensors()->Get(static_cast<size_t>(tensor.index))->is_variable();
    }
    return views;
}

} // namespace snug_tflm

#endif
