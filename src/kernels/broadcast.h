/* Cuts an element-wise operation over broadcast inputs into contiguous spans.
 *
 * Such a step's operands are its output and then its inputs, and its parameters are those of its arithmetic followed by
 * a snug_broadcast. A back end needs only a span function of its own, for the same parameters. */
#ifndef SNUG_KERNELS_BROADCAST_H
#define SNUG_KERNELS_BROADCAST_H

#include "kernels/call.h"
#include <stddef.h>

enum { SNUG_MAX_SPAN_INPUTS = 3, SNUG_EXTENT_BITS = 28, SNUG_EXTENT_MASK = (1 << SNUG_EXTENT_BITS) - 1 };

typedef struct snug_broadcast {
    uint32_t row_elements;
    uint16_t widths;    /* a nibble for each operand, the output's lowest: the bytes in one element */
    uint8_t by_rows;    /* bit k is set if input k is read row for row */
    uint8_t axis_count; /* 0 when every input is as large as the output */
    /* As many words follow, innermost axis first: the axis's extent, and above SNUG_EXTENT_BITS a bit for each input
     * that is repeated along it. */
} snug_broadcast;

static inline const snug_broadcast *snug_broadcast_of(const snug_call *call, uint32_t params_bytes) {
    return (const void *)((const uint8_t *)call->params + params_bytes);
}

/* The output may be one of the inputs. */
typedef struct snug_element_span {
    void *output;
    const void *inputs[SNUG_MAX_SPAN_INPUTS];
    uint32_t count;                      /* at least 1 */
    uint8_t steps[SNUG_MAX_SPAN_INPUTS]; /* 1, or 0 for an input that is one element repeated */
    /* The span stands for this many, at least 1, which are end to end in the output. */
    uint32_t lines;
    uint32_t line_bytes[SNUG_MAX_SPAN_INPUTS]; /* from each line to the next, in the inputs */
    uint32_t done;                             /* the call's elements up to the span's end */
} snug_element_span;

/* Moves a span on, from the call's start if `done` is 0. False at the call's end. */
bool snug_next_span(const snug_call *call, uint32_t params_bytes, uint32_t input_count, snug_element_span *span);

typedef snug_status snug_span_kernel(const void *params, const snug_element_span *span);

/* Calls a function for each line. */
snug_status snug_for_spans(const snug_call *call, uint32_t params_bytes, uint32_t input_count, snug_span_kernel *run);

/* For a function of two inputs that makes all of a span's lines, and so sets itself up once for many short ones. */
snug_status snug_for_lines(const snug_call *call, uint32_t params_bytes, snug_span_kernel *run);

static inline const void *snug_span_line(const snug_element_span *span, uint32_t input, uint32_t line) {
    return (const uint8_t *)span->inputs[input] + (size_t)line * span->line_bytes[input];
}

/* Defines a kernel of two inputs. For each pair `a` and `b`, `statement` assigns `*out` or returns a failure. */
#define SNUG_BINARY_KERNEL(name, params_bytes, Input, Output, statement) \
    SNUG_MIXED_KERNEL(name, params_bytes, Input, Input, Output, statement)
#define SNUG_MIXED_KERNEL(name, params_bytes, First, Second, Output, statement)                            \
    static snug_status name##_span(const void *params, const snug_element_span *span) {                    \
        typedef First first_element;                                                                       \
        typedef Second second_element;                                                                     \
        typedef Output output_element;                                                                     \
        const first_element *first = span->inputs[0];                                                      \
        const second_element *second = span->inputs[1];                                                    \
        uint32_t first_step = span->steps[0], second_step = span->steps[1];                                \
        output_element *out = span->output, *end = out + span->count;                                      \
        for ((void)params; out != end; out++, first += first_step, second += second_step) {                \
            first_element a = *first;                                                                      \
            second_element b = *second;                                                                    \
            statement;                                                                                     \
        }                                                                                                  \
        return SNUG_OK;                                                                                    \
    }                                                                                                      \
    snug_status name(const snug_call *call) { return snug_for_spans(call, params_bytes, 2, name##_span); } \
    snug_kernel name

#endif
