#include "backends/x86_avx2/kernels/arithmetic.h"

#include "backends/x86_avx2/kernels/lanes.h"
#include "kernels/portable/arithmetic.h"
#if SNUG_HAVE_X86_AVX2

/* A place in a span of int8 lines, from which sixteen values are made at a time. */
typedef struct span_place {
    snug_element_span span;
    size_t line, at;
    /* Lines of eight are taken in twos, which fills the vectors. */
    bool paired;
} span_place;

SNUG_AVX2_INLINE span_place start_of_span(const snug_element_span *span) {
    return (span_place){.span = *span, .paired = span->count == 8 && span->lines % 2 == 0};
}

SNUG_AVX2_INLINE __m128i load_line_bytes(const span_place *place, uint32_t input, size_t line) {
    const int8_t *from = snug_span_line(&place->span, input, (uint32_t)line);
    if (!place->span.steps[input]) return _mm_set1_epi8(*from);
    if (place->paired) return _mm_loadu_si64(from);
    /* A whole vector loads faster, where later lines make room for it. */
    size_t readable = place->span.count - place->at + (place->span.lines - 1 - line) * place->span.line_bytes[input];
    return snug_avx2_load_bytes(from + place->at, readable);
}

/* One input's values, less their zero point, in the order of snug_avx2_narrow_in_turn. */
SNUG_AVX2_INLINE void load_span_bytes(const span_place *place, uint32_t input, int16_t zero_point, __m256i values[2]) {
    __m128i bytes = load_line_bytes(place, input, place->line);
    if (place->paired) bytes = _mm_unpacklo_epi64(bytes, load_line_bytes(place, input, place->line + 1));
    __m256i s16 = _mm256_sub_epi16(_mm256_cvtepi8_epi16(bytes), _mm256_set1_epi16(zero_point));
    __m256i signs = _mm256_srai_epi16(s16, 15);
    values[0] = _mm256_unpacklo_epi16(s16, signs);
    values[1] = _mm256_unpackhi_epi16(s16, signs);
}

/* Stores the results and moves on. False at the span's end. */
SNUG_AVX2_INLINE bool store_span_bytes(span_place *place, const __m256i results[2], const snug_avx2_limits *limits) {
    size_t count = place->span.count;
    snug_avx2_store_bytes((int8_t *)place->span.output + place->line * count + place->at,
                          snug_avx2_narrow_in_turn(results[0], results[1], limits),
                          place->paired ? 16 : count - place->at);
    if ((place->at += 16) < count) return true;
    place->at = 0;
    return (place->line += place->paired ? 2 : 1) < place->span.lines;
}

static SNUG_AVX2 snug_status avx2_add_lines_s8(const void *params, const snug_element_span *span) {
    const snug_add_params add = *(const snug_add_params *)params;
    snug_avx2_multipliers to_common =
        snug_avx2_same_multipliers((snug_multiplier){add.minor_mantissa, -add.minor_shift});
    snug_avx2_multipliers to_output =
        snug_avx2_same_multipliers((snug_multiplier){add.output_mantissa, -add.output_shift});
    to_common.left = _mm256_set1_epi32(SNUG_ADD_HEADROOM_8);
    snug_avx2_limits limits = snug_avx2_make_limits(add.output_zero_point, add.min, add.max);
    __m256i major_sign = _mm256_set1_epi32(add.signs[0]), minor_sign = _mm256_set1_epi32(add.signs[1]);
    __m256i major[2], minor[2], sums[2];
    span_place place = start_of_span(span);
    do {
        load_span_bytes(&place, 0, add.zero_points[0], major);
        load_span_bytes(&place, 1, add.zero_points[1], minor);
        SNUG_AVX2_UNROLL
        for (size_t v = 0; v < 2; v++) {
            __m256i halved = _mm256_sign_epi32(_mm256_slli_epi32(major[v], SNUG_ADD_HEADROOM_8 - 1), major_sign);
            __m256i scaled = _mm256_sign_epi32(snug_avx2_rescale(minor[v], &to_common), minor_sign);
            sums[v] = snug_avx2_rescale(_mm256_add_epi32(halved, scaled), &to_output);
        }
    } while (store_span_bytes(&place, sums, &limits));
    return SNUG_OK;
}

static SNUG_AVX2 snug_status avx2_multiply_lines_s8(const void *params, const snug_element_span *span) {
    const snug_multiply_params product = *(const snug_multiply_params *)params;
    snug_avx2_multipliers to_output = snug_avx2_same_multipliers(product.multiplier);
    snug_avx2_limits limits = snug_avx2_make_limits(product.output_zero_point, product.min, product.max);
    __m256i a[2], b[2];
    span_place place = start_of_span(span);
    do {
        load_span_bytes(&place, 0, product.zero_points[0], a);
        load_span_bytes(&place, 1, product.zero_points[1], b);
        SNUG_AVX2_UNROLL
        for (size_t v = 0; v < 2; v++) a[v] = snug_avx2_rescale(_mm256_mullo_epi32(a[v], b[v]), &to_output);
    } while (store_span_bytes(&place, a, &limits));
    return SNUG_OK;
}

static SNUG_AVX2 snug_status avx2_square_differences_s8(const void *params, const snug_element_span *span) {
    const snug_difference_params square = *(const snug_difference_params *)params;
    snug_avx2_multipliers to_common[2], to_output = snug_avx2_same_multipliers(square.to_output);
    for (size_t i = 0; i < 2; i++) {
        to_common[i] = snug_avx2_same_multipliers(square.inputs.multipliers[i]);
        to_common[i].left = _mm256_set1_epi32(SNUG_DIFFERENCE_HEADROOM_8);
    }
    snug_avx2_limits limits = snug_avx2_make_limits((int16_t)square.output_zero_point, INT8_MIN, INT8_MAX);
    __m256i a[2], b[2];
    span_place place = start_of_span(span);
    do {
        load_span_bytes(&place, 0, square.inputs.zero_points[0], a);
        load_span_bytes(&place, 1, square.inputs.zero_points[1], b);
        SNUG_AVX2_UNROLL
        for (size_t v = 0; v < 2; v++) {
            __m256i apart =
                _mm256_sub_epi32(snug_avx2_rescale(a[v], &to_common[0]), snug_avx2_rescale(b[v], &to_common[1]));
            apart = _mm256_min_epi32(_mm256_abs_epi32(apart), _mm256_set1_epi32(SNUG_LARGEST_ROOT));
            a[v] = snug_avx2_rescale(_mm256_mullo_epi32(apart, apart), &to_output);
        }
    } while (store_span_bytes(&place, a, &limits));
    return SNUG_OK;
}

SNUG_AVX2_INLINE __m256 load_span_reals(const snug_element_span *span, size_t input, size_t at) {
    const float *from = span->inputs[input];
    return span->steps[input] ? _mm256_castsi256_ps(snug_avx2_load_words(from + at, span->count - at))
                              : _mm256_set1_ps(*from);
}

SNUG_AVX2_INLINE snug_status combine_span_reals(bool multiply, snug_float_limits limits, snug_element_span span) {
    for (size_t at = 0; at < span.count; at += 8) {
        __m256 a = load_span_reals(&span, 0, at), b = load_span_reals(&span, 1, at);
        __m256i result = _mm256_castps_si256(multiply ? _mm256_mul_ps(a, b) : _mm256_add_ps(a, b));
        snug_avx2_store_words((float *)span.output + at, snug_avx2_clamp_reals(result, limits.min, limits.max),
                              span.count - at);
    }
    return SNUG_OK;
}

static SNUG_AVX2 snug_status avx2_add_span_f32(const void *params, const snug_element_span *span) {
    return combine_span_reals(false, *(const snug_float_limits *)params, *span);
}
static SNUG_AVX2 snug_status avx2_multiply_span_f32(const void *params, const snug_element_span *span) {
    return combine_span_reals(true, *(const snug_float_limits *)params, *span);
}

snug_status snug_avx2_add_s8(const snug_call *call) {
    return snug_for_lines(call, sizeof(snug_add_params), avx2_add_lines_s8);
}
snug_status snug_avx2_multiply_s8(const snug_call *call) {
    return snug_for_lines(call, sizeof(snug_multiply_params), avx2_multiply_lines_s8);
}
snug_status snug_avx2_squared_difference_s8(const snug_call *call) {
    return snug_for_lines(call, sizeof(snug_difference_params), avx2_square_differences_s8);
}
snug_status snug_avx2_add_f32(const snug_call *call) {
    return snug_for_spans(call, sizeof(snug_float_limits), 2, avx2_add_span_f32);
}
snug_status snug_avx2_multiply_f32(const snug_call *call) {
    return snug_for_spans(call, sizeof(snug_float_limits), 2, avx2_multiply_span_f32);
}

#endif
