/* What the runtime needs of the compiler. Each need is met here, or else stops the build. docs/porting.md has the rest.
 *
 * A file must include this, directly or not, before any floating-point arithmetic. */
#ifndef SNUG_BASE_COMPILER_H
#define SNUG_BASE_COMPILER_H

#include <float.h>
#include <stdint.h>

/* Each operation must be rounded as it is written, or a quantized result can change. GCC lets a file undo any flag that
 * says otherwise, and then keeps the file's functions apart from others in link-time optimization. */
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("fp-contract=off", "no-unsafe-math-optimizations", "no-associative-math", "no-reciprocal-math")
#pragma GCC optimize("no-finite-math-only", "signed-zeros", "no-single-precision-constant")
#elif defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "-ffast-math and its like change Snug's results: add -fno-fast-math -ffp-contract=off for its sources"
#else
#pragma STDC FP_CONTRACT OFF
#endif

#if FLT_EVAL_METHOD == 1 || FLT_EVAL_METHOD == 2
#error "excess floating-point precision changes Snug's results: on 32-bit x86, add -msse2 -mfpmath=sse"
#endif

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Snug reads models and programs in place, so it cannot be built big-endian: choose a little-endian target"
#endif

_Static_assert(sizeof(int) == 4 && sizeof(void *) >= 4, "Snug needs a 32-bit or 64-bit processor");
_Static_assert(-3 >> 1 == -2 && (int8_t)0x80 == -128, "Snug needs signed integers that shift and narrow as GCC's do");
_Static_assert(FLT_MANT_DIG == 24 && DBL_MANT_DIG == 53 && sizeof 1.0 == 8,
               "Snug needs IEEE 754 floats and 64-bit doubles: remove any flag that shortens doubles");

/* For a function that is copied into each caller even in a build for size, so that the caller's constants shape it. */
#if defined(__GNUC__)
#define SNUG_SPECIALIZED static inline __attribute__((always_inline))
#else
#define SNUG_SPECIALIZED static inline
#endif

typedef struct snug_padded {
    uint8_t byte;
    uint32_t word;
} snug_padded;
_Static_assert(sizeof(snug_padded) == 8, "Snug's structs must keep their padding: build it without -fpack-struct");

#endif
