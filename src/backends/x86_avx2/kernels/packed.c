#include "backends/x86_avx2/kernels/packed.h"

#include "backends/x86_avx2/kernels/avx512.h"
#include "backends/x86_avx2/kernels/lanes.h"
#if SNUG_HAVE_X86_AVX2

/* Constant in each kernel. */
typedef struct packed_form {
    bool real, depthwise, narrow; /* a narrow one stages bytes */
} packed_form;

/* One block of channels, over one band. */
typedef struct packed_block {
    snug_avx2_multipliers multipliers[2];
    snug_avx2_limits limits;
    float real_min, real_max;
    const uint8_t *band, *lines, *term_lines;
    const uint32_t *term_offsets;
    size_t terms, channels, pixel_bytes;
} packed_block;

enum { PACKED_TILE_PIXELS = 6 };

SNUG_AVX2_INLINE void widen_to_band(int16_t *to, const int8_t *from, size_t count, int16_t zero_point) {
    if (count < 16) {
        for (size_t i = 0; i < count; i++) to[i] = (int16_t)(from[i] - zero_point);
        return;
    }
    __m256i zero_points = _mm256_set1_epi16(zero_point);
    for (size_t next = 0; next < count; next += 16) {
        size_t at = next < count - 16 ? next : count - 16;
        snug_avx2_store(to + at,
                        _mm256_sub_epi16(_mm256_cvtepi8_epi16(snug_avx2_load_bytes(from + at, 16)), zero_points));
    }
}

SNUG_AVX2_INLINE void flip_to_band(uint8_t *to, const uint8_t *from, size_t count) {
    if (count < 32) {
        for (size_t i = 0; i < count; i++) to[i] = from[i] ^ 0x80;
        return;
    }
    for (size_t next = 0; next < count; next += 32) {
        size_t at = next < count - 32 ? next : count - 32;
        snug_avx2_store(to + at, _mm256_xor_si256(snug_avx2_load(from + at), _mm256_set1_epi8(INT8_MIN)));
    }
}

SNUG_AVX2_INLINE void stage_values(packed_form form, const snug_avx2_packed_params *params, void *to, const void *from,
                                   size_t count) {
    bool real = form.real;
    size_t repeats = params->repeats;
    int16_t zero_point = params->coding.input_zero_point;
    if (form.narrow) {
        flip_to_band(to, from, count);
    } else if (repeats > 1) {
        for (size_t i = 0; i < count; i++)
            for (size_t at = i * repeats; at < (i + 1) * repeats; at++)
                if (real)
                    ((float *)to)[at] = ((const float *)from)[i];
                else
                    ((int16_t *)to)[at] = (int16_t)(((const int8_t *)from)[i] - zero_point);
    } else if (real) {
        memcpy(to, from, count * sizeof(float));
    } else {
        widen_to_band(to, from, count, zero_point);
    }
}

/* Stages what `rows` output rows of one image read, and nothing else. */
SNUG_AVX2_INLINE void stage_band(packed_form form, const snug_call *call, uint32_t first_row, uint32_t rows,
                                 uint8_t *to) {
    const snug_avx2_packed_params *params = call->params;
    const snug_window *window = &params->window;
    snug_rows input;
    snug_operand_rows(call, SNUG_AVX2_PACKED_INPUT, (form.real ? 4u : 1u) * window->in_width * window->in_channels,
                      &input);
    size_t pixel_bytes = (size_t)snug_avx2_staged_bytes(form.real, form.narrow) * window->in_channels * params->repeats;
    int padding = form.narrow ? params->coding.input_zero_point - INT8_MIN : 0;
    size_t row_bytes = params->staged_width * pixel_bytes, before = window->pad_left * pixel_bytes;
    int32_t columns = snug_min(window->in_width, (int32_t)params->staged_width - window->pad_left);
    size_t after = before + (size_t)columns * pixel_bytes;
    snug_window_origin origin = snug_window_at(window, first_row);
    for (uint32_t row = 0; row < rows; row++, origin.top += window->stride_y) {
        for (uint32_t tap = row ? window->filter_height - params->row_pitch : 0; tap < window->filter_height;
             tap++, to += row_bytes) {
            int32_t y = origin.top + (int32_t)tap * window->dilation_y;
            if (y < 0 || y >= window->in_height || columns <= 0) {
                memset(to, padding, row_bytes);
                continue;
            }
            if (before) memset(to, padding, before);
            stage_values(form, params, to + before, snug_row(&input, origin.image_row + (uint32_t)y),
                         (size_t)columns * window->in_channels);
            if (after < row_bytes) memset(to + after, padding, row_bytes - after);
        }
    }
}

/* Adds one term to one pixel's sums. */
SNUG_AVX2_INLINE void add_packed_term(packed_form form, size_t vectors, const uint8_t *window, const size_t *offsets,
                                      const __m256i *weights, __m256i *sums) {
    const uint8_t *at = window + offsets[0];
    __m256i values[2];
    if (!form.depthwise) {
        float word;
        memcpy(&word, at, sizeof word);
        values[0] = values[1] = _mm256_castps_si256(_mm256_set1_ps(word));
    } else if (form.real) {
        values[0] = snug_avx2_load(at);
        values[1] = snug_avx2_load(at + 32);
    } else {
        __m256i first = snug_avx2_load(at), second = snug_avx2_load(window + offsets[1]);
        values[0] = _mm256_unpacklo_epi16(first, second);
        values[1] = _mm256_unpackhi_epi16(first, second);
    }
    SNUG_AVX2_UNROLL
    for (size_t v = 0; v < vectors; v++)
        sums[v] = form.real ? snug_avx2_add_real_products(sums[v], values[v], weights[v])
                            : snug_avx2_add_pair_products(sums[v], values[v], weights[v]);
}

SNUG_AVX2_INLINE void finish_packed_pixel(packed_form form, size_t vectors, const packed_block *block,
                                          const __m256i *sums, uint8_t *out) {
    if (form.real) {
        SNUG_AVX2_UNROLL
        for (size_t v = 0; v < vectors; v++)
            snug_avx2_store_words(out + 32 * v, snug_avx2_clamp_reals(sums[v], block->real_min, block->real_max),
                                  v + 1 < vectors ? 8 : block->channels - 8 * v);
        return;
    }
    __m256i a = snug_avx2_rescale(sums[0], &block->multipliers[0]);
    __m256i b = vectors == 2 ? snug_avx2_rescale(sums[1], &block->multipliers[1]) : a;
    snug_avx2_store_bytes(
        out, form.depthwise ? snug_avx2_narrow_in_turn(a, b, &block->limits) : snug_avx2_narrow(a, b, &block->limits),
        block->channels);
}

SNUG_AVX2_INLINE void run_packed_tile(packed_form form, size_t vectors, size_t pixels, const packed_block *block,
                                      const uint32_t *pixel_offsets, uint8_t *out) {
    const uint8_t *windows[PACKED_TILE_PIXELS], *line = block->lines;
    __m256i sums[PACKED_TILE_PIXELS][2];
    SNUG_AVX2_UNROLL
    for (size_t p = 0; p < pixels; p++) {
        windows[p] = block->band + pixel_offsets[p];
        sums[p][0] = snug_avx2_load(line);
        sums[p][1] = snug_avx2_load(line + 32);
    }
    line = block->term_lines;
    size_t reads = form.depthwise && !form.real ? 2 : 1;
    const uint32_t *term = block->term_offsets, *end = term + block->terms * reads;
    do {
        __m256i weights[2] = {snug_avx2_load(line), snug_avx2_load(line + 32)};
        size_t offsets[2] = {term[0], term[reads - 1]};
        SNUG_AVX2_UNROLL
        for (size_t p = 0; p < pixels; p++) add_packed_term(form, vectors, windows[p], offsets, weights, sums[p]);
        line += SNUG_AVX2_LINE_BYTES;
        term += reads;
    } while (term != end);
    SNUG_AVX2_UNROLL
    for (size_t p = 0; p < pixels; p++) {
        snug_avx2_resolve(&sums[p][0]);
        if (vectors == 2) snug_avx2_resolve(&sums[p][1]);
    }
    SNUG_AVX2_UNROLL
    for (size_t p = 0; p < pixels; p++)
        finish_packed_pixel(form, vectors, block, sums[p], out + p * block->pixel_bytes);
}

/* Tiles are as large as the registers allow. One of fewer than four pixels waits on its own sums, so it is avoided. */
SNUG_AVX2_INLINE void run_packed_block(packed_form form, size_t vectors, const packed_block *block,
                                       const uint32_t *pixel_offsets, size_t left, uint8_t *out) {
    size_t most = form.real ? PACKED_TILE_PIXELS : 4;
    for (size_t pixels; left; left -= pixels, pixel_offsets += pixels, out += pixels * block->pixel_bytes) {
        if (left == most || left >= most + 3)
            run_packed_tile(form, vectors, pixels = most, block, pixel_offsets, out);
        else if (form.real && left >= 4)
            run_packed_tile(form, vectors, pixels = 4, block, pixel_offsets, out);
        else if (left >= 3)
            run_packed_tile(form, vectors, pixels = 3, block, pixel_offsets, out);
        else
            run_packed_tile(form, vectors, pixels = 1, block, pixel_offsets, out);
    }
}

/* Some of a band's output rows, and the terms that they need. */
typedef struct packed_strip {
    uint32_t first_row, rows, first_term, terms;
} packed_strip;

/* The band's rows from `first_row` that need the same terms. A float convolution has a term for every weight, so it
 * can leave out the filter rows that lie in the padding. That pays unless an output row is too short for a tile. */
SNUG_AVX2_INLINE packed_strip find_packed_strip(packed_form form, const snug_avx2_packed_params *params,
                                                uint32_t band_row, uint32_t first_row, uint32_t end_row) {
    const snug_window *window = &params->window;
    packed_strip strip = {first_row, end_row - first_row, 0, params->terms};
    if (!form.real || form.depthwise || window->filter_height == 1 || window->out_width < 4) return strip;
    uint32_t row_terms = (uint32_t)window->filter_width * window->in_channels;
    for (strip.rows = 0; first_row + strip.rows < end_row; strip.rows++) {
        snug_taps taps = snug_clip_taps(snug_window_at(window, band_row + first_row + strip.rows).top,
                                        window->in_height, window->filter_height, window->dilation_y);
        uint32_t first_term = taps.tap * row_terms, terms = taps.count ? taps.count * row_terms : 1;
        if (strip.rows && (first_term != strip.first_term || terms != strip.terms)) break;
        strip.first_term = first_term;
        strip.terms = terms;
    }
    return strip;
}

SNUG_AVX2_INLINE void run_packed_strip(packed_form form, const snug_call *call, const uint8_t *band, packed_strip strip,
                                       uint8_t *out) {
    const snug_avx2_packed_params *params = call->params;
    const snug_avx2_coding *coding = &params->coding;
    const uint32_t *pixel_offsets = snug_operand(call, SNUG_AVX2_OFFSETS);
    size_t value_bytes = form.real ? 4 : 1, staged_bytes = form.real ? 4 : 2;
    packed_block block;
    block.limits = snug_avx2_make_limits(coding->output_zero_point, coding->min, coding->max);
    block.real_min = coding->real_min;
    block.real_max = coding->real_max;
    block.lines = (const uint8_t *)snug_operand(call, SNUG_AVX2_BLOCKS) + params->blocks_at;
    block.term_offsets = pixel_offsets + (size_t)params->band_rows * params->row_pixels + strip.first_term;
    block.terms = strip.terms;
    pixel_offsets += (size_t)strip.first_row * params->row_pixels;
    size_t pixels = (size_t)strip.rows * params->row_pixels, header_lines = snug_avx2_header_lines(form.real);
    block.pixel_bytes = params->channels * value_bytes;
    for (size_t channel = 0; channel < params->channels; channel += SNUG_AVX2_BLOCK) {
        block.band = band + (form.depthwise ? channel * staged_bytes : 0);
        block.term_lines = block.lines + (header_lines + strip.first_term) * SNUG_AVX2_LINE_BYTES;
        block.channels = params->channels - channel;
        for (size_t v = 0; v < 2 && !form.real; v++)
            block.multipliers[v] = snug_avx2_make_multipliers(
                snug_avx2_load(block.lines + (size_t)SNUG_AVX2_MANTISSAS * SNUG_AVX2_LINE_BYTES + 32 * v),
                snug_avx2_load(block.lines + (size_t)SNUG_AVX2_SHIFTS * SNUG_AVX2_LINE_BYTES + 32 * v));
        if (block.channels > 8 || (form.depthwise && !form.real))
            run_packed_block(form, 2, &block, pixel_offsets, pixels, out + channel * value_bytes);
        else
            run_packed_block(form, 1, &block, pixel_offsets, pixels, out + channel * value_bytes);
        block.lines += (header_lines + params->terms) * SNUG_AVX2_LINE_BYTES;
    }
}

SNUG_AVX2_INLINE snug_status run_packed_rows(packed_form form, const snug_call *call) {
    const snug_avx2_packed_params *params = call->params;
    const snug_window *window = &params->window;
    uint32_t value_bytes = form.real ? 4 : 1, row_bytes = params->row_pixels * params->channels * value_bytes;
    uint32_t input_row_bytes = value_bytes * window->in_width * window->in_channels;
    uint8_t *out = snug_first_row(call, SNUG_AVX2_PACKED_OUTPUT, row_bytes), *band;
    if (params->staged_width) {
        band = snug_operand(call, SNUG_AVX2_BAND);
        band += (0 - (uintptr_t)band) % SNUG_AVX2_LINE_BYTES;
    } else {
        band = snug_first_row(call, SNUG_AVX2_PACKED_INPUT, input_row_bytes);
    }
    for (uint32_t row = call->first_row, rows; row < call->end_row; row += rows, out += (size_t)rows * row_bytes) {
        rows = (uint32_t)snug_min(snug_min((int32_t)params->band_rows, (int32_t)(call->end_row - row)),
                                  (int32_t)(window->out_height - row % window->out_height));
        if (params->staged_width) stage_band(form, call, row, rows, band);
        if (form.narrow || (form.depthwise && !form.real && params->avx512)) {
            snug_avx512_run_band(call, form.depthwise, band, (size_t)rows * params->row_pixels, out);
            continue;
        }
        for (uint32_t done = 0; done < rows;) {
            packed_strip strip = find_packed_strip(form, params, row, done, rows);
            run_packed_strip(form, call, band, strip, out + (size_t)done * row_bytes);
            done += strip.rows;
        }
        if (!params->staged_width) band += (size_t)rows * input_row_bytes;
    }
    return SNUG_OK;
}

SNUG_AVX2 snug_status snug_avx2_packed_conv_s8(const snug_call *call) {
    if (((const snug_avx2_packed_params *)call->params)->avx512)
        return run_packed_rows((packed_form){.narrow = true}, call);
    return run_packed_rows((packed_form){.real = false}, call);
}
SNUG_AVX2 snug_status snug_avx2_packed_conv_f32(const snug_call *call) {
    return run_packed_rows((packed_form){.real = true}, call);
}
SNUG_AVX2 snug_status snug_avx2_packed_depthwise_s8(const snug_call *call) {
    return run_packed_rows((packed_form){.depthwise = true}, call);
}
SNUG_AVX2 snug_status snug_avx2_packed_depthwise_f32(const snug_call *call) {
    return run_packed_rows((packed_form){.real = true, .depthwise = true}, call);
}

#endif
