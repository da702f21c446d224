/* LSTMs by blocks (kernels/portable/lstm_blocks.h). */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_LSTM_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_LSTM_H

#include "kernels/call.h"

snug_kernel snug_arm_dsp_lstm_s8, snug_arm_dsp_lstm_s16;

/* Its biases are folded, and its weights are those of packed_sums.h. */
snug_kernel snug_arm_dsp_lstm_packed_s8;

#endif
