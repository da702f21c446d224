/* Kernels for a window that slides: they move the rows that are kept, and run only part of a step. */
#ifndef SNUG_RUNTIME_HOP_H
#define SNUG_RUNTIME_HOP_H

#include "kernels/call.h"

/* Operand 0 is `kept_bytes` of state, followed by `shift_bytes` that each hop makes anew. */
typedef struct snug_kept_params {
    uint32_t kept_bytes, shift_bytes;
} snug_kept_params;

snug_kernel snug_shift_kept;  /* drops the oldest `shift_bytes`; operand 1, unless it is absent, is the newest */
snug_kernel snug_repeat_kept; /* fills the kept bytes from those that follow, as a constant signal would have */

enum { SNUG_MAX_PART_OPERANDS = 10 };

/* A part makes some of another step's rows. It has that step's operands, but their memory may hold only a stretch. */
typedef struct snug_part_params {
    int32_t step_at; /* the whole step, which supplies the kernel and its parameters */
    uint32_t first_row;
    uint32_t origins[SNUG_MAX_PART_OPERANDS]; /* for each operand, the byte of its tensor at which its memory starts */
} snug_part_params;

snug_kernel snug_run_part;

#endif
