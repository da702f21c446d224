#include "backends/scalar/kernels/conv.h"

#include "backends/scalar/kernels/products.h"

/* Makes the job's channels of all the call's pixels. */
typedef void pixel_sweep(const snug_call *call, const snug_scalar_products *job);

/* Counting up to zero saves a comparison. */
SNUG_SCALAR_INLINE void join_pixels(uint32_t *to, const int8_t *first, const int8_t *second, uint32_t count) {
    first += count, second += count;
    ptrdiff_t i = -(ptrdiff_t)count;
    do *to++ = (uint32_t)first[i] + ((uint32_t)second[i] << 16);
    while (++i);
}

/* Fills the values from the vector at `first` and, if it is paired, the next. */
SNUG_SCALAR_APART void join_vectors(const snug_scalar_shape *shape, const uint16_t *kept, uint32_t *to,
                                    const int8_t *first, bool paired) {
    const int8_t *second = first + (paired ? shape->depth : 0);
    const uint32_t *end = to + shape->live_depth, weight = (uint32_t)paired << 16;
    if (kept)
        for (; to != end; kept++) *to++ = (uint32_t)first[*kept] + (uint32_t)second[*kept] * weight;
    else if (paired)
        join_pixels(to, first, second, shape->depth);
    else
        while (to != end) *to++ = (uint32_t)*first++;
}

static void sweep_vectors(const snug_call *call, const snug_scalar_products *job) {
    const snug_scalar_pointwise_params *p = call->params;
    const size_t depth = p->shape.depth, channels = p->shape.channels;
    const int8_t *input = snug_first_row(call, SNUG_SCALAR_INPUT, p->row_pixels * p->shape.depth);
    int8_t *output = snug_first_row(call, SNUG_SCALAR_OUTPUT, p->row_pixels * p->shape.channels);
    const uint16_t *kept = p->shape.live_depth < depth ? snug_operand(call, SNUG_SCALAR_KEPT) : NULL;
    uint32_t left = snug_row_count(call) * p->row_pixels;
    for (; left > 1; left -= 2, input += 2 * depth, output += 2 * channels) {
        join_vectors(&p->shape, kept, job->values, input, true);
        snug_scalar_multiply_pair(job, output, output + channels);
    }
    if (!left) return;
    join_vectors(&p->shape, kept, job->values, input, false);
    snug_scalar_multiply_single(job, output);
}

/* Where a pixel's window lies. */
typedef struct window_place {
    const int32_t *lines;
    int32_t left;
} window_place;

/* Replaces the padding in one pixel's share of a line by the values that lie inside the image. */
SNUG_SCALAR_APART void add_line_share(const snug_scalar_window_params *p, uint32_t *to, const int8_t *line,
                                      int32_t left, uint32_t weight) {
    const snug_window *w = &p->window;
    const int32_t zero = p->shape.input_zero;
    for (int32_t tap = 0, taps; tap < w->filter_width; tap += taps) {
        int32_t x = left + tap * w->dilation_x;
        taps = 1;
        if ((uint32_t)x >= w->in_width) continue;
        if (w->dilation_x == 1) taps = snug_min(w->filter_width - tap, w->in_width - x);
        const int8_t *from = line + (size_t)x * w->in_channels;
        uint32_t *at = to + (size_t)tap * w->in_channels, *end = at + (size_t)taps * w->in_channels;
        while (at != end) *at++ += (uint32_t)(*from++ - zero) * weight;
    }
}

static inline bool window_is_one_run(const snug_window *w, int32_t left) {
    return w->dilation_x == 1 && left >= 0 && left + w->filter_width <= w->in_width;
}

/* Fills the values from the windows of `count` pixels, one or two. */
SNUG_SCALAR_APART void join_windows(const snug_scalar_window_params *p, const int8_t *image, const window_place *places,
                                    uint32_t count, uint32_t *to) {
    const snug_window *w = &p->window;
    const uint32_t run = (uint32_t)w->filter_width * w->in_channels;
    const bool runs = count == 2 && window_is_one_run(w, places[0].left) && window_is_one_run(w, places[1].left);
    for (uint32_t y = 0; y < w->filter_height; y++, to += run) {
        if (runs && (places[0].lines[y] | places[1].lines[y]) >= 0) {
            join_pixels(to, image + places[0].lines[y] + (size_t)places[0].left * w->in_channels,
                        image + places[1].lines[y] + (size_t)places[1].left * w->in_channels, run);
            continue;
        }
        uint32_t padding = (uint32_t)p->shape.input_zero * (count == 2 ? 0x10001 : 1);
        for (uint32_t *at = to, *end = to + run; at != end;) *at++ = padding;
        for (uint32_t i = 0; i < count; i++)
            if (places[i].lines[y] != SNUG_SCALAR_NO_LINE)
                add_line_share(p, to, image + places[i].lines[y], places[i].left, 1u << 16 * i);
    }
}

/* Pixels are paired across the ends of rows, so that a call leaves at most one alone. */
static void sweep_windows(const snug_call *call, const snug_scalar_products *job) {
    const snug_scalar_window_params *p = call->params;
    const snug_window *w = &p->window;
    int8_t *output = snug_first_row(call, SNUG_SCALAR_OUTPUT, (uint32_t)w->out_width * w->out_channels);
    const int8_t *image = NULL;
    window_place places[2];
    uint32_t count = 0;
    for (uint32_t row = call->first_row; row < call->end_row; row++) {
        int32_t *lines = (int32_t *)job->values + job->depth + (size_t)(row % 2) * w->filter_height;
        image = snug_scalar_find_lines(call, row, lines);
        for (int32_t x = 0; x < w->out_width; x++) {
            places[count++] = (window_place){lines, x * w->stride_x - w->pad_left};
            if (count < 2) continue;
            join_windows(p, image, places, 2, job->values);
            snug_scalar_multiply_pair(job, output, output + w->out_channels);
            output += (size_t)2 * w->out_channels;
            count = 0;
        }
    }
    if (!count) return;
    join_windows(p, image, places, 1, job->values);
    snug_scalar_multiply_single(job, output);
}

SNUG_SCALAR_APART void open_products(const snug_call *call, snug_scalar_products *job) {
    const snug_scalar_shape *shape = call->params;
    job->limits = snug_scalar_limits_of(shape);
    job->values = snug_operand(call, SNUG_SCALAR_SCRATCH);
    job->weights = snug_operand(call, SNUG_SCALAR_WEIGHTS);
    job->count = shape->live_channels;
    job->depth = snug_scalar_padded(shape->live_depth);
}

SNUG_SCALAR_APART void fill_constant_channels(const snug_call *call, uint32_t row_pixels) {
    const uint32_t channels = ((const snug_scalar_shape *)call->params)->channels;
    const int8_t *pixel = snug_operand(call, SNUG_SCALAR_CONSTANTS);
    int8_t *output = snug_first_row(call, SNUG_SCALAR_OUTPUT, row_pixels * channels);
    for (uint32_t left = snug_row_count(call) * row_pixels; left; left--, output += channels)
        memcpy(output, pixel, channels);
}

SNUG_SCALAR_INLINE snug_status run_tabled_products(const snug_call *call, uint32_t row_pixels, pixel_sweep *sweep) {
    const snug_scalar_shape *shape = call->params;
    snug_scalar_products job;
    open_products(call, &job);
    job.channels = snug_operand(call, SNUG_SCALAR_CHANNELS);
    if (shape->live_channels < shape->channels) fill_constant_channels(call, row_pixels);
    sweep(call, &job);
    return SNUG_OK;
}

snug_status snug_scalar_pointwise_s8(const snug_call *call) {
    return run_tabled_products(call, ((const snug_scalar_pointwise_params *)call->params)->row_pixels, sweep_vectors);
}

snug_status snug_scalar_conv_s8(const snug_call *call) {
    return run_tabled_products(call, ((const snug_scalar_window_params *)call->params)->window.out_width,
                               sweep_windows);
}

/* Two weights, each raised by 128, are added at a time. 128 words cannot overflow a half. */
static uint32_t sum_padded_filter(const int8_t *weights, uint32_t depth) {
    uint32_t sum = depth * (uint32_t)INT8_MIN;
    for (uint32_t bytes; depth; depth -= bytes) {
        bytes = depth < 512 ? depth : 512;
        uint32_t halves = 0, word;
        for (const int8_t *end = weights + bytes; weights != end; weights += sizeof word) {
            memcpy(&word, __builtin_assume_aligned(weights, sizeof word), sizeof word);
            word ^= 0x80808080u;
            halves += (word & 0x00ff00ff) + (word >> 8 & 0x00ff00ff);
        }
        sum += (halves & 0xffff) + (halves >> 16);
    }
    return sum;
}

SNUG_SCALAR_APART void stage_filters(const snug_call *call, bool interleaved, uint32_t first, uint32_t count,
                                     int8_t *to) {
    const snug_scalar_shape *shape = call->params;
    const int8_t *weights = snug_operand(call, SNUG_SCALAR_WEIGHTS);
    const size_t depth = shape->depth, step = interleaved ? shape->channels : 1;
    for (size_t channel = first; channel < first + count; channel++) {
        const int8_t *from = weights + (interleaved ? channel : channel * depth);
        for (size_t i = 0; i < depth; i++) *to++ = from[i * step];
        for (size_t i = depth; i % 4; i++) *to++ = 0;
    }
}

static snug_status run_derived_products(const snug_call *call, const snug_scalar_derivation *derivation,
                                        pixel_sweep *sweep) {
    const snug_scalar_shape *shape = call->params;
    snug_scalar_products job;
    open_products(call, &job);
    snug_scalar_channel *panel = (void *)job.values;
    int8_t *staged = (int8_t *)(panel + derivation->panel_channels);
    job.channels = panel;
    job.values = (void *)(staged + (derivation->staged ? (size_t)derivation->panel_channels * job.depth : 0));
    for (uint32_t first = 0; first < shape->channels; first += job.count) {
        job.count = snug_scalar_derive_channels(call, derivation, first, panel);
        if (derivation->staged) {
            stage_filters(call, derivation->interleaved, first, job.count, staged);
            job.weights = staged;
        }
        for (size_t i = 0; i < job.count; i++) {
            uint32_t sum = sum_padded_filter(job.weights + i * job.depth, job.depth);
            panel[i].bias = (int32_t)((uint32_t)panel[i].bias - snug_scalar_times(sum, shape->input_zero));
        }
        sweep(call, &job);
        job.weights += (size_t)job.count * job.depth;
    }
    return SNUG_OK;
}

snug_status snug_scalar_pointwise_derived_s8(const snug_call *call) {
    const snug_scalar_pointwise_params *p = call->params;
    return run_derived_products(call, (const void *)(p + 1), sweep_vectors);
}

snug_status snug_scalar_conv_derived_s8(const snug_call *call) {
    const snug_scalar_window_params *p = call->params;
    return run_derived_products(call, (const void *)(p + 1), sweep_windows);
}
