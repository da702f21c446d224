#include "backends/x86_avx2/kernels/lstm.h"

#include "backends/x86_avx2/kernels/lanes.h"

#if SNUG_HAVE_X86_AVX2
#include "kernels/portable/lstm_blocks.h"

SNUG_AVX2_INLINE __m256i widen_avx2_bytes(const int8_t *from, size_t count) {
    return _mm256_cvtepi8_epi16(snug_avx2_load_bytes(from, count));
}

/* Spare lanes repeat the first filter of their four. */
SNUG_AVX2 static void sum_avx2_rows(int32_t *sums, const snug_filter_rows *rows, const int8_t *values,
                                    int32_t zero_point) {
    for (size_t row = 0, depth = rows->depth; row < rows->count; row += SNUG_LANES, sums += SNUG_LANES) {
        __m256i lanes[SNUG_LANES];
        const int8_t *filters[SNUG_LANES];
        SNUG_AVX2_UNROLL
        for (size_t lane = 0; lane < SNUG_LANES; lane++) {
            lanes[lane] = _mm256_setzero_si256();
            filters[lane] = (const int8_t *)rows->filters + (row + lane < rows->count ? row + lane : row) * rows->step;
        }
        for (size_t at = 0; at < depth; at += sizeof(__m128i)) {
            __m256i x =
                _mm256_sub_epi16(widen_avx2_bytes(values + at, depth - at), _mm256_set1_epi16((int16_t)zero_point));
            SNUG_AVX2_UNROLL
            for (size_t lane = 0; lane < SNUG_LANES; lane++)
                lanes[lane] =
                    snug_avx2_add_pair_products(lanes[lane], x, widen_avx2_bytes(filters[lane] + at, depth - at));
        }
        __m256i halves =
            _mm256_hadd_epi32(_mm256_hadd_epi32(lanes[0], lanes[1]), _mm256_hadd_epi32(lanes[2], lanes[3]));
        __m128i totals = _mm_add_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256(halves, 1));
        _mm_storeu_si128((__m128i_u *)sums, _mm_add_epi32(totals, _mm_loadu_si128((const __m128i_u *)sums)));
    }
}

static void weigh_avx2_set(int16_t *gate, const snug_lstm_set *set) {
    int32_t sums[SNUG_LSTM_BLOCK] = {0};
    snug_start_lstm_sums(set, sums);
    sum_avx2_rows(sums, &set->rows, set->values, set->zero_point);
    snug_add_to_gate(gate, sums, set->multiplier, set->rows.count);
}

snug_status snug_avx2_lstm_s8(const snug_call *call) {
    static const snug_lstm_loops loops = {weigh_avx2_set, snug_update_lstm_cells};
    return snug_lstm_s8_by_blocks(call, &loops);
}
#endif
