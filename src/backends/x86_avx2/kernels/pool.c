#include "backends/x86_avx2/kernels/pool.h"

#include "backends/x86_avx2/kernels/lanes.h"
#if SNUG_HAVE_X86_AVX2

_Static_assert(SNUG_POOL_BLOCK == 16, "a block's totals are two vectors");

SNUG_AVX2_INLINE void fold_avx2_pool(bool greatest, snug_pool_block *block, const int8_t *pixel) {
    __m256i low = snug_avx2_load(block->totals), high = snug_avx2_load(block->totals + 8);
    for (size_t i = 0; i < block->pixels; i++) {
        __m128i bytes = snug_avx2_load_bytes(pixel + i * block->pixel_step, block->channels);
        __m256i first = _mm256_cvtepi8_epi32(bytes), second = _mm256_cvtepi8_epi32(_mm_unpackhi_epi64(bytes, bytes));
        low = greatest ? _mm256_max_epi32(low, first) : _mm256_add_epi32(low, first);
        high = greatest ? _mm256_max_epi32(high, second) : _mm256_add_epi32(high, second);
    }
    snug_avx2_store(block->totals, low);
    snug_avx2_store(block->totals + 8, high);
}

static SNUG_AVX2 void fold_avx2_sum(snug_pool_block *block, const void *pixel) { fold_avx2_pool(false, block, pixel); }
static SNUG_AVX2 void fold_avx2_greatest(snug_pool_block *block, const void *pixel) {
    fold_avx2_pool(true, block, pixel);
}

SNUG_AVX2_INLINE void store_avx2_pool(const snug_pool_block *block, const snug_pool_params *params, __m256i low,
                                      __m256i high, void *out) {
    snug_avx2_limits limits = snug_avx2_make_limits(0, (int16_t)params->min.whole, (int16_t)params->max.whole);
    snug_avx2_store_bytes(out, snug_avx2_narrow(low, high, &limits), block->channels);
}

/* Halves round away from zero. A quotient is below 129 and, unless whole, at least 2^-15 from the next integer, so
 * rounding it to single precision cannot reach that. */
SNUG_AVX2_INLINE __m256i avx2_pooled_means(const snug_pool_value *totals, uint32_t count) {
    __m256i sums = snug_avx2_load(totals);
    __m256 nudged = _mm256_cvtepi32_ps(_mm256_add_epi32(_mm256_abs_epi32(sums), _mm256_set1_epi32((int)(count / 2))));
    return _mm256_sign_epi32(_mm256_cvttps_epi32(_mm256_div_ps(nudged, _mm256_set1_ps((float)count))), sums);
}

static SNUG_AVX2 void finish_avx2_mean(const snug_pool_block *block, const snug_pool_params *params, uint32_t count,
                                       void *out) {
    store_avx2_pool(block, params, avx2_pooled_means(block->totals, count), avx2_pooled_means(block->totals + 8, count),
                    out);
}

static SNUG_AVX2 void finish_avx2_greatest(const snug_pool_block *block, const snug_pool_params *params, uint32_t count,
                                           void *out) {
    (void)count;
    store_avx2_pool(block, params, snug_avx2_load(block->totals), snug_avx2_load(block->totals + 8), out);
}

snug_status snug_avx2_average_pool_s8(const snug_call *call) {
    static const snug_pool_method method = {fold_avx2_sum, finish_avx2_mean, {.whole = 0}, 1};
    return snug_pool_with(call, &method);
}

snug_status snug_avx2_max_pool_s8(const snug_call *call) {
    static const snug_pool_method method = {fold_avx2_greatest, finish_avx2_greatest, {.whole = INT32_MIN}, 1};
    return snug_pool_with(call, &method);
}

#endif
