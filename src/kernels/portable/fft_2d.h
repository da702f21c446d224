/* The Fourier transform of real matrices, as a transform of their lines and then one of their columns. */
#ifndef SNUG_KERNELS_PORTABLE_FFT_2D_H
#define SNUG_KERNELS_PORTABLE_FFT_2D_H

#include "kernels/portable/fft.h"

/* A row is `matrices` matrices. Each is cropped, or padded with zeros, to `height` lines of `line.length` samples, and
 * each line gives line.length / 2 + 1 bins. */
typedef struct snug_fft_2d_params {
    snug_fft_params line;
    uint32_t matrices, in_height, in_width, height;
} snug_fft_2d_params;

/* For the lengths, and with the table, of fft.h. Operands: output, input, table. */
snug_kernel snug_fft_lines_f32;

/* These take any length N. Operands: output, input, a table of e^(-2 pi i k / N) for k in [0, N), and scratch for 2 N
 * complex numbers. The second transforms the columns of what a kernel for lines has made, and may work in place. */
snug_kernel snug_fft_any_lines_f32, snug_fft_columns_c64;

#endif
