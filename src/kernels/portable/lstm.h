/* An LSTM over a batch of sequences. Each unit's gates are used as soon as they are known, and the new hidden state is
 * built in the output, so no scratch is needed. The input is read row for row, and rows hold whole vectors. */
#ifndef SNUG_KERNELS_PORTABLE_LSTM_H
#define SNUG_KERNELS_PORTABLE_LSTM_H

#include "kernels/call.h"
#include "kernels/fixed.h"
#include "kernels/portable/dot.h"
#include "kernels/sigmoid.h"

enum { SNUG_INPUT_GATE, SNUG_FORGET_GATE, SNUG_CELL_GATE, SNUG_OUTPUT_GATE, SNUG_GATES };

/* Operands. The last three kinds come once for each gate. */
enum {
    SNUG_LSTM_OUTPUT,
    SNUG_LSTM_INPUT,
    SNUG_LSTM_HIDDEN,
    SNUG_LSTM_CELL,
    SNUG_LSTM_INPUT_WEIGHTS,
    SNUG_LSTM_HIDDEN_WEIGHTS = SNUG_LSTM_INPUT_WEIGHTS + SNUG_GATES,
    SNUG_LSTM_BIASES = SNUG_LSTM_HIDDEN_WEIGHTS + SNUG_GATES
};

/* Input vector v belongs to sequence v / sequence_run % sequences. */
typedef struct snug_lstm_shape {
    uint32_t row_vectors, sequence_run, sequences, depth, units;
} snug_lstm_shape;

typedef struct snug_real_lstm_params {
    snug_lstm_shape shape;
    float cell_clip;
} snug_real_lstm_params;

snug_kernel snug_lstm_f32;

/* Multipliers: for the sums of each set of weights, in the operands' order, and then for three products. */
enum { SNUG_LSTM_KEPT = 2 * SNUG_GATES, SNUG_LSTM_ADDED, SNUG_LSTM_SHOWN, SNUG_LSTM_MULTIPLIERS };

/* Gates take Q12 and give Q15. The cell state is int16. */
typedef struct snug_integer_lstm_params {
    snug_lstm_shape shape;
    int32_t mantissas[SNUG_LSTM_MULTIPLIERS];
    int8_t shifts[SNUG_LSTM_MULTIPLIERS];
    int8_t cell_shift; /* left, to Q12; in [-30, 12] */
    int16_t cell_min, cell_max, input_zero_point, hidden_zero_point;
    int8_t weight_zero_points[2 * SNUG_GATES]; /* only stored for the asymmetric kernels */
} snug_integer_lstm_params;

/* Weights are int8. Biases are int32 for the first and int64 for the second. */
snug_kernel snug_lstm_s8, snug_lstm_s16;
snug_kernel snug_lstm_asymmetric_s8, snug_lstm_asymmetric_s16;

static inline snug_multiplier snug_lstm_multiplier(const snug_integer_lstm_params *p, uint32_t which) {
    return (snug_multiplier){p->mantissas[which], p->shifts[which]};
}

/* The tables behind the gates count in thirds of Q12. */
enum { SNUG_GATE_STEPS_PER_Q12 = SNUG_SIGMOID_UNIT >> 12 };

/* Updates a cell from its gates' inputs, and returns the hidden value before it is saturated. */
int32_t snug_update_lstm_cell(const snug_integer_lstm_params *p, const int16_t *sums, int16_t *cell);

/* One time step of one sequence. */
typedef struct snug_lstm_time_step {
    const void *input, *hidden;
    void *output, *cell;
    const struct snug_lstm_loops *loops; /* for lstm_blocks.h */
} snug_lstm_time_step;

typedef void snug_lstm_advance(const snug_call *call, const snug_lstm_time_step *time_step);

/* Runs each of the call's time steps, and keeps its output as the hidden state. */
snug_status snug_advance_lstm(const snug_call *call, uint32_t value_bytes, uint32_t cell_bytes,
                              snug_lstm_advance *advance, const struct snug_lstm_loops *loops);

#endif
