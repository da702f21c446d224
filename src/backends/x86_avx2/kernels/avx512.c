#include "backends/x86_avx2/kernels/avx512.h"

#include "backends/x86_avx2/kernels/lanes.h"
#if SNUG_HAVE_X86_AVX2

#ifdef SNUG_BUILT_BY_ZIG /* which turns 512-bit registers off unless they are named */
#define AVX512 __attribute__((target("avx2,fma,avx512f,avx512bw,avx512vl,avx512vnni,evex512")))
#else
#define AVX512 __attribute__((target("avx2,fma,avx512f,avx512bw,avx512vl,avx512vnni")))
#endif
#ifdef __SANITIZE_ADDRESS__
#define AVX512_INLINE static inline AVX512
#else
#define AVX512_INLINE static inline AVX512 __attribute__((always_inline))
#endif

enum { WIDE_BLOCKS = 4, WIDE_PIXELS = 8 };

/* Some blocks of channels, over one band. */
typedef struct wide_blocks {
    __m512i zero_point, min, max; /* of the output, in halfwords */
    const uint8_t *band, *lines;
    const uint32_t *term_offsets;
    size_t terms, block_bytes, channels, pixel_bytes;
} wide_blocks;

/* Assembly for the reason that snug_avx2_add_pair_products gives. */
AVX512_INLINE __m512i add_wide_pair_products(__m512i sums, __m512i a, __m512i b) {
    __asm__("vpdpwssd %2, %1, %0" : "+v"(sums) : "v"(a), "v"(b));
    return sums;
}

AVX512_INLINE __m512i add_wide_byte_products(__m512i sums, __m512i unsigned_bytes, __m512i signed_bytes) {
    __asm__("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(unsigned_bytes), "v"(signed_bytes));
    return sums;
}

typedef struct wide_multipliers {
    __m512i even, odd, left, right, half;
} wide_multipliers;

AVX512_INLINE wide_multipliers make_wide_multipliers(__m512i mantissas, __m512i shifts) {
    __m512i left = _mm512_max_epi32(shifts, _mm512_setzero_si512()), right = _mm512_sub_epi32(left, shifts);
    return (wide_multipliers){mantissas, _mm512_srli_epi64(mantissas, 32), left, right,
                              _mm512_srli_epi32(_mm512_sllv_epi32(_mm512_set1_epi32(1), right), 1)};
}

AVX512_INLINE __m512i rescale_wide(__m512i x, const wide_multipliers *by) {
    const __m512i nudge = _mm512_set1_epi64(1 << 30), zero = _mm512_setzero_si512();
    x = _mm512_sllv_epi32(x, by->left);
    __m512i even = _mm512_add_epi64(_mm512_mul_epi32(x, by->even), nudge);
    __m512i odd = _mm512_add_epi64(_mm512_mul_epi32(_mm512_srli_epi64(x, 32), by->odd), nudge);
    __m512i product = _mm512_mask_blend_epi32(0xaaaa, _mm512_srli_epi64(even, 31), _mm512_add_epi64(odd, odd));
    __m512i magnitude = _mm512_srlv_epi32(_mm512_add_epi32(_mm512_abs_epi32(product), by->half), by->right);
    return _mm512_mask_sub_epi32(magnitude, _mm512_cmplt_epi32_mask(product, zero), zero, magnitude);
}

/* Stores 32 rescaled halfwords, or `count` if that is fewer. */
AVX512_INLINE void store_wide(const wide_blocks *blocks, __m512i s16, size_t count, uint8_t *out) {
    s16 = _mm512_min_epi16(_mm512_max_epi16(_mm512_adds_epi16(s16, blocks->zero_point), blocks->min), blocks->max);
    _mm256_mask_storeu_epi8(out, count >= 32 ? UINT32_MAX : (1u << count) - 1, _mm512_cvtepi16_epi8(s16));
}

/* One line of each block. A depthwise layer's blocks go in twos: unpacking 32 halfwords gives the first half of both
 * blocks' lanes in one vector, and the second half in the other. A lone block pairs with itself. */
AVX512_INLINE void load_wide_lines(bool depthwise, size_t count, const uint8_t *line, size_t step, __m512i *lines) {
    SNUG_AVX2_UNROLL
    for (size_t b = 0; b < count; b++) lines[b] = _mm512_loadu_si512(line + b * step);
    if (!depthwise) return;
    __m512i first = lines[0];
    lines[0] = _mm512_shuffle_i64x2(first, lines[1], 0x44);
    lines[1] = _mm512_shuffle_i64x2(first, lines[1], 0xee);
}

AVX512_INLINE void add_wide_term(bool depthwise, size_t count, const uint8_t *window, const size_t *offsets,
                                 const __m512i *weights, __m512i *sums) {
    if (depthwise) {
        __m512i first = _mm512_loadu_si512(window + offsets[0]), second = _mm512_loadu_si512(window + offsets[1]);
        sums[0] = add_wide_pair_products(sums[0], _mm512_unpacklo_epi16(first, second), weights[0]);
        sums[1] = add_wide_pair_products(sums[1], _mm512_unpackhi_epi16(first, second), weights[1]);
        return;
    }
    int32_t bytes;
    memcpy(&bytes, window + offsets[0], sizeof bytes);
    __m512i values = _mm512_set1_epi32(bytes);
    SNUG_AVX2_UNROLL
    for (size_t b = 0; b < count; b++) sums[b] = add_wide_byte_products(sums[b], values, weights[b]);
}

/* Makes 32 channels of one pixel, from the sums of two blocks or, without `by[1]`, of one. */
AVX512_INLINE void finish_wide_pixel(bool depthwise, bool two, const wide_blocks *blocks, const __m512i *sums,
                                     const wide_multipliers *by, size_t count, uint8_t *out) {
    __m512i first = rescale_wide(sums[0], &by[0]);
    __m512i s16 = _mm512_packs_epi32(first, two ? rescale_wide(sums[1], &by[1]) : first);
    if (!depthwise) s16 = _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), s16);
    store_wide(blocks, s16, count, out);
}

AVX512_INLINE void run_wide_tile(bool depthwise, size_t count, size_t pixels, const wide_blocks *blocks,
                                 const wide_multipliers *by, const uint32_t *pixel_offsets, uint8_t *out) {
    const uint8_t *windows[WIDE_PIXELS], *line = blocks->lines;
    __m512i sums[WIDE_PIXELS][WIDE_BLOCKS], weights[WIDE_BLOCKS];
    size_t step = blocks->block_bytes, reads = depthwise ? 2 : 1;
    load_wide_lines(depthwise, count, line, step, weights);
    SNUG_AVX2_UNROLL
    for (size_t p = 0; p < pixels; p++) {
        windows[p] = blocks->band + pixel_offsets[p];
        SNUG_AVX2_UNROLL
        for (size_t b = 0; b < count; b++) sums[p][b] = weights[b];
    }
    line += (size_t)SNUG_AVX2_INT8_HEADER * SNUG_AVX2_LINE_BYTES;
    const uint32_t *term = blocks->term_offsets, *end = term + blocks->terms * reads;
    do {
        size_t offsets[2] = {term[0], term[reads - 1]};
        load_wide_lines(depthwise, count, line, step, weights);
        SNUG_AVX2_UNROLL
        for (size_t p = 0; p < pixels; p++) add_wide_term(depthwise, count, windows[p], offsets, weights, sums[p]);
        line += SNUG_AVX2_LINE_BYTES;
        term += reads;
    } while (term != end);
    SNUG_AVX2_UNROLL
    for (size_t p = 0; p < pixels; p++) {
        SNUG_AVX2_UNROLL
        for (size_t b = 0; b < count; b++) __asm__ volatile("" : "+v"(sums[p][b])); /* as snug_avx2_resolve does */
    }
    SNUG_AVX2_UNROLL
    for (size_t b = 0; b < count; b += 2) {
        size_t channel = b * SNUG_AVX2_BLOCK;
        SNUG_AVX2_UNROLL
        for (size_t p = 0; p < pixels; p++)
            finish_wide_pixel(depthwise, count > 1, blocks, &sums[p][b], &by[b], blocks->channels - channel,
                              out + p * blocks->pixel_bytes + channel);
    }
}

AVX512_INLINE void run_wide_blocks(bool depthwise, size_t count, const wide_blocks *given,
                                   const uint32_t *pixel_offsets, size_t left, uint8_t *out) {
    const wide_blocks blocks = *given;
    __m512i mantissas[WIDE_BLOCKS], shifts[WIDE_BLOCKS];
    wide_multipliers by[WIDE_BLOCKS];
    load_wide_lines(depthwise, count, blocks.lines + (size_t)SNUG_AVX2_MANTISSAS * SNUG_AVX2_LINE_BYTES,
                    blocks.block_bytes, mantissas);
    load_wide_lines(depthwise, count, blocks.lines + (size_t)SNUG_AVX2_SHIFTS * SNUG_AVX2_LINE_BYTES,
                    blocks.block_bytes, shifts);
    SNUG_AVX2_UNROLL
    for (size_t b = 0; b < count; b++) by[b] = make_wide_multipliers(mantissas[b], shifts[b]);
    size_t most = count == WIDE_BLOCKS || depthwise ? 6 : WIDE_PIXELS;
    for (size_t pixels; left; left -= pixels, pixel_offsets += pixels, out += pixels * blocks.pixel_bytes) {
        if (left >= most)
            run_wide_tile(depthwise, count, pixels = most, &blocks, by, pixel_offsets, out);
        else if (left >= most / 2)
            run_wide_tile(depthwise, count, pixels = most / 2, &blocks, by, pixel_offsets, out);
        else
            run_wide_tile(depthwise, count, pixels = 1, &blocks, by, pixel_offsets, out);
    }
}

AVX512 void snug_avx512_run_band(const snug_call *call, bool depthwise, const uint8_t *band, size_t pixels,
                                 uint8_t *out) {
    const snug_avx2_packed_params *params = call->params;
    const uint32_t *pixel_offsets = snug_operand(call, SNUG_AVX2_OFFSETS);
    const uint8_t *lines = (const uint8_t *)snug_operand(call, SNUG_AVX2_BLOCKS) + params->blocks_at;
    size_t block_bytes = ((size_t)SNUG_AVX2_INT8_HEADER + params->terms) * SNUG_AVX2_LINE_BYTES;
    wide_blocks blocks = {.zero_point = _mm512_set1_epi16(params->coding.output_zero_point),
                          .min = _mm512_set1_epi16(params->coding.min),
                          .max = _mm512_set1_epi16(params->coding.max),
                          .term_offsets = pixel_offsets + (size_t)params->band_rows * params->row_pixels,
                          .terms = params->terms,
                          .pixel_bytes = params->channels};
    for (size_t channel = 0, count; channel < params->channels; channel += count * SNUG_AVX2_BLOCK) {
        blocks.band = band + (depthwise ? channel * sizeof(int16_t) : 0);
        blocks.lines = lines + channel / SNUG_AVX2_BLOCK * block_bytes;
        blocks.channels = params->channels - channel;
        size_t blocks_left = (blocks.channels + SNUG_AVX2_BLOCK - 1) / SNUG_AVX2_BLOCK;
        blocks.block_bytes = blocks_left > 1 ? block_bytes : 0;
        if (depthwise)
            run_wide_blocks(true, count = 2, &blocks, pixel_offsets, pixels, out + channel);
        else if (blocks_left >= WIDE_BLOCKS)
            run_wide_blocks(false, count = WIDE_BLOCKS, &blocks, pixel_offsets, pixels, out + channel);
        else if (blocks_left >= 2)
            run_wide_blocks(false, count = 2, &blocks, pixel_offsets, pixels, out + channel);
        else
            run_wide_blocks(false, count = 1, &blocks, pixel_offsets, pixels, out + channel);
    }
}

/* Adds the low halves of each pair of lanes, `width` bits wide, to the high ones, and interleaves `a` with `b`. */
AVX512_INLINE __m512i fold_wide_sums(size_t width, __m512i a, __m512i b) {
    return width == 32 ? _mm512_add_epi32(_mm512_unpacklo_epi32(a, b), _mm512_unpackhi_epi32(a, b))
                       : _mm512_add_epi32(_mm512_unpacklo_epi64(a, b), _mm512_unpackhi_epi64(a, b));
}

AVX512_INLINE void add_wide_dots(__m512i *dots, const uint8_t *input, const uint8_t *filters, size_t depth,
                                 __mmask64 lanes) {
    __m512i values = _mm512_xor_si512(_mm512_maskz_loadu_epi8(lanes, input), _mm512_set1_epi8(INT8_MIN));
    SNUG_AVX2_UNROLL
    for (size_t i = 0; i < SNUG_AVX512_DOTS; i++)
        dots[i] = add_wide_byte_products(dots[i], values, _mm512_maskz_loadu_epi8(lanes, filters + i * depth));
}

AVX512_INLINE __m256i total_wide_dots(const uint8_t *input, const uint8_t *filters, size_t depth) {
    __m512i dots[SNUG_AVX512_DOTS];
    SNUG_AVX2_UNROLL
    for (size_t i = 0; i < SNUG_AVX512_DOTS; i++) dots[i] = _mm512_setzero_si512();
    size_t done = 0;
    for (; done + 64 <= depth; done += 64) add_wide_dots(dots, input + done, filters + done, depth, UINT64_MAX);
    if (done < depth) add_wide_dots(dots, input + done, filters + done, depth, (1ULL << (depth - done)) - 1);
    __m512i low = fold_wide_sums(64, fold_wide_sums(32, dots[0], dots[1]), fold_wide_sums(32, dots[2], dots[3]));
    __m512i high = fold_wide_sums(64, fold_wide_sums(32, dots[4], dots[5]), fold_wide_sums(32, dots[6], dots[7]));
    __m512i halves = _mm512_add_epi32(_mm512_shuffle_i64x2(low, high, 0x44), _mm512_shuffle_i64x2(low, high, 0xee));
    halves = _mm512_shuffle_i64x2(halves, halves, 0xd8);
    return _mm256_add_epi32(_mm512_castsi512_si256(halves), _mm512_extracti64x4_epi64(halves, 1));
}

AVX512 void snug_avx512_dots(const uint8_t *input, const uint8_t *filters, size_t depth, size_t count, int32_t *sums) {
    for (size_t first = 0; first < count; first += SNUG_AVX512_DOTS)
        snug_avx2_store(sums + first, total_wide_dots(input, filters + first * depth, depth));
}

#endif
