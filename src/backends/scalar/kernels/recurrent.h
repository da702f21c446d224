/* LSTMs over kernels/portable/lstm_blocks.h, and overrides of the integer SVDFs. */
#ifndef SNUG_BACKENDS_SCALAR_KERNELS_RECURRENT_H
#define SNUG_BACKENDS_SCALAR_KERNELS_RECURRENT_H

#include "kernels/call.h"

snug_kernel snug_scalar_lstm_s8, snug_scalar_lstm_s16;
snug_kernel snug_scalar_svdf_state_s8, snug_scalar_svdf_state_s16;

#endif
