/* What the AVX2 kernels share: loads and stores of part of a vector, and rescaling eight values at once. */
#ifndef SNUG_BACKENDS_X86_AVX2_KERNELS_LANES_H
#define SNUG_BACKENDS_X86_AVX2_KERNELS_LANES_H

#include "backends/x86_avx2/kernels/target.h"
#if SNUG_HAVE_X86_AVX2

#include "kernels/fixed.h"
#include <immintrin.h>
#include <string.h>

#define SNUG_AVX2 __attribute__((target("avx2,fma")))
#ifdef __SANITIZE_ADDRESS__ /* instrumenting every specialized copy takes minutes */
#define SNUG_AVX2_INLINE static inline __attribute__((target("avx2,fma")))
#else
#define SNUG_AVX2_INLINE static inline __attribute__((target("avx2,fma"), always_inline))
#endif
/* For loops over arrays of vectors, which only then stay in registers. */
#ifdef __clang__
#define SNUG_AVX2_UNROLL _Pragma("clang loop unroll(full)")
#else
#define SNUG_AVX2_UNROLL _Pragma("GCC unroll 8")
#endif

SNUG_AVX2_INLINE __m256i snug_avx2_load(const void *from) { return _mm256_loadu_si256((const __m256i_u *)from); }
SNUG_AVX2_INLINE void snug_avx2_store(void *to, __m256i x) { _mm256_storeu_si256((__m256i_u *)to, x); }

/* All ones in the first `bytes` of a vector, which are at most 32. */
SNUG_AVX2_INLINE __m256i snug_avx2_mask(size_t bytes) {
    static const int64_t edge[8] = {-1, -1, -1, -1};
    return snug_avx2_load((const uint8_t *)edge + 32 - bytes);
}

/* Each of these moves `count` values, or a vector's worth if that is fewer. Lanes beyond them load as zero. */

SNUG_AVX2_INLINE __m128i snug_avx2_load_bytes(const void *from, size_t count) {
    if (count >= 16) return _mm_loadu_si128((const __m128i_u *)from);
    const uint8_t *bytes = from;
    uint64_t rest = 0;
    for (size_t i = count; i & 7; i--) rest = rest << 8 | bytes[i - 1];
    if (count < 8) return _mm_cvtsi64_si128((int64_t)rest);
    return _mm_insert_epi64(_mm_loadu_si64(from), (int64_t)rest, 1);
}

SNUG_AVX2_INLINE void snug_avx2_store_bytes(void *to, __m128i x, size_t count) {
    if (count >= 16) {
        _mm_storeu_si128((__m128i_u *)to, x);
        return;
    }
    uint8_t *bytes = to;
    if (count >= 8) {
        _mm_storeu_si64(bytes, x);
        x = _mm_unpackhi_epi64(x, x);
        bytes += 8;
    }
    uint64_t rest = (uint64_t)_mm_cvtsi128_si64(x);
    for (size_t left = count & 7; left; left--, rest >>= 8) *bytes++ = (uint8_t)rest;
}

SNUG_AVX2_INLINE __m256i snug_avx2_load_words(const void *from, size_t count) {
    return count >= 8 ? snug_avx2_load(from) : _mm256_maskload_epi32(from, snug_avx2_mask(4 * count));
}

SNUG_AVX2_INLINE void snug_avx2_store_words(void *to, __m256i x, size_t count) {
    if (count >= 8)
        snug_avx2_store(to, x);
    else
        _mm256_maskstore_epi32(to, snug_avx2_mask(4 * count), x);
}

/* Sums are held as integer vectors whatever their type, so that one loop serves both. These two are assembly because,
 * given intrinsics, GCC 12 copies every sum in each round of a loop and then runs out of registers. */
SNUG_AVX2_INLINE __m256i snug_avx2_add_real_products(__m256i sums, __m256i a, __m256i b) {
    __asm__("vfmadd231ps %2, %1, %0" : "+x"(sums) : "x"(a), "x"(b));
    return sums;
}

/* Each lane takes two products of halfwords. */
SNUG_AVX2_INLINE __m256i snug_avx2_add_pair_products(__m256i sums, __m256i a, __m256i b) {
    __m256i products;
    __asm__ volatile("vpmaddwd %3, %2, %1; vpaddd %1, %0, %0" : "+x"(sums), "=&x"(products) : "x"(a), "x"(b));
    return sums;
}

/* Does nothing, but stops GCC from fitting a loop's registers to the code that follows it. */
SNUG_AVX2_INLINE void snug_avx2_resolve(__m256i *sums) { __asm__ volatile("" : "+x"(*sums)); }

/* NaN passes through, because these instructions then give their second operand. */
SNUG_AVX2_INLINE __m256i snug_avx2_clamp_reals(__m256i x, float min, float max) {
    return _mm256_castps_si256(
        _mm256_min_ps(_mm256_set1_ps(max), _mm256_max_ps(_mm256_set1_ps(min), _mm256_castsi256_ps(x))));
}

/* A snug_multiplier for each lane. */
typedef struct snug_avx2_multipliers {
    __m256i even, odd; /* mantissas, in the low half of each 64 bits */
    __m256i left, right, half;
} snug_avx2_multipliers;

SNUG_AVX2_INLINE snug_avx2_multipliers snug_avx2_make_multipliers(__m256i mantissas, __m256i shifts) {
    __m256i left = _mm256_max_epi32(shifts, _mm256_setzero_si256()), right = _mm256_sub_epi32(left, shifts);
    return (snug_avx2_multipliers){mantissas, _mm256_srli_epi64(mantissas, 32), left, right,
                                   _mm256_srli_epi32(_mm256_sllv_epi32(_mm256_set1_epi32(1), right), 1)};
}

SNUG_AVX2_INLINE snug_avx2_multipliers snug_avx2_same_multipliers(snug_multiplier by) {
    return snug_avx2_make_multipliers(_mm256_set1_epi32(by.mantissa), _mm256_set1_epi32(by.shift));
}

/* snug_rescale in each lane. */
SNUG_AVX2_INLINE __m256i snug_avx2_rescale(__m256i x, const snug_avx2_multipliers *by) {
    const __m256i nudge = _mm256_set1_epi64x(1 << 30);
    x = _mm256_sllv_epi32(x, by->left);
    __m256i even = _mm256_add_epi64(_mm256_mul_epi32(x, by->even), nudge);
    __m256i odd = _mm256_add_epi64(_mm256_mul_epi32(_mm256_shuffle_epi32(x, 0xf5), by->odd), nudge);
    __m256i product = _mm256_blend_epi32(_mm256_srli_epi64(even, 31), _mm256_add_epi64(odd, odd), 0xaa);
    __m256i magnitude = _mm256_srlv_epi32(_mm256_add_epi32(_mm256_abs_epi32(product), by->half), by->right);
    return _mm256_sign_epi32(magnitude, product);
}

/* An int8 output's zero point in halfwords, and its limits in bytes. */
typedef struct snug_avx2_limits {
    __m256i zero_point;
    __m128i min, max;
} snug_avx2_limits;

SNUG_AVX2_INLINE snug_avx2_limits snug_avx2_make_limits(int16_t zero_point, int16_t min, int16_t max) {
    return (snug_avx2_limits){_mm256_set1_epi16(zero_point), _mm_set1_epi8((char)min), _mm_set1_epi8((char)max)};
}

/* The stored bytes for rescaled values, four at a time from `a` and `b` in turn. */
SNUG_AVX2_INLINE __m128i snug_avx2_narrow_in_turn(__m256i a, __m256i b, const snug_avx2_limits *limits) {
    __m256i s16 = _mm256_adds_epi16(_mm256_packs_epi32(a, b), limits->zero_point);
    __m128i bytes = _mm_packs_epi16(_mm256_castsi256_si128(s16), _mm256_extracti128_si256(s16, 1));
    return _mm_min_epi8(_mm_max_epi8(bytes, limits->min), limits->max);
}

/* The same, with all of `a` first. */
SNUG_AVX2_INLINE __m128i snug_avx2_narrow(__m256i a, __m256i b, const snug_avx2_limits *limits) {
    return _mm_shuffle_epi32(snug_avx2_narrow_in_turn(a, b, limits), 0xd8);
}

#endif
#endif
