#include "testing/tensors.h"

#include "base/types.h"
#include <math.h>
#include <string.h>

static bool test_rank_is_sound(const snug_test_tensor *tensor) {
    return tensor->shape.rank >= 0 && tensor->shape.rank <= SNUG_MAX_RANK;
}

static bool test_axis_is_sound(const snug_test_tensor *tensor) {
    return test_rank_is_sound(tensor) && tensor->channel_axis >= 0 && tensor->channel_axis < tensor->shape.rank &&
           tensor->shape.dims[tensor->channel_axis] >= 0;
}

/* Leaves both 0 for a shape that no model could hold. */
static bool measure_test_tensor(const snug_test_tensor *tensor, uint32_t *count, uint32_t *bytes) {
    snug_shape shape = {.rank = tensor->shape.rank};
    memcpy(shape.dims, tensor->shape.dims, sizeof shape.dims);
    *count = *bytes = 0;
    return test_rank_is_sound(tensor) && snug_measure(tensor->type, &shape, count, bytes);
}

static uint32_t test_element_count(const snug_test_tensor *tensor) {
    uint32_t count, bytes;
    measure_test_tensor(tensor, &count, &bytes);
    return count;
}

size_t snug_test_bytes(const snug_test_tensor *tensor) {
    uint32_t count, bytes;
    measure_test_tensor(tensor, &count, &bytes);
    return bytes;
}

bool snug_test_is_sound(const snug_test_tensor *tensor) {
    return test_rank_is_sound(tensor) && (!tensor->channel_scales || test_axis_is_sound(tensor)) &&
           (!tensor->value_count || tensor->value_count == test_element_count(tensor));
}

uint32_t snug_test_channel_count(const snug_test_tensor *tensor) {
    return tensor->channel_scales && test_axis_is_sound(tensor) ? (uint32_t)tensor->shape.dims[tensor->channel_axis]
                                                                : 1;
}

snug_status snug_test_store(const snug_test_tensor *tensor, void *stored) {
    uint32_t count, bytes;
    if (!snug_test_is_sound(tensor) || !measure_test_tensor(tensor, &count, &bytes)) return SNUG_ERROR_ARGUMENT;
    if (!bytes) return SNUG_OK;
    if (tensor->stored) {
        memcpy(stored, tensor->stored, bytes);
        return SNUG_OK;
    }
    if (tensor->real) {
        snug_tensor view = {.data = stored,
                            .bytes = bytes,
                            .type = tensor->type,
                            .rank = tensor->shape.rank,
                            .dims = tensor->shape.dims,
                            .scale = tensor->channel_scales ? tensor->channel_scales[0] : tensor->scale,
                            .zero_point = tensor->zero_point,
                            .name = "",
                            .channel_scales = tensor->channel_scales,
                            .channel_axis = tensor->channel_axis};
        return snug_quantize(&view, tensor->real, count);
    }
    int64_t zero = tensor->zero_point;
    uint32_t width = snug_is_packed_type(tensor->type) ? 1 : snug_type_bytes(tensor->type);
    for (uint32_t at = 0; at < bytes; at += width) memcpy((uint8_t *)stored + at, &zero, width);
    return SNUG_OK;
}

snug_test_tensor snug_test_stored(snug_type type, snug_test_shape shape, const void *values) {
    return (snug_test_tensor){.type = type, .shape = shape, .stored = values};
}

snug_test_tensor snug_test_float(snug_test_shape shape, const float *values) {
    return snug_test_stored(SNUG_FLOAT32, shape, values);
}

snug_test_tensor snug_test_bool(snug_test_shape shape, const bool *values) {
    return snug_test_stored(SNUG_BOOL, shape, values);
}

snug_test_tensor snug_test_quantized(snug_type type, snug_test_shape shape, const float *real, float scale,
                                     int32_t zero_point) {
    return (snug_test_tensor){.type = type, .shape = shape, .real = real, .scale = scale, .zero_point = zero_point};
}

/* The most that a stored value can exceed the middle of its type's range. Scales for int64 are those for int32. */
static int32_t test_half_range(snug_type type) {
    uint32_t width = snug_type_bytes(type);
    return width == 1 ? INT8_MAX : width == 2 ? INT16_MAX : INT32_MAX;
}

static int32_t test_middle(snug_type type) { return type == SNUG_UINT8 ? 128 : 0; }

snug_test_tensor snug_test_ranged(snug_type type, snug_test_shape shape, const float *real, float min, float max) {
    double highest = (double)test_middle(type) + test_half_range(type);
    double lowest = (double)test_middle(type) - test_half_range(type) - 1;
    double scale = ((double)max - min) / (highest - lowest);
    double zero_point = fmin(fmax(lowest + round(-min / scale), lowest), highest);
    return snug_test_quantized(type, shape, real, (float)scale, (int32_t)zero_point);
}

/* Any scale holds zeros, but a scale of 0 would mean that the tensor is not quantized. */
static float symmetric_test_scale(snug_type type, float largest) {
    return largest > 0 ? largest / (float)test_half_range(type) : 1;
}

snug_test_tensor snug_test_symmetric(snug_type type, snug_test_shape shape, const float *real) {
    snug_test_tensor tensor = snug_test_quantized(type, shape, real, 0, test_middle(type));
    float largest = 0;
    for (uint32_t i = 0, count = real ? test_element_count(&tensor) : 0; i < count; i++)
        largest = fmaxf(largest, fabsf(real[i]));
    tensor.scale = symmetric_test_scale(type, largest);
    return tensor;
}

snug_test_tensor snug_test_per_channel(snug_type type, snug_test_shape shape, const float *real, int32_t axis,
                                       float *scales) {
    snug_test_tensor tensor = snug_test_quantized(type, shape, real, 0, test_middle(type));
    tensor.channel_scales = scales;
    tensor.channel_axis = axis;
    if (!scales || !test_axis_is_sound(&tensor)) return tensor;
    uint32_t channels = snug_test_channel_count(&tensor), stride = 1;
    for (int32_t inner = axis + 1; inner < shape.rank; inner++) stride *= (uint32_t)shape.dims[inner];
    for (uint32_t channel = 0; channel < channels; channel++) scales[channel] = 0;
    for (uint32_t i = 0, count = real && channels ? test_element_count(&tensor) : 0; i < count; i++) {
        float *largest = &scales[i / stride % channels];
        *largest = fmaxf(*largest, fabsf(real[i]));
    }
    for (uint32_t channel = 0; channel < channels; channel++)
        scales[channel] = symmetric_test_scale(type, scales[channel]);
    return tensor;
}

snug_test_tensor snug_test_bias(snug_type type, int32_t count, const float *real, const snug_test_tensor *input,
                                const snug_test_tensor *weights, float *scales) {
    snug_test_tensor bias = snug_test_quantized(type, SNUG_SHAPE(count), real, input->scale * weights->scale, 0);
    if (weights->channel_scales && scales && snug_test_channel_count(weights) == (uint32_t)count) {
        for (int32_t channel = 0; channel < count; channel++)
            scales[channel] = input->scale * weights->channel_scales[channel];
        bias.channel_scales = scales;
    }
    return snug_test_constant(bias);
}

snug_test_tensor snug_test_omitted(void) { return (snug_test_tensor){.kind = SNUG_TEST_OMITTED}; }

snug_test_tensor snug_test_constant(snug_test_tensor tensor) {
    tensor.kind = SNUG_TEST_CONSTANT;
    return tensor;
}

snug_test_tensor snug_test_variable(snug_test_tensor tensor) {
    tensor.kind = SNUG_TEST_VARIABLE;
    return tensor;
}

snug_test_tensor snug_test_scaled(snug_test_tensor tensor, float scale, int32_t zero_point) {
    tensor.scale = scale;
    tensor.zero_point = zero_point;
    return tensor;
}

snug_test_tensor snug_test_within(snug_test_tensor tensor, float tolerance) {
    tensor.tolerance = tolerance;
    return tensor;
}

snug_test_field snug_test_option(uint32_t slot, int32_t value) {
    /* The file is little-endian, so a narrower field reads as the same number. */
    return (snug_test_field){.slot = slot, .bits = (uint32_t)value};
}

snug_test_field snug_test_float_option(uint32_t slot, float value) {
    snug_test_field field = {.slot = slot};
    memcpy(&field.bits, &value, sizeof value);
    return field;
}

snug_test_field snug_test_ints_option(uint32_t slot, const int32_t *values, uint32_t count) {
    return (snug_test_field){.slot = slot, .elements = values, .element_count = count, .element_bytes = sizeof *values};
}

snug_test_field snug_test_text_option(uint32_t slot, const char *text) {
    return (snug_test_field){
        .slot = slot, .elements = text, .element_count = (uint32_t)strlen(text), .element_bytes = 1};
}
