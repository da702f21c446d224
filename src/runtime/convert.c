/* Moves real numbers into and out of tensors. */
#include "base/report.h"
#include "base/types.h"
#include <math.h>
#include <string.h>

size_t snug_element_count(const snug_tensor *tensor) {
    if (!tensor || (!tensor->bytes && !tensor->rank)) return 0;
    size_t count = 1;
    for (int32_t axis = 0; axis < tensor->rank; axis++) count *= (size_t)tensor->dims[axis];
    return count;
}

/* What an integer type holds; false for a type that these helpers do not convert. */
static bool stored_range(snug_type type, int64_t *least, int64_t *most) {
    bool is_signed = type == SNUG_INT8 || type == SNUG_INT16 || type == SNUG_INT32 || type == SNUG_INT64;
    if (!is_signed && type != SNUG_UINT8 && type != SNUG_UINT16 && type != SNUG_UINT32 && type != SNUG_BOOL)
        return false;
    *most = type == SNUG_BOOL ? 1 : (int64_t)(UINT64_MAX >> (64 - 8 * snug_type_bytes(type) + is_signed));
    *least = is_signed ? -*most - 1 : 0;
    return true;
}

static snug_status check_conversion(const snug_tensor *tensor, const float *values, size_t count, int64_t *least,
                                    int64_t *most) {
    if (!tensor || count != snug_element_count(tensor) || (count && (!tensor->data || !values)))
        return SNUG_ERROR_ARGUMENT;
    return tensor->type == SNUG_FLOAT32 || stored_range(tensor->type, least, most) ? SNUG_OK : SNUG_ERROR_UNSUPPORTED;
}

static float element_scale(const snug_tensor *tensor, size_t index) {
    float scale = tensor->scale;
    if (tensor->channel_scales) {
        for (int32_t axis = tensor->rank - 1; axis > tensor->channel_axis; axis--) index /= (size_t)tensor->dims[axis];
        scale = tensor->channel_scales[index % (size_t)tensor->dims[tensor->channel_axis]];
    }
    return scale > 0 ? scale : 1;
}

/* Snug runs only on little-endian machines, where a narrow integer is the first bytes of a wide one. */

snug_status snug_quantize(const snug_tensor *tensor, const float *values, size_t count) {
    int64_t least = 0, most = 0;
    SNUG_TRY(check_conversion(tensor, values, count, &least, &most));
    size_t width = snug_type_bytes(tensor->type);
    for (size_t i = 0; i < count; i++) {
        uint8_t *element = (uint8_t *)tensor->data + i * width;
        if (tensor->type == SNUG_FLOAT32) {
            memcpy(element, &values[i], width);
            continue;
        }
        float real = isnan(values[i]) ? 0 : roundf(values[i] / element_scale(tensor, i));
        real += (float)tensor->zero_point;
        int64_t stored = real <= (float)least ? least : real >= (float)most ? most : (int64_t)real;
        memcpy(element, &stored, width);
    }
    return SNUG_OK;
}

snug_status snug_dequantize(const snug_tensor *tensor, float *values, size_t count) {
    int64_t least = 0, most = 0;
    SNUG_TRY(check_conversion(tensor, values, count, &least, &most));
    size_t width = snug_type_bytes(tensor->type);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *element = (const uint8_t *)tensor->data + i * width;
        if (tensor->type == SNUG_FLOAT32) {
            memcpy(&values[i], element, width);
            continue;
        }
        int64_t stored = least < 0 && element[width - 1] > INT8_MAX ? -1 : 0;
        memcpy(&stored, element, width);
        values[i] = ((float)stored - (float)tensor->zero_point) * element_scale(tensor, i);
    }
    return SNUG_OK;
}
