/* An integer LSTM with symmetric weights, a block of units at a time, over a back end's loops. The gates of a block
 * are on the stack, so it needs no scratch. */
#ifndef SNUG_KERNELS_PORTABLE_LSTM_BLOCKS_H
#define SNUG_KERNELS_PORTABLE_LSTM_BLOCKS_H

#include "kernels/layout.h"

#ifndef __ASSEMBLER__
#include "kernels/portable/filter_rows.h"
#include "kernels/portable/lstm.h"

/* Folded biases have these operands too, one for each gate. */
enum { SNUG_LSTM_HIDDEN_BIASES = SNUG_LSTM_BIASES + SNUG_GATES };

enum { SNUG_LSTM_BLOCK = 16 };

typedef struct snug_lstm_block_params {
    snug_integer_lstm_params lstm;
    uint32_t folded;        /* the zero points of the input and the hidden state are in the biases */
    uint32_t unit_bytes[2]; /* of the weights for the input, and for the hidden state */
} snug_lstm_block_params;

/* One set of weights, for the units of a block. */
typedef struct snug_lstm_set {
    snug_filter_rows rows;
    const void *values;
    const void *biases; /* of these units, or NULL */
    snug_multiplier multiplier;
    int32_t zero_point; /* 0 if it is folded */
} snug_lstm_set;

/* Both may also work on a block's spare units, up to a multiple of SNUG_LANES, but for their cells. */
typedef struct snug_lstm_loops {
    /* Adds a set's rescaled sums to a gate's inputs. Both the parts and the results saturate. */
    void (*weigh)(int16_t *gate, const snug_lstm_set *set);
    /* As snug_update_lstm_cell for each unit. The first gate's inputs become the hidden values, saturated. */
    void (*update)(const snug_integer_lstm_params *params, int16_t (*gates)[SNUG_LSTM_BLOCK], int16_t *cells,
                   uint32_t count);
} snug_lstm_loops;

snug_status snug_lstm_s8_by_blocks(const snug_call *call, const snug_lstm_loops *loops);

/* Its values have no zero points. */
snug_status snug_lstm_s16_by_blocks(const snug_call *call, const snug_lstm_loops *loops);

/* The rest are parts from which a back end can make its loops. */

void snug_update_lstm_cells(const snug_integer_lstm_params *params, int16_t (*gates)[SNUG_LSTM_BLOCK], int16_t *cells,
                            uint32_t count);

/* Starts an int8 set's sums from its biases. */
static inline void snug_start_lstm_sums(const snug_lstm_set *set, int32_t *sums) {
    if (set->biases)
        memcpy(sums, set->biases, set->rows.count * sizeof *sums);
    else
        memset(sums, 0, set->rows.count * sizeof *sums);
}

void snug_add_to_gate(int16_t *gate, const int32_t *sums, snug_multiplier by, uint32_t count);

/* This many products of an int16 value and a weight always fit in 32 bits. */
enum { SNUG_NARROW_DEPTH = 508 };

/* Adds four filters' products to their sums. The depth is at most SNUG_NARROW_DEPTH. */
typedef void snug_row_sums_s16(int32_t *sums, const snug_filter_rows *rows, const int16_t *values);

void snug_weigh_lstm_s16(int16_t *gate, const snug_lstm_set *set, snug_row_sums_s16 *sum);
#endif

SNUG_FIELD(snug_lstm_set, rows.filters, 0, 4);
SNUG_FIELD(snug_lstm_set, rows.step, 4, 4);
SNUG_FIELD(snug_lstm_set, rows.depth, 8, 4);
SNUG_FIELD(snug_lstm_set, rows.count, 12, 4);
SNUG_FIELD(snug_lstm_set, values, 16, 4);
SNUG_FIELD(snug_lstm_set, biases, 20, 4);
SNUG_FIELD(snug_lstm_set, multiplier.mantissa, 24, 4);
SNUG_FIELD(snug_lstm_set, multiplier.shift, 28, 4);

#endif
