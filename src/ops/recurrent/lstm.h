/* A validated LSTM, and how a back end emits one over kernels/portable/lstm_blocks.h. */
#ifndef SNUG_OPS_RECURRENT_LSTM_H
#define SNUG_OPS_RECURRENT_LSTM_H

#include "builder/step.h"
#include "kernels/portable/lstm_blocks.h"

/* Positions among the node's inputs. Weights, for the input and then the hidden state, and biases go by gate. */
enum {
    SNUG_LSTM_WEIGHTS_AT = 1,
    SNUG_LSTM_PEEPHOLES_AT = 9,
    SNUG_LSTM_BIASES_AT = 12,
    SNUG_LSTM_PROJECTION_AT = 16,
    SNUG_LSTM_PROJECTION_BIAS_AT = 17,
    SNUG_LSTM_HIDDEN_AT = 18,
    SNUG_LSTM_CELL_AT = 19,
    SNUG_LSTM_NORMS_AT = 20,
    LSTM_INPUTS = 24
};

typedef struct snug_lstm_layer {
    snug_arg input, hidden, cell, output;
    snug_lstm_shape shape;
    snug_type weight_type;
    uint32_t rows;
    uint32_t width;  /* of the hidden state and the output */
    float cell_clip; /* infinite for none */
    /* Back ends get only integer layers that have units and depth, symmetric weights, and in int16 no zero points. */
    snug_integer_lstm_params integer;
} snug_lstm_layer;

/* The input's four sets of weights, and then the hidden state's. */
enum { SNUG_LSTM_SETS = 2 * SNUG_GATES };
const int8_t *snug_lstm_weights(snug_node *node, uint32_t set); /* NULL unless they are at hand */

/* Begins a step with the operands that come before the weights. */
void snug_begin_lstm(snug_node *node, const snug_lstm_layer *lstm, snug_kernel_id kernel);

/* True for an int8 layer whose constants are at hand, in a program that may spend tables on them. */
bool snug_lstm_affords_tables(snug_node *node, const snug_lstm_layer *lstm);

/* A back end's own tables of weights. */
typedef struct snug_packed_lstm {
    snug_ref sets[SNUG_LSTM_SETS];
    uint32_t unit_bytes[2];
} snug_packed_lstm;

/* `packed` may be NULL. `folds` takes the zero points into the biases, and needs snug_lstm_affords_tables. */
void snug_emit_lstm_blocks(snug_node *node, const snug_lstm_layer *lstm, snug_kernel_id kernel, bool folds,
                           const snug_packed_lstm *packed);

#endif
