/* Kernels that remember a stream from one invoke to the next. A tensor holds `lanes` separate streams, each of which
 * advances by `frames` steps in an invoke. All have one row. */
#ifndef SNUG_KERNELS_PORTABLE_HISTORY_H
#define SNUG_KERNELS_PORTABLE_HISTORY_H

#include "kernels/call.h"

/* Sizes are in bytes. The state has `history` of them for each lane. */
typedef struct snug_history_params {
    uint32_t lanes, frames;
    uint32_t step, frame, history;
} snug_history_params;

/* Operands: output, input, state. A frame is the start of the history followed by one step of input, and is no longer
 * than those together. With an absent output, it only keeps the history. */
snug_kernel snug_cut_frames;

/* Operands: a word of state, input, the history of one lane. The first time, it fills that with copies of the input. */
snug_kernel snug_prime_history;

/* Operands: output, input, state. Adds up frames that start a step apart; `history` is `frame` less `step`. */
snug_kernel snug_overlap_frames_f32, snug_overlap_frames_s16;

/* A result is ready in the invoke after `wait` others, and then once in every `period`. */
typedef struct snug_cadence_params {
    uint32_t wait, period;
} snug_cadence_params;

/* Operands: a bool output, and a word of state. With an absent output, not being ready is SNUG_ERROR_NOT_READY. */
snug_kernel snug_keep_cadence;

#endif
