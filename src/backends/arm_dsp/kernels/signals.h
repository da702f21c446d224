/* Convolutions of a signal: an image of one column, with at least four channels. They have packed weights and conv.h's
 * parameters, but gather with less work for each row. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_SIGNALS_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_SIGNALS_H

#include "backends/arm_dsp/kernels/conv.h"

snug_kernel snug_arm_dsp_signal_packed_s8, snug_arm_dsp_signal_lean_s8;

/* For shared weights: see job.h. */
snug_kernel snug_arm_dsp_signal_packed_shared_s8, snug_arm_dsp_signal_lean_shared_s8;

#endif
