/* Fourier transforms between `length` real samples and length / 2 + 1 complex bins, with no working memory. The
 * integer ones divide by `length` on the way, in either direction, and round at every point where TFLM's do. */
#ifndef SNUG_KERNELS_PORTABLE_FFT_H
#define SNUG_KERNELS_PORTABLE_FFT_H

#include "kernels/call.h"

/* A row is one frame. `length` is even and at least 4, and has no prime factor above 5.
 *
 * The table is of the data's type, whose largest value stands for 1. If `quarter_wave`, it is cos(2 pi k / length) for
 * k in [0, length / 4]. Otherwise it is of complex numbers, conjugated for an inverse: e^(-4 pi i k / length) for k in
 * [0, length / 2), and then -i e^(-2 pi i k / length) for k in [1, length / 4]. */
typedef struct snug_fft_params {
    uint32_t length;
    uint32_t samples; /* in a frame: `length` for an inverse, and otherwise at most that, with zeros for the rest */
    uint16_t inverse, quarter_wave;
} snug_fft_params;

/* Operands: output, input, table. */
snug_kernel snug_real_fft_f32, snug_real_fft_s16, snug_real_fft_s32;

/* One forward transform, for another kernel. */
void snug_real_fft_frame_f32(const snug_fft_params *params, const float *table, const float *samples, float *bins);

#endif
