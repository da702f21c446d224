#include "formats/array.h"

#include "kernels/half.h"
#include <float.h>
#include <math.h>
#include <string.h>

array squeezed(const int32_t *dims, int32_t rank) {
    array axes = {.count = 1};
    for (int32_t axis = 0; axis < rank; axis++) {
        if (dims[axis] != 1) axes.dims[axes.rank++] = dims[axis];
        axes.count *= (size_t)dims[axis];
    }
    return axes;
}

bool has_same_shape(const array *first, const array *second) {
    return first->rank == second->rank && !memcmp(first->dims, second->dims, (size_t)first->rank * sizeof *first->dims);
}

long double array_value(const array *values, size_t index) {
    switch (values->type) {
    case SNUG_FLOAT16: return snug_half_to_float(((const uint16_t *)values->data)[index]);
    case SNUG_FLOAT32: return ((const float *)values->data)[index];
    case SNUG_FLOAT64: return ((const double *)values->data)[index];
    case SNUG_INT8: return ((const int8_t *)values->data)[index];
    case SNUG_INT16: return ((const int16_t *)values->data)[index];
    case SNUG_RESOURCE:
    case SNUG_INT32: return ((const int32_t *)values->data)[index];
    case SNUG_INT64: return (long double)((const int64_t *)values->data)[index];
    case SNUG_BOOL:
    case SNUG_UINT8: return ((const uint8_t *)values->data)[index];
    case SNUG_UINT16: return ((const uint16_t *)values->data)[index];
    case SNUG_UINT32: return ((const uint32_t *)values->data)[index];
    case SNUG_UINT64: return (long double)((const uint64_t *)values->data)[index];
    default: return NAN;
    }
}

static double scale_at(const snug_tensor *tensor, size_t index) {
    if (!tensor->channel_scales) return tensor->scale;
    for (int32_t axis = tensor->rank - 1; axis > tensor->channel_axis; axis--) index /= (size_t)tensor->dims[axis];
    return tensor->channel_scales[index % (size_t)tensor->dims[tensor->channel_axis]];
}

double real_value(const snug_tensor *tensor, const array *values, size_t index) {
    double stored = (double)array_value(values, index);
    return is_quantized(tensor) ? scale_at(tensor, index) * (stored - tensor->zero_point) : stored;
}

array frames_as_array(const snug_tensor *tensor, const void *data, size_t frames) {
    array values = {.type = tensor->type, .count = frames * snug_element_count(tensor), .data = data};
    if (frames != 1) values.dims[values.rank++] = (int32_t)frames;
    for (int32_t axis = 0; axis < tensor->rank; axis++) values.dims[values.rank++] = tensor->dims[axis];
    if (tensor->type != SNUG_COMPLEX64) return values;
    values.type = SNUG_FLOAT32;
    values.dims[values.rank++] = 2;
    values.count *= 2;
    return values;
}

static float as_float(long double value) {
    return fabsl(value) > FLT_MAX ? (value < 0 ? -INFINITY : INFINITY) : (float)value;
}

static bool store_integer(long double value, snug_type type, buffer *frames) {
    uint32_t bytes = snug_type_bytes(type);
    bool is_signed = type == SNUG_INT8 || type == SNUG_INT16 || type == SNUG_INT32 || type == SNUG_INT64;
    long double span = ldexpl(1, type == SNUG_BOOL ? 1 : 8 * (int)bytes);
    long double least = is_signed ? -span / 2 : 0, most = least + span - 1;
    if (!(value >= least && value <= most) || value != floorl(value))
        return REFUSE("expected a whole number from %.0Lf to %.0Lf for %s, but got %.10Lg", least, most,
                      snug_type_name(type), value);
    uint64_t bits = is_signed ? (uint64_t)(int64_t)value : (uint64_t)value;
    append(frames, &bits, bytes); /* hosts, like models, are little-endian */
    return true;
}

bool store_values(const array *values, const snug_tensor *tensor, buffer *frames) {
    if (values->type == tensor->type && tensor->type != SNUG_BOOL) {
        append(frames, values->data, values->count * snug_type_bytes(values->type));
        return true;
    }
    if (tensor->type == SNUG_COMPLEX64)
        return REFUSE("give a complex64 input as a .bin, with two floats for each value");
    if (tensor->type == SNUG_FLOAT16 || !snug_type_bytes(tensor->type))
        return REFUSE("cannot convert %s to %s; give a .bin, or a .npy of that type", snug_type_name(values->type),
                      snug_type_name(tensor->type));
    for (size_t i = 0; i < values->count; i++) {
        long double value = array_value(values, i);
        if (tensor->type == SNUG_FLOAT32)
            append(frames, &(float){as_float(value)}, sizeof(float));
        else if (tensor->type == SNUG_FLOAT64)
            append(frames, &(double){(double)value}, sizeof(double));
        else if (!store_integer(value, tensor->type, frames))
            return REFUSE_IN(format_text("value %zu", i + 1));
    }
    return true;
}

bool quantize_values(const array *values, const snug_tensor *tensor, buffer *frames, size_t *clipped) {
    size_t count = snug_element_count(tensor);
    float *reals = allocate(count, sizeof *reals);
    snug_tensor frame = *tensor;
    *clipped = 0;
    for (size_t first = 0; first < values->count; first += count) {
        for (size_t i = 0; i < count; i++) {
            reals[i] = as_float(array_value(values, first + i));
            if (isnan(reals[i])) return REFUSE("value %zu is NaN, which cannot be quantized", first + i + 1);
        }
        frame.data = extend(frames, tensor->bytes);
        if (snug_quantize(&frame, reals, count) != SNUG_OK)
            return REFUSE("cannot quantize to %s; give stored values", snug_type_name(tensor->type));
        array stored = frames_as_array(tensor, frame.data, 1);
        for (size_t i = 0; i < count; i++)
            *clipped +=
                fabs(real_value(tensor, &stored, i) - reals[i]) > 1.5 * scale_at(tensor, i) + 1e-6 * fabsf(reals[i]) ||
                isinf(reals[i]);
    }
    return true;
}
