/* The kernel that hands a streamed output to snug_hooks.write_rows. */
#ifndef SNUG_RUNTIME_OUTPUT_ROWS_H
#define SNUG_RUNTIME_OUTPUT_ROWS_H

#include "kernels/call.h"

typedef struct snug_output_rows_params {
    uint32_t row_bytes;
    uint32_t rows_in_each; /* the caller's rows in each of the step's */
} snug_output_rows_params;

snug_kernel snug_hand_over_rows; /* operand: the output */

#endif
