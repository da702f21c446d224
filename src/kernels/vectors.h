/* Operations on each vector along the last axis, whose operands are an output and an input, read row for row. */
#ifndef SNUG_KERNELS_VECTORS_H
#define SNUG_KERNELS_VECTORS_H

#include "kernels/call.h"
#include "kernels/elements.h"

/* Such an operation's parameters start with this. */
typedef struct snug_vectors {
    uint32_t row_elements; /* a multiple of `depth` */
    uint32_t depth;
} snug_vectors;

/* Defines a kernel whose `statement` works on `depth` elements, at least 1, from `input` to `output`. They may be the
 * same. */
#define SNUG_VECTOR_KERNEL(name, input_bytes, output_bytes, statement)                                 \
    snug_status name(const snug_call *call) {                                                          \
        const void *params = call->params;                                                             \
        const snug_vectors vectors = *(const snug_vectors *)params;                                    \
        void *output = snug_first_row(call, 0, vectors.row_elements * (output_bytes));                 \
        const void *input = snug_first_row(call, 1, vectors.row_elements * (input_bytes));             \
        for (uint32_t depth = vectors.depth, left = snug_row_count(call) * vectors.row_elements; left; \
             left -= depth) {                                                                          \
            statement;                                                                                 \
            input = (const uint8_t *)input + (size_t)depth * (input_bytes);                            \
            output = (uint8_t *)output + (size_t)depth * (output_bytes);                               \
        }                                                                                              \
        return SNUG_OK;                                                                                \
    }                                                                                                  \
    snug_kernel name

#endif
