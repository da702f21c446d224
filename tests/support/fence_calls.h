/* What fence.c hands to the half of the fence that does the watching. */
#ifndef SNUG_TESTS_SUPPORT_FENCE_CALLS_H
#define SNUG_TESTS_SUPPORT_FENCE_CALLS_H

#include "support/fence.h"

/* What a step declared of an operand in the head; no bytes for any other. */
typedef struct fenced_operand {
    uint32_t bytes;
    snug_span span;
    bool is_row_for_row, is_written;
    bool is_work; /* scratch or a carry */
} fenced_operand;

/* The rows [first, end) that a call may touch. A whole operand is one row. */
typedef struct fenced_rows {
    uint32_t first, end, row_bytes;
} fenced_rows;

fenced_rows rows_declared(const snug_call *call, const fenced_operand *operand);

snug_status call_behind_fence(snug_kernel *kernel, const snug_call *call, const snug_step *step,
                              const fenced_operand *operands);

#endif
