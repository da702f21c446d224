/* AVX2 overrides of the sums and products of portable/arithmetic.h, with the same parameters. */
#ifndef SNUG_BACKENDS_X86_AVX2_KERNELS_ARITHMETIC_H
#define SNUG_BACKENDS_X86_AVX2_KERNELS_ARITHMETIC_H

#include "backends/x86_avx2/kernels/coding.h"
#include "kernels/call.h"

snug_kernel snug_avx2_add_s8, snug_avx2_add_f32, snug_avx2_multiply_f32;
snug_kernel snug_avx2_multiply_s8; /* given snug_avx2_can_rescale */

#endif
