/* Operations on each element by itself, whose operands are an output and an input, read row for row. */
#ifndef SNUG_KERNELS_MAP_H
#define SNUG_KERNELS_MAP_H

#include "kernels/call.h"
#include "kernels/elements.h"

/* Such an operation's parameters start with this. */
typedef struct snug_map {
    uint32_t row_elements;
} snug_map;

/* Defines a kernel. For each element `x`, `statement` assigns `*out` or returns a failure. It sees `params`, which
 * points to a copy, so that stores to the output cannot be thought to change them. */
#define SNUG_MAP_KERNEL(name, Params, Input, Output, statement)                                 \
    snug_status name(const snug_call *call) {                                                   \
        typedef Params map_params;                                                              \
        typedef Input input_element;                                                            \
        typedef Output output_element;                                                          \
        uint32_t row_elements = ((const snug_map *)call->params)->row_elements;                 \
        output_element *out = snug_first_row(call, 0, row_elements * (uint32_t)sizeof *out);    \
        const input_element *in = snug_first_row(call, 1, row_elements * (uint32_t)sizeof *in); \
        const map_params copy = *(const map_params *)call->params, *params = &copy;             \
        (void)params;                                                                           \
        for (uint32_t left = snug_row_count(call) * row_elements; left; left--, out++) {        \
            input_element x = *in++;                                                            \
            statement;                                                                          \
        }                                                                                       \
        return SNUG_OK;                                                                         \
    }                                                                                           \
    snug_kernel name

#endif
