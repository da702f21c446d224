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

/* `depth` is at least 1, and the output may be the input. */
typedef void snug_vector_kernel(const void *params, const void *input, void *output, uint32_t depth);

SNUG_SPECIALIZED snug_status snug_for_vectors(const snug_call *call, uint32_t input_bytes, uint32_t output_bytes,
                                              snug_vector_kernel *run) {
    const snug_vectors *vectors = call->params;
    uint8_t *output = snug_first_row(call, 0, vectors->row_elements * output_bytes);
    const uint8_t *input = snug_first_row(call, 1, vectors->row_elements * input_bytes);
    uint32_t depth = vectors->depth, input_stride = depth * input_bytes, output_stride = depth * output_bytes;
    for (uint32_t left = snug_row_count(call) * vectors->row_elements; left; left -= depth) {
        run(vectors, input, output, depth);
        input += input_stride;
        output += output_stride;
    }
    return SNUG_OK;
}

#endif
