/* Arithmetic on complex64 elements. */
#ifndef SNUG_KERNELS_PORTABLE_COMPLEX_H
#define SNUG_KERNELS_PORTABLE_COMPLEX_H

#include "kernels/call.h"

typedef struct snug_complex {
    float re, im;
} snug_complex;

static inline snug_complex snug_complex_product(snug_complex a, snug_complex b) {
    return (snug_complex){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/* See kernels/map.h. The parameters are only the snug_map. */
snug_kernel snug_magnitude_c64, snug_real_part_c64, snug_imaginary_part_c64, snug_cast_f32_to_c64;

/* See kernels/broadcast.h. It has no parameters of its own. */
snug_kernel snug_multiply_c64;

#endif
