/* An int8 LSTM by blocks (kernels/portable/lstm_blocks.h). */
#ifndef SNUG_BACKENDS_X86_AVX2_KERNELS_LSTM_H
#define SNUG_BACKENDS_X86_AVX2_KERNELS_LSTM_H

#include "kernels/call.h"

snug_kernel snug_avx2_lstm_s8;

#endif
