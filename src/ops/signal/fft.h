/* What the Fourier operators share. */
#ifndef SNUG_OPS_SIGNAL_FFT_H
#define SNUG_OPS_SIGNAL_FFT_H

#include "builder/node.h"
#include "kernels/portable/fft.h"

enum { SNUG_FFT_MIN_LENGTH = 4, SNUG_FFT_MAX_LENGTH = 1 << 20 };
#define SNUG_FFT_PI 3.14159265358979323846

/* True if kernels/portable/fft.h takes this length. */
bool snug_is_quick_fft_length(uint32_t length);

/* The table for those kernels. */
snug_ref snug_make_twiddles(snug_node *node, snug_type type, const snug_fft_params *params);

#endif
