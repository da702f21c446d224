#include "base/report.h"
#include "base/types.h"
#include "kernels/half.h"
#include "testing/tensors.h"

#include <math.h>
#include <string.h>

static bool is_real_type(snug_type type) {
    return type == SNUG_FLOAT16 || type == SNUG_FLOAT32 || type == SNUG_FLOAT64 || type == SNUG_COMPLEX64;
}

/* Exact, except for 64-bit integers past 2^53. */
static double compared_value(snug_type type, const uint8_t *element) {
    union {
        uint64_t bits;
        int8_t s8;
        int16_t s16;
        int32_t s32;
        int64_t s64;
        float f32;
        double f64;
    } value = {0};
    memcpy(&value, element, snug_type_bytes(type));
    switch (type) {
    case SNUG_INT8: return value.s8;
    case SNUG_INT16: return value.s16;
    case SNUG_INT32: return value.s32;
    case SNUG_INT64: return (double)value.s64;
    case SNUG_FLOAT16: return snug_half_to_float((uint16_t)value.bits);
    case SNUG_FLOAT32: return value.f32;
    case SNUG_FLOAT64: return value.f64;
    default: return (double)value.bits;
    }
}

/* For values whose bytes differ. */
static bool is_tolerated(const snug_test_tensor *tensor, double expected, double actual) {
    double distance = fabs(actual - expected);
    if (!is_real_type(tensor->type)) return tensor->tolerance >= 1 && distance <= tensor->tolerance;
    if (!isfinite(expected)) return isnan(expected) && isnan(actual);
    return distance <= tensor->tolerance + 1e-5 * fabs(expected) + 1e-6;
}

/* Up to seven digits, with an exponent unless it is a small whole number. */
static void append_compared_value(snug_error *error, double value) {
    if (!isfinite(value)) {
        snug_append(error, "%s", isnan(value) ? "nan" : value < 0 ? "-inf" : "inf");
    } else if (fabs(value) <= INT32_MAX && value == floor(value)) {
        snug_append(error, "%d", (int)value);
    } else {
        double magnitude = fabs(value);
        int exponent = 0;
        for (; magnitude < 1; exponent--) magnitude *= 10;
        for (; magnitude >= 9.9999995; exponent++) magnitude /= 10;
        unsigned digits = (unsigned)(magnitude * 1e6 + 0.5), unit = 1000000;
        snug_append(error, "%s%u%s", value < 0 ? "-" : "", digits / unit, digits % unit ? "." : "");
        for (; digits % unit; unit /= 10) snug_append(error, "%u", digits % unit / (unit / 10));
        if (exponent) snug_append(error, "e%d", exponent);
    }
}

static void append_compared_shape(snug_error *error, int32_t rank, const int32_t *dims) {
    snug_append(error, "[");
    for (int32_t axis = 0; axis < rank; axis++) snug_append(error, "%s%d", axis ? ", " : "", (int)dims[axis]);
    snug_append(error, "]");
}

static bool compare_shapes(const snug_test_shape *expected, const snug_tensor *actual, size_t position,
                           snug_error *error) {
    bool same = expected->rank == actual->rank;
    for (int32_t axis = 0; same && axis < actual->rank; axis++) same = expected->dims[axis] == actual->dims[axis];
    if (same) return true;
    snug_fail(error, SNUG_ERROR_KERNEL, "output %zu has shape ", position);
    append_compared_shape(error, actual->rank, actual->dims);
    snug_append(error, ", expected ");
    append_compared_shape(error, expected->rank, expected->dims);
    return false;
}

bool snug_test_compare(const snug_test_tensor *expected, const snug_tensor *actual, void *room, size_t position,
                       snug_error *error) {
    if (!snug_test_has_values(expected)) return true;
    if (!snug_test_is_sound(expected) || expected->type != actual->type) {
        snug_fail(error, SNUG_ERROR_ARGUMENT, "output %zu is no longer the tensor that was loaded", position);
        return false;
    }
    if (!compare_shapes(&expected->shape, actual, position, error)) return false;
    if (snug_test_store(expected, room) != SNUG_OK) {
        snug_fail(error, SNUG_ERROR_ARGUMENT, "the values of output %zu cannot be stored in its type", position);
        return false;
    }
    snug_type type = actual->type == SNUG_COMPLEX64 ? SNUG_FLOAT32 : actual->type; /* each part by itself */
    size_t width = snug_type_bytes(type);
    for (size_t at = 0; width && at < actual->bytes; at += width) {
        const uint8_t *wanted = (const uint8_t *)room + at, *given = (const uint8_t *)actual->data + at;
        double wanted_value = compared_value(type, wanted), given_value = compared_value(type, given);
        if (!memcmp(wanted, given, width) || is_tolerated(expected, wanted_value, given_value)) continue;
        snug_fail(error, SNUG_ERROR_KERNEL, "output %zu, element %zu is ", position,
                  at / (size_t)snug_type_bytes(actual->type));
        append_compared_value(error, given_value);
        snug_append(error, ", expected ");
        append_compared_value(error, wanted_value);
        return false;
    }
    return true;
}
