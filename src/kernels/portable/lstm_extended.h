/* The float LSTM in all its forms: any activation, a forget gate that also decides the input, peepholes, layer
 * normalization, a projection, and float16 or int8 weights. Normalization needs a whole gate at once, so this one takes
 * scratch. With int8 weights, each vector that meets a matrix is first rounded as in dynamic_range.h. */
#ifndef SNUG_KERNELS_PORTABLE_LSTM_EXTENDED_H
#define SNUG_KERNELS_PORTABLE_LSTM_EXTENDED_H

#include "kernels/portable/lstm.h"
#include "kernels/portable/squash.h"

/* Operands after the plain form's. Any but the scratch may be absent, and so may all of the input gate's. */
enum {
    SNUG_LSTM_PEEPHOLES = SNUG_LSTM_BIASES + SNUG_GATES, /* for each gate but the cell's */
    SNUG_LSTM_PROJECTION = SNUG_LSTM_PEEPHOLES + SNUG_GATES - 1,
    SNUG_LSTM_PROJECTION_BIAS,
    SNUG_LSTM_NORMS,
    SNUG_LSTM_SCRATCH =
        SNUG_LSTM_NORMS + SNUG_GATES /* two floats for each unit and, with int8 weights, a copy of an input */
};

typedef struct snug_extended_lstm_params {
    snug_lstm_shape shape;
    uint32_t width; /* of the hidden state and the output */
    snug_squash activation;
    float cell_clip, projection_clip;
    uint16_t half_weights; /* a bit for each operand that holds float16 */
    uint8_t int8_weights, asymmetric;
    float weight_scales[SNUG_LSTM_PROJECTION + 1]; /* by operand; only stored for int8 weights */
} snug_extended_lstm_params;

snug_kernel snug_lstm_extended;

#endif
