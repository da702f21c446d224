/* LSTMs by blocks (kernels/portable/lstm_blocks.h). */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_LSTM_H
#define SNUG_BACKENDS_HELIUM_KERNELS_LSTM_H

#include "kernels/call.h"

snug_kernel snug_helium_lstm_s8, snug_helium_lstm_s16;

/* Its biases are folded, and its units are whole groups. */
snug_kernel snug_helium_lstm_folded_s8;

#endif
