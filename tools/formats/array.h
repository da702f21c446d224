/* Numbers as a file holds them, and their conversion to a tensor's bytes. */
#ifndef SNUG_TOOLS_ARRAY_H
#define SNUG_TOOLS_ARRAY_H

#include "base/types.h"
#include "support/failure.h"

enum { MAX_ARRAY_RANK = SNUG_MAX_RANK + 2 }; /* a tensor's axes, one of frames, and one of complex parts */

typedef struct array {
    snug_type type;
    int32_t rank;
    int32_t dims[MAX_ARRAY_RANK];
    size_t count;
    const void *data; /* aligned to its type, the last axis changing fastest */
} array;

static inline bool is_float_type(snug_type type) {
    return type == SNUG_FLOAT16 || type == SNUG_FLOAT32 || type == SNUG_FLOAT64 || type == SNUG_COMPLEX64;
}

static inline bool is_quantized(const snug_tensor *tensor) {
    return !is_float_type(tensor->type) && (tensor->scale != 0 || tensor->channel_scales);
}

/* An array of no data with these axes, less those of 1. */
array squeezed(const int32_t *dims, int32_t rank);
bool has_same_shape(const array *first, const array *second);

/* Long double holds every 64-bit integer on the hosts that Snug builds on. */
long double array_value(const array *values, size_t index);

/* What a stored value stands for in `tensor`, of which `values` holds any number of frames. */
double real_value(const snug_tensor *tensor, const array *values, size_t index);

/* A tensor's frames, with an axis for them if there are several. Complex numbers become a last axis of two floats. */
array frames_as_array(const snug_tensor *tensor, const void *data, size_t frames);

/* Appends numbers as the tensor's type, refusing any that an integer type cannot hold exactly. */
bool store_values(const array *values, const snug_tensor *tensor, buffer *frames);

/* Appends whole frames of real values to a quantized tensor's, and counts those beyond its range. */
bool quantize_values(const array *values, const snug_tensor *tensor, buffer *frames, size_t *clipped);

#endif
