/* Kernels for the steps that the loader and the control-flow operators add around the arithmetic. */
#ifndef SNUG_RUNTIME_FLOW_H
#define SNUG_RUNTIME_FLOW_H

#include "kernels/call.h"

typedef struct snug_row_size {
    uint32_t row_bytes;
} snug_row_size;

snug_kernel snug_copy_rows;   /* snug_row_size; operands: output, input */
snug_kernel snug_stream_rows; /* snug_row_size; operand: output, which snug_hooks.read_rows fills */

typedef struct snug_jump_params {
    uint32_t entry;
    uint32_t loop_limit;
} snug_jump_params;

snug_kernel snug_jump_always;
snug_kernel snug_jump_unless;   /* operand: a bool */
snug_kernel snug_jump_if_again; /* operand: a word of state, which is 0 until it has been passed once */
snug_kernel snug_jump_back;     /* fails once the invoke's loops together have gone round `loop_limit` times */

#endif
