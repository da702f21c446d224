/* The integer audio front end around the Fourier transform: from a frame of samples to the logarithms of its bands.
 * Sums and shifts wrap where TFLM's do. All but the window have one row. */
#ifndef SNUG_KERNELS_PORTABLE_SPECTRUM_H
#define SNUG_KERNELS_PORTABLE_SPECTRUM_H

#include "kernels/call.h"

typedef struct snug_spectrum_params {
    uint32_t count; /* elements in a row */
    uint32_t shift; /* for the kernels that mention one */
} snug_spectrum_params;

/* Operands: output, input and weights, all int16. Products are shifted right, and saturate. */
snug_kernel snug_taper_frames;

/* Operands: an int32 output and an int16 input. Gives the bits by which the input can be shifted left. */
snug_kernel snug_find_headroom;

/* Operands: int16 output and input, and what snug_find_headroom gave. */
snug_kernel snug_fill_headroom;

/* Operands: uint32 output, uint64 input, and an int32 by which the rounded roots are shifted right. */
snug_kernel snug_band_roots;

/* Operands: output, input and noise, all uint32, and the gain curve. Input times gain is shifted right. */
snug_kernel snug_normalize_bands;
enum { SNUG_GAIN_CURVE_ENTRIES = 125 }; /* int16: the gains for 0 to 2, then a parabola for each octave, 4 apart */

typedef struct snug_energy_params {
    uint32_t count, first, end; /* bins outside [first, end) give 0 */
} snug_energy_params;

/* Operands: uint32 output, and pairs of int16. */
snug_kernel snug_bin_energies;

typedef struct snug_filter_bank_params {
    uint32_t bands, bins;
    int32_t weights; /* in the shorter table; only stored for snug_check_and_sum_bands */
} snug_filter_bank_params;

/* The spectrum is cut into bands + 1 slopes, and a band rises over one and falls over the next. The last three operands
 * have an int16 for each slope, none negative. A slope lies within the weights, but may run past the last bin. */
enum {
    SNUG_BANK_OUTPUT, /* uint64 */
    SNUG_BANK_INPUT,  /* uint32 */
    SNUG_BANK_FALLING_WEIGHTS,
    SNUG_BANK_RISING_WEIGHTS,
    SNUG_BANK_FIRST_BINS,
    SNUG_BANK_FIRST_WEIGHTS,
    SNUG_BANK_WIDTHS
};
snug_kernel snug_sum_bands;
snug_kernel snug_check_and_sum_bands; /* for slopes that arrive as the model runs, and may break those rules */

typedef struct snug_denoise_params {
    uint32_t count;
    uint32_t signal_share[2], noise_share[2]; /* of the next estimate, for even and odd bands */
    uint32_t least_share;                     /* of the signal, that always remains */
    uint8_t noise_bits, share_bits;           /* fractional bits */
    uint16_t caps_noise;                      /* the estimate drops at once to a signal that is below it */
} snug_denoise_params;

/* Operands, all uint32: output, a copy of the new noise estimate, input, and the estimate itself. */
snug_kernel snug_subtract_noise;

typedef struct snug_band_log_params {
    uint32_t count, input_shift, output_scale;
} snug_band_log_params;

/* Operands: int16 output and uint32 input. */
snug_kernel snug_band_logarithms;

#endif
