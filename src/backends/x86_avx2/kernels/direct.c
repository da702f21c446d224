#include "backends/x86_avx2/kernels/direct.h"

#include "backends/x86_avx2/kernels/avx512.h"
#include "backends/x86_avx2/kernels/lanes.h"
#if SNUG_HAVE_X86_AVX2

enum { DIRECT_LANES = SNUG_AVX512_DOTS };

/* Up to eight output channels, and what turns their sums into outputs. */
typedef struct direct_channels {
    snug_avx2_multipliers multipliers;
    snug_avx2_limits limits;
    __m256i biases, input_zero_point;
    const snug_avx2_direct_params *params;
    const uint8_t *filter;
    const uint32_t *bias_words;
    const void *scales;
    size_t count;
} direct_channels;

SNUG_AVX2_INLINE size_t direct_value_bytes(bool real) { return real ? sizeof(float) : 1; }

SNUG_AVX2_INLINE void open_direct_channels(const snug_call *call, direct_channels *channels) {
    const snug_avx2_direct_params *params = channels->params = call->params;
    const snug_avx2_coding *coding = &params->coding;
    channels->limits = snug_avx2_make_limits(coding->output_zero_point, coding->min, coding->max);
    channels->input_zero_point = _mm256_set1_epi16(coding->input_zero_point);
    channels->multipliers =
        snug_avx2_same_multipliers((snug_multiplier){(int32_t)params->scales.high, params->scales.exponent});
    channels->filter = snug_operand(call, SNUG_AVX2_FILTER);
    channels->bias_words = snug_operand(call, SNUG_AVX2_BIAS);
    channels->scales = snug_operand(call, SNUG_AVX2_SCALES);
}

static SNUG_AVX2 void find_direct_multipliers(direct_channels *channels, uint32_t first) {
    int32_t mantissas[DIRECT_LANES] = {0}, shifts[DIRECT_LANES] = {0};
    for (uint32_t lane = 0; lane < channels->count; lane++) {
        snug_multiplier multiplier = snug_channel_multiplier(&channels->params->scales, channels->scales, first + lane);
        mantissas[lane] = multiplier.mantissa;
        shifts[lane] = multiplier.shift;
    }
    channels->multipliers = snug_avx2_make_multipliers(snug_avx2_load(mantissas), snug_avx2_load(shifts));
}

SNUG_AVX2_INLINE void choose_direct_channels(direct_channels *channels, uint32_t first, uint32_t end) {
    channels->count = end - first < DIRECT_LANES ? end - first : DIRECT_LANES;
    channels->biases = channels->bias_words ? snug_avx2_load_words(channels->bias_words + first, channels->count)
                                            : _mm256_setzero_si256();
    if (channels->scales) find_direct_multipliers(channels, first);
}

SNUG_AVX2_INLINE __m256i add_direct_sums(bool real, __m256i a, __m256i b) {
    if (real) return _mm256_castps_si256(_mm256_add_ps(_mm256_castsi256_ps(a), _mm256_castsi256_ps(b)));
    return _mm256_add_epi32(a, b);
}

SNUG_AVX2_INLINE void finish_direct_channels(bool real, const direct_channels *channels, __m256i sums, void *out) {
    const snug_avx2_coding *coding = &channels->params->coding;
    sums = add_direct_sums(real, sums, channels->biases);
    if (real) {
        snug_avx2_store_words(out, snug_avx2_clamp_reals(sums, coding->real_min, coding->real_max), channels->count);
        return;
    }
    __m256i scaled = snug_avx2_rescale(sums, &channels->multipliers);
    snug_avx2_store_bytes(out, snug_avx2_narrow(scaled, scaled, &channels->limits), channels->count);
}

/* Dot products of one input with the filter of each channel, as a vector of partial sums for each. */
typedef struct direct_dots {
    __m256i partial[DIRECT_LANES];
    const uint8_t *filters[DIRECT_LANES]; /* spare lanes repeat the last */
    const uint8_t *filters_end;           /* of the whole operand */
} direct_dots;

SNUG_AVX2_INLINE void aim_direct_dots(direct_dots *dots, const direct_channels *channels, uint32_t first,
                                      uint32_t total, size_t filter_bytes) {
    SNUG_AVX2_UNROLL
    for (size_t lane = 0; lane < DIRECT_LANES; lane++)
        dots->filters[lane] =
            channels->filter + (first + (lane < channels->count ? lane : channels->count - 1)) * filter_bytes;
    dots->filters_end = channels->filter + total * filter_bytes;
}

SNUG_AVX2_INLINE void clear_direct_dots(direct_dots *dots) {
    SNUG_AVX2_UNROLL
    for (size_t lane = 0; lane < DIRECT_LANES; lane++) dots->partial[lane] = _mm256_setzero_si256();
}

/* Eight floats, or sixteen bytes as halfwords. */
SNUG_AVX2_INLINE __m256i load_direct_values(bool real, const uint8_t *from, size_t count) {
    return real ? snug_avx2_load_words(from, count) : _mm256_cvtepi8_epi16(snug_avx2_load_bytes(from, count));
}

SNUG_AVX2_INLINE void add_direct_vector(bool real, direct_dots *dots, __m256i values, size_t filter_at, size_t count) {
    SNUG_AVX2_UNROLL
    for (size_t lane = 0; lane < DIRECT_LANES; lane++) {
        __m256i weights = load_direct_values(real, dots->filters[lane] + filter_at, count);
        dots->partial[lane] = real ? snug_avx2_add_real_products(dots->partial[lane], values, weights)
                                   : snug_avx2_add_pair_products(dots->partial[lane], values, weights);
    }
}

/* Takes in `count` adjacent values. Bytes may be read up to `input_end`. */
SNUG_AVX2_INLINE void add_direct_run(bool real, direct_dots *dots, const direct_channels *channels,
                                     const uint8_t *input, const uint8_t *input_end, size_t filter_at, size_t count) {
    size_t width = real ? 8 : 16, step = width * direct_value_bytes(real);
    for (; count >= width; count -= width, input += step, filter_at += step) {
        __m256i values = load_direct_values(real, input, width);
        add_direct_vector(real, dots, real ? values : _mm256_sub_epi16(values, channels->input_zero_point), filter_at,
                          width);
    }
    if (!count) return;
    if (real) {
        add_direct_vector(real, dots, load_direct_values(real, input, count), filter_at, count);
        return;
    }
    /* Whole vectors load faster, and the integers past the run are multiplied by zero. */
    __m256i values = _mm256_sub_epi16(load_direct_values(real, input, input_end - input >= 16 ? 16 : count),
                                      channels->input_zero_point);
    values = _mm256_and_si256(values, snug_avx2_mask(2 * count));
    if (dots->filters_end - (dots->filters[DIRECT_LANES - 1] + filter_at) >= 16)
        add_direct_vector(real, dots, values, filter_at, width);
    else
        add_direct_vector(real, dots, values, filter_at, count);
}

/* Each channel's sum in its own lane. */
SNUG_AVX2_INLINE __m256i total_direct_dots(bool real, direct_dots *dots) {
    __m256i pairs[4], quads[2];
    SNUG_AVX2_UNROLL
    for (size_t lane = 0; lane < DIRECT_LANES; lane++) snug_avx2_resolve(&dots->partial[lane]);
    SNUG_AVX2_UNROLL
    for (size_t i = 0; i < 4; i++) {
        __m256i a = dots->partial[2 * i], b = dots->partial[2 * i + 1];
        pairs[i] = add_direct_sums(real, _mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
    }
    SNUG_AVX2_UNROLL
    for (size_t i = 0; i < 2; i++) {
        __m256i a = pairs[2 * i], b = pairs[2 * i + 1];
        quads[i] = add_direct_sums(real, _mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
    }
    return add_direct_sums(real, _mm256_blend_epi32(quads[0], quads[1], 0xf0),
                           _mm256_permute2x128_si256(quads[0], quads[1], 0x21));
}

/* The part of one output pixel's window that lies inside the image. */
typedef struct direct_window {
    const snug_window *shape;
    snug_rows input;
    snug_taps rows, columns;
} direct_window;

/* `first_input` and `depth` are the input channels of one group. */
SNUG_AVX2_INLINE __m256i sum_direct_conv(bool real, const direct_window *window, const direct_channels *channels,
                                         direct_dots *dots, size_t first_input, size_t depth) {
    const snug_window *shape = window->shape;
    size_t value_bytes = direct_value_bytes(real), pixel_bytes = shape->in_channels * value_bytes;
    size_t run_taps = shape->dilation_x == 1 && depth == shape->in_channels ? window->columns.count : 1;
    clear_direct_dots(dots);
    for (uint32_t y = 0; y < window->rows.count; y++) {
        const uint8_t *row = snug_row(&window->input, window->rows.first + y * shape->dilation_y);
        size_t tap = (size_t)(window->rows.tap + y) * shape->filter_width + window->columns.tap;
        for (size_t x = 0; x < window->columns.count; x += run_taps)
            add_direct_run(real, dots, channels,
                           row + (window->columns.first + x * shape->dilation_x) * pixel_bytes +
                               first_input * value_bytes,
                           row + window->input.row_bytes, (tap + x) * depth * value_bytes, run_taps * depth);
    }
    return total_direct_dots(real, dots);
}

/* Which input channels some depthwise outputs read: lane k reads `first + spread[k]`. */
typedef struct direct_sources {
    __m256i spread;
    size_t first, count;
} direct_sources;

SNUG_AVX2_INLINE direct_sources find_direct_sources(const snug_window *shape, uint32_t first, size_t count) {
    uint32_t repeats = (uint32_t)shape->out_channels / shape->in_channels, spread[DIRECT_LANES];
    for (uint32_t lane = 0, source = 0, copy = first % repeats; lane < DIRECT_LANES; lane++) {
        spread[lane] = source;
        if (++copy == repeats) copy = 0, source++;
    }
    return (direct_sources){snug_avx2_load(spread), first / repeats, spread[count - 1] + 1};
}

SNUG_AVX2_INLINE __m256i load_direct_lanes(bool real, const uint8_t *from, size_t count) {
    if (real) return snug_avx2_load_words(from, count);
    return _mm256_cvtepi8_epi32(count == DIRECT_LANES ? _mm_loadu_si64(from) : snug_avx2_load_bytes(from, count));
}

/* With `whole`, eight outputs read eight inputs. */
SNUG_AVX2_INLINE __m256i sum_direct_depthwise(bool real, bool whole, const direct_window *window,
                                              const direct_channels *channels, const direct_sources *sources,
                                              size_t first) {
    const snug_window *shape = window->shape;
    size_t value_bytes = direct_value_bytes(real);
    size_t input_step = value_bytes * shape->dilation_x * shape->in_channels;
    size_t filter_step = value_bytes * shape->out_channels;
    size_t input_at = ((size_t)window->columns.first * shape->in_channels + sources->first) * value_bytes;
    __m256i sums = _mm256_setzero_si256();
    for (uint32_t y = 0; y < window->rows.count; y++) {
        const uint8_t *input = snug_row(&window->input, window->rows.first + y * shape->dilation_y);
        size_t tap = (size_t)(window->rows.tap + y) * shape->filter_width + window->columns.tap;
        const uint8_t *filter = channels->filter + tap * filter_step + first * value_bytes;
        for (size_t x = 0; x < window->columns.count; x++) {
            __m256i values =
                load_direct_lanes(real, input + input_at + x * input_step, whole ? DIRECT_LANES : sources->count);
            __m256i weights = load_direct_lanes(real, filter + x * filter_step, whole ? DIRECT_LANES : channels->count);
            if (!whole) values = _mm256_permutevar8x32_epi32(values, sources->spread);
            if (real) {
                sums = snug_avx2_add_real_products(sums, values, weights);
            } else {
                values = _mm256_sub_epi16(values, channels->input_zero_point);
                sums = snug_avx2_add_pair_products(sums, _mm256_blend_epi16(values, _mm256_setzero_si256(), 0xaa),
                                                   weights);
            }
        }
    }
    return sums;
}

/* Makes the chosen channels, which start at `first`, in all the call's rows. */
SNUG_AVX2_INLINE void slide_direct_window(bool real, bool depthwise, const snug_call *call, direct_window *window,
                                          const direct_channels *channels, uint32_t first, uint8_t *out) {
    const snug_avx2_window_params *params = call->params;
    const snug_window *shape = window->shape;
    size_t value_bytes = direct_value_bytes(real), depth = shape->in_channels / params->groups;
    size_t first_input = first / (shape->out_channels / params->groups) * depth, out_at = first * value_bytes;
    direct_dots dots;
    direct_sources sources;
    if (depthwise)
        sources = find_direct_sources(shape, first, channels->count);
    else
        aim_direct_dots(&dots, channels, first, shape->out_channels,
                        depth * value_bytes * shape->filter_height * shape->filter_width);
    for (uint32_t row = call->first_row; row < call->end_row; row++) {
        snug_window_origin origin = snug_window_at(shape, row);
        window->rows = snug_clip_taps(origin.top, shape->in_height, shape->filter_height, shape->dilation_y);
        window->rows.first += origin.image_row;
        for (int32_t x = 0; x < shape->out_width; x++, out_at += shape->out_channels * value_bytes) {
            window->columns = snug_clip_taps(x * shape->stride_x - shape->pad_left, shape->in_width,
                                             shape->filter_width, shape->dilation_x);
            __m256i sums = !depthwise ? sum_direct_conv(real, window, channels, &dots, first_input, depth)
                           : sources.count == DIRECT_LANES
                               ? sum_direct_depthwise(real, true, window, channels, &sources, first)
                               : sum_direct_depthwise(real, false, window, channels, &sources, first);
            finish_direct_channels(real, channels, sums, out + out_at);
        }
    }
}

SNUG_AVX2_INLINE snug_status run_direct_windows(bool real, bool depthwise, const snug_call *call) {
    const snug_avx2_window_params *params = call->params;
    const snug_window shape = params->window; /* a copy, which stores to the output cannot be thought to change */
    uint32_t value_bytes = (uint32_t)direct_value_bytes(real);
    uint32_t together = depthwise ? shape.out_channels : shape.out_channels / params->groups;
    snug_rows input;
    snug_operand_rows(call, SNUG_AVX2_INPUT, value_bytes * shape.in_width * shape.in_channels, &input);
    direct_window window = {.shape = &shape, .input = input};
    uint8_t *out = snug_first_row(call, SNUG_AVX2_OUTPUT, value_bytes * shape.out_width * shape.out_channels);
    direct_channels channels;
    open_direct_channels(call, &channels);
    for (uint32_t first = 0; first < shape.out_channels; first += (uint32_t)channels.count) {
        choose_direct_channels(&channels, first, (first / together + 1) * together);
        slide_direct_window(real, depthwise, call, &window, &channels, first, out);
    }
    return SNUG_OK;
}

/* Makes the units of one whole vector that fill all lanes, and returns their number. A pair of byte products cannot
 * saturate, because each is a magnitude of at most 128 times one of at most 127. */
SNUG_AVX2_INLINE uint32_t run_narrow_dense(const snug_avx2_dense_params *params, direct_channels *channels,
                                           const uint8_t *input, uint8_t *out) {
    enum { BATCH = 16 * DIRECT_LANES };
    int32_t sums[BATCH];
    const uint32_t *mantissas = channels->bias_words + params->units, *shifts = mantissas + params->units;
    channels->count = DIRECT_LANES;
    uint32_t first = 0;
    for (; first + DIRECT_LANES <= params->units; first += DIRECT_LANES) {
        channels->biases = snug_avx2_load(channels->bias_words + first);
        if (channels->scales)
            channels->multipliers =
                snug_avx2_make_multipliers(snug_avx2_load(mantissas + first), snug_avx2_load(shifts + first));
        if (params->products == SNUG_AVX512_NARROW) {
            if (first % BATCH == 0) {
                size_t left = (params->units - first) / DIRECT_LANES * DIRECT_LANES;
                snug_avx512_dots(input, channels->filter + (size_t)first * params->depth, params->depth,
                                 left < BATCH ? left : BATCH, sums);
            }
            finish_direct_channels(false, channels, snug_avx2_load(sums + first % BATCH), out + first);
            continue;
        }
        direct_dots dots;
        aim_direct_dots(&dots, channels, first, params->units, params->depth);
        clear_direct_dots(&dots);
        size_t done = 0;
        for (; done + 32 <= params->depth; done += 32) {
            __m256i values = snug_avx2_load(input + done), magnitudes = _mm256_abs_epi8(values);
            SNUG_AVX2_UNROLL
            for (size_t lane = 0; lane < DIRECT_LANES; lane++) {
                __m256i weights = _mm256_sign_epi8(snug_avx2_load(dots.filters[lane] + done), values);
                dots.partial[lane] = snug_avx2_add_pair_products(
                    dots.partial[lane], _mm256_maddubs_epi16(magnitudes, weights), _mm256_set1_epi16(1));
            }
        }
        add_direct_run(false, &dots, channels, input + done, input + params->depth, done, params->depth - done);
        finish_direct_channels(false, channels, total_direct_dots(false, &dots), out + first);
    }
    return first;
}

/* Each row's products are totalled before they join the carry, so that floats do not depend on the cuts. */
SNUG_AVX2_INLINE snug_status run_direct_dense(bool real, const snug_call *call) {
    const snug_avx2_dense_params params = *(const snug_avx2_dense_params *)call->params;
    size_t value_bytes = direct_value_bytes(real), values = (size_t)snug_row_count(call) * params.row_values;
    bool accumulates = params.row_values < params.depth;
    size_t run = !accumulates ? params.depth : real ? params.row_values : values;
    size_t start = accumulates ? (size_t)call->first_row * params.row_values : 0;
    const uint8_t *input = snug_first_row(call, SNUG_AVX2_INPUT, params.row_values * (uint32_t)value_bytes);
    uint8_t *out = accumulates
                       ? snug_operand(call, SNUG_AVX2_OUTPUT)
                       : snug_first_row(call, SNUG_AVX2_OUTPUT,
                                        params.row_values / params.depth * params.units * (uint32_t)value_bytes);
    uint32_t *carry = snug_operand(call, SNUG_AVX2_CARRY);
    direct_channels channels;
    open_direct_channels(call, &channels);
    bool narrow = !real && params.products != SNUG_AVX2_WIDENED && values == params.depth;
    uint32_t first = narrow ? run_narrow_dense(&params, &channels, input, out) : 0;
    for (; first < params.units; first += DIRECT_LANES) {
        choose_direct_channels(&channels, first, params.units);
        direct_dots dots;
        aim_direct_dots(&dots, &channels, first, params.units, params.depth * value_bytes);
        __m256i sums = start ? snug_avx2_load_words(carry + first, channels.count) : _mm256_setzero_si256();
        size_t summed = start, out_at = first;
        for (size_t at = 0; at < values; at += run) {
            clear_direct_dots(&dots);
            add_direct_run(real, &dots, &channels, input + at * value_bytes, input + values * value_bytes,
                           summed * value_bytes, run);
            sums = add_direct_sums(real, sums, total_direct_dots(real, &dots));
            summed += run;
            if (summed < params.depth) continue;
            finish_direct_channels(real, &channels, sums, out + out_at * value_bytes);
            sums = _mm256_setzero_si256();
            summed = 0;
            out_at += params.units;
        }
        if (summed) snug_avx2_store_words(carry + first, sums, channels.count);
    }
    return SNUG_OK;
}

SNUG_AVX2 snug_status snug_avx2_conv_s8(const snug_call *call) { return run_direct_windows(false, false, call); }
SNUG_AVX2 snug_status snug_avx2_conv_f32(const snug_call *call) { return run_direct_windows(true, false, call); }
SNUG_AVX2 snug_status snug_avx2_depthwise_s8(const snug_call *call) { return run_direct_windows(false, true, call); }
SNUG_AVX2 snug_status snug_avx2_depthwise_f32(const snug_call *call) { return run_direct_windows(true, true, call); }
SNUG_AVX2 snug_status snug_avx2_dense_s8(const snug_call *call) { return run_direct_dense(false, call); }
SNUG_AVX2 snug_status snug_avx2_dense_f32(const snug_call *call) { return run_direct_dense(true, call); }

#endif
