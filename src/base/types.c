#include "base/types.h"

#include <string.h>

uint32_t snug_type_bytes(snug_type type) {
    switch (type) {
    case SNUG_UINT8:
    case SNUG_INT8:
    case SNUG_BOOL: return 1;
    case SNUG_FLOAT16:
    case SNUG_INT16:
    case SNUG_UINT16: return 2;
    case SNUG_FLOAT32:
    case SNUG_INT32:
    case SNUG_UINT32:
    case SNUG_RESOURCE: return 4;
    case SNUG_INT64:
    case SNUG_UINT64:
    case SNUG_COMPLEX64:
    case SNUG_FLOAT64: return 8;
    default: return 0;
    }
}

const char *snug_type_name(snug_type type) {
    /* The schema's whole list, so that a refusal can name a type that Snug does not take. */
    static const char *const names[] = {
        "float32",   "float16", "int32",    "uint8",      "int64",  "string",        "bool",       "int16",
        "complex64", "int8",    "float64",  "complex128", "uint64", "resource",      "variant",    "uint32",
        "uint16",    "int4",    "bfloat16", "int2",       "uint4",  "float8_e4m3fn", "float8_e5m2"};
    return (unsigned)type < sizeof names / sizeof *names ? names[type] : "unknown";
}

static uint32_t saturating_multiply(uint32_t a, uint32_t b) {
    uint64_t product = (uint64_t)a * b;
    return product > UINT32_MAX ? UINT32_MAX : (uint32_t)product;
}

uint32_t snug_shape_span(const snug_shape *shape, int32_t first, int32_t end) {
    uint32_t product = 1;
    for (int32_t axis = first; axis < end; axis++) product = saturating_multiply(product, (uint32_t)shape->dims[axis]);
    return product;
}

bool snug_same_shape(const snug_shape *a, const snug_shape *b) {
    return a->rank == b->rank && !memcmp(a->dims, b->dims, (size_t)a->rank * sizeof *a->dims);
}

bool snug_measure(snug_type type, const snug_shape *shape, uint32_t *count, uint32_t *bytes) {
    uint32_t element_bytes = snug_type_bytes(type), extent = 1;
    bool empty = false;
    for (int32_t axis = 0; axis < shape->rank; axis++) {
        if (shape->dims[axis] == 0)
            empty = true;
        else
            extent = saturating_multiply(extent, (uint32_t)shape->dims[axis]);
    }
    if (saturating_multiply(extent, element_bytes ? element_bytes : 1) > SNUG_MAX_BYTES) return false;
    *count = empty ? 0 : extent;
    *bytes = snug_is_packed_type(type) ? snug_packed_bytes(type, *count) : *count * element_bytes;
    return true;
}
