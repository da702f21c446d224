/* The inner loop of an LSTM whose zero points are folded. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_GATES_H
#define SNUG_BACKENDS_HELIUM_KERNELS_GATES_H

#include "kernels/portable/lstm_blocks.h"

/* A `weigh` for whole groups of units, with biases. */
void snug_helium_weigh_folded(int16_t *gate, const snug_lstm_set *set);

#endif
