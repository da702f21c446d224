/* Even and odd samples are taken as the two parts of half as many complex points. Those are put in digit-reversed
 * order and merged in place: by fives, by threes, by two if need be, and then by fours. */
#include "kernels/portable/fft.h"

#include "kernels/elements.h"

enum { FFT_MAX_RADIX = 5 };

/* An int16 sum may be out of range while it is held here. It wraps when it is multiplied or stored. */
typedef union fft_number {
    int32_t fixed;
    float real;
} fft_number;

typedef struct fft_point {
    fft_number re, im;
} fft_point;

SNUG_SPECIALIZED fft_number fft_fixed(int32_t value) { return (fft_number){.fixed = value}; }
SNUG_SPECIALIZED fft_number fft_real(float value) { return (fft_number){.real = value}; }

SNUG_SPECIALIZED fft_number fft_get(snug_type type, const void *data, uint32_t index) {
    return type == SNUG_FLOAT32 ? fft_real(((const float *)data)[index])
                                : fft_fixed(snug_get_stored(type, data, index));
}

SNUG_SPECIALIZED void fft_put(snug_type type, void *data, uint32_t index, fft_number x) {
    if (type == SNUG_FLOAT32)
        ((float *)data)[index] = x.real;
    else
        snug_put_stored(type, data, index, x.fixed);
}

SNUG_SPECIALIZED fft_number fft_wrap(snug_type type, fft_number x) {
    return type == SNUG_INT16 ? fft_fixed((int16_t)x.fixed) : x;
}

SNUG_SPECIALIZED fft_number fft_plus(snug_type type, fft_number a, fft_number b) {
    return type == SNUG_FLOAT32 ? fft_real(a.real + b.real) : fft_fixed(snug_wrapping_add(a.fixed, b.fixed));
}

SNUG_SPECIALIZED fft_number fft_negate(snug_type type, fft_number x) {
    return type == SNUG_FLOAT32 ? fft_real(-x.real) : fft_fixed((int32_t)(0 - (uint32_t)x.fixed));
}

SNUG_SPECIALIZED fft_number fft_halve(snug_type type, fft_number x) {
    return type == SNUG_FLOAT32 ? fft_real(x.real * 0.5f) : fft_fixed(x.fixed >> 1);
}

/* a * p + b * q, rounded once. Neither p nor q is the type's minimum, so this cannot overflow. */
SNUG_SPECIALIZED fft_number fft_blend(snug_type type, fft_number a, fft_number p, fft_number b, fft_number q) {
    if (type == SNUG_FLOAT32) return fft_real(a.real * p.real + b.real * q.real);
    if (type == SNUG_INT16)
        return fft_fixed(((int16_t)a.fixed * p.fixed + (int16_t)b.fixed * q.fixed + (1 << 14)) >> 15);
    return fft_fixed((int32_t)(((int64_t)a.fixed * p.fixed + (int64_t)b.fixed * q.fixed + (1 << 30)) >> 31));
}

SNUG_SPECIALIZED fft_point fft_load(snug_type type, const void *data, uint32_t index) {
    return (fft_point){fft_get(type, data, 2 * index), fft_get(type, data, 2 * index + 1)};
}

SNUG_SPECIALIZED void fft_store(snug_type type, void *data, uint32_t index, fft_point z) {
    fft_put(type, data, 2 * index, z.re);
    fft_put(type, data, 2 * index + 1, z.im);
}

SNUG_SPECIALIZED fft_point fft_sum(snug_type type, fft_point a, fft_point b) {
    return (fft_point){fft_plus(type, a.re, b.re), fft_plus(type, a.im, b.im)};
}

SNUG_SPECIALIZED fft_point fft_difference(snug_type type, fft_point a, fft_point b) {
    return fft_sum(type, a, (fft_point){fft_negate(type, b.re), fft_negate(type, b.im)});
}

SNUG_SPECIALIZED fft_point fft_conjugate(snug_type type, fft_point z) {
    return (fft_point){z.re, fft_negate(type, z.im)};
}

SNUG_SPECIALIZED fft_point fft_times_i(snug_type type, fft_point z) {
    return (fft_point){fft_negate(type, z.im), z.re};
}

SNUG_SPECIALIZED fft_point fft_wrapped(snug_type type, fft_point z) {
    return (fft_point){fft_wrap(type, z.re), fft_wrap(type, z.im)};
}

SNUG_SPECIALIZED fft_point fft_half(snug_type type, fft_point z) {
    return (fft_point){fft_halve(type, z.re), fft_halve(type, z.im)};
}

SNUG_SPECIALIZED fft_point fft_scaled(snug_type type, fft_point z, fft_number by) {
    fft_number zero = fft_fixed(0);
    return (fft_point){fft_blend(type, z.re, by, zero, zero), fft_blend(type, z.im, by, zero, zero)};
}

SNUG_SPECIALIZED fft_point fft_product(snug_type type, fft_point z, fft_point by) {
    return (fft_point){fft_blend(type, z.re, by.re, z.im, fft_negate(type, by.im)),
                       fft_blend(type, z.re, by.im, z.im, by.re)};
}

/* Makes room for a sum of `terms` integers. */
SNUG_SPECIALIZED fft_point fft_shrunk(snug_type type, fft_point z, uint32_t terms) {
    return type == SNUG_FLOAT32 ? z : fft_scaled(type, z, fft_fixed(snug_stored_max(type) / (int32_t)terms));
}

/* e^(-2 pi i k / length), or its conjugate for an inverse, from a quarter wave. */
SNUG_SPECIALIZED fft_point fft_unfold(snug_type type, const snug_fft_params *p, const void *table, uint32_t k) {
    uint32_t quarter = p->length / 4, within = k % quarter;
    fft_point z = {fft_get(type, table, within), fft_get(type, table, quarter - within)};
    for (; k >= quarter; k -= quarter) z = fft_times_i(type, z);
    return p->inverse ? z : fft_conjugate(type, z);
}

/* Entry `index` of the table's complex form, however it is stored. */
SNUG_SPECIALIZED fft_point fft_look_up(snug_type type, const snug_fft_params *p, const void *table, uint32_t index) {
    if (!p->quarter_wave) return fft_load(type, table, index);
    return fft_unfold(type, p, table, 2 * index < p->length ? 2 * index : index + 1 - p->length / 4);
}

/* One type's fft_look_up, out of line. */
typedef fft_point fft_twiddler(const snug_fft_params *p, const void *table, uint32_t index);

typedef struct fft_frame {
    const snug_fft_params *params;
    const void *table, *input;
    void *output;
    fft_twiddler *twiddle;
    uint32_t points;
} fft_frame;

/* Where point `index` must lie before the first merge. */
static uint32_t fft_reversed(uint32_t points, uint32_t index) {
    uint32_t place = 0;
    for (; points % 4 == 0; index /= 4) place += index % 4 * (points /= 4);
    for (uint32_t radix = 2; points > 1; radix++)
        for (; points % radix == 0; index /= radix) place += index % radix * (points /= radix);
    return place;
}

/* The radix of the next merge, when `runs` transforms remain to be made into one. */
static uint32_t fft_next_radix(uint32_t runs) {
    const uint32_t odd_powers_of_two = 0xaaaaaaaa;
    return runs % 5 == 0 ? 5 : runs % 3 == 0 ? 3 : runs & odd_powers_of_two ? 2 : 4;
}

/* Sets z[i] to a + b and z[j] to a - b. */
SNUG_SPECIALIZED void fft_fork(snug_type type, fft_point *z, uint32_t i, uint32_t j, fft_point a, fft_point b) {
    z[i] = fft_sum(type, a, b);
    z[j] = fft_difference(type, a, b);
}

/* These transform a few points in place. `roots` are the first and second of that many roots of unity. */

SNUG_SPECIALIZED void fft_of_three(snug_type type, fft_point *z, const fft_point *roots) {
    fft_fork(type, z, 1, 2, z[1], z[2]);
    fft_point middle = fft_difference(type, z[0], fft_half(type, fft_wrapped(type, z[1])));
    z[0] = fft_sum(type, z[0], z[1]);
    fft_fork(type, z, 1, 2, middle, fft_times_i(type, fft_scaled(type, z[2], roots[0].im)));
}

SNUG_SPECIALIZED void fft_of_four(snug_type type, fft_point *z, bool inverse) {
    fft_fork(type, z, 0, 2, z[0], z[2]);
    fft_point odd_sum = fft_sum(type, z[1], z[3]);
    fft_point odd_difference = inverse ? fft_difference(type, z[1], z[3]) : fft_difference(type, z[3], z[1]);
    fft_fork(type, z, 1, 3, z[2], fft_times_i(type, odd_difference));
    fft_fork(type, z, 0, 2, z[0], odd_sum);
}

SNUG_SPECIALIZED void fft_of_five(snug_type type, fft_point *z, const fft_point *roots) {
    fft_fork(type, z, 1, 4, z[1], z[4]);
    fft_fork(type, z, 2, 3, z[2], z[3]);
    fft_point even[2], odd[2];
    for (uint32_t k = 0; k < 2; k++) {
        fft_point outer = fft_scaled(type, z[4], roots[k].im), inner = fft_scaled(type, z[3], roots[1 - k].im);
        odd[k] = fft_times_i(type, k ? fft_difference(type, outer, inner) : fft_sum(type, outer, inner));
        even[k] = fft_sum(type, fft_sum(type, z[0], fft_scaled(type, z[1], roots[k].re)),
                          fft_scaled(type, z[2], roots[1 - k].re));
    }
    z[0] = fft_sum(type, z[0], fft_sum(type, z[1], z[2]));
    fft_fork(type, z, 1, 4, even[0], odd[0]);
    fft_fork(type, z, 2, 3, even[1], odd[1]);
}

/* Makes every `radix` neighbouring transforms of `span` points into one. */
SNUG_SPECIALIZED void fft_merge(snug_type type, const fft_frame *frame, uint32_t radix, uint32_t span) {
    uint32_t merged = radix * span, runs = frame->points / merged;
    fft_point roots[2] = {0}, turns[FFT_MAX_RADIX - 1] = {0}, z[FFT_MAX_RADIX] = {0};
    for (uint32_t j = 0; radix % 2 && j < 2; j++)
        roots[j] = frame->twiddle(frame->params, frame->table, (j + 1) * runs * span);
    for (uint32_t bin = 0; bin < span; bin++) {
        for (uint32_t j = 1; j < radix; j++) turns[j - 1] = frame->twiddle(frame->params, frame->table, j * bin * runs);
        for (uint32_t at = bin; at < frame->points; at += merged) {
            for (uint32_t j = 0; j < radix; j++) {
                z[j] = fft_shrunk(type, fft_load(type, frame->output, at + j * span), radix);
                if (j) z[j] = fft_product(type, z[j], turns[j - 1]);
            }
            if (radix == 4)
                fft_of_four(type, z, frame->params->inverse);
            else if (radix == 2)
                fft_fork(type, z, 0, 1, z[0], z[1]);
            else if (radix == 3)
                fft_of_three(type, z, roots);
            else
                fft_of_five(type, z, roots);
            for (uint32_t j = 0; j < radix; j++) fft_store(type, frame->output, at + j * span, z[j]);
        }
    }
}

SNUG_SPECIALIZED void fft_merge_all(snug_type type, const fft_frame *frame) {
    for (uint32_t span = 1, radix; span < frame->points; span *= radix) {
        radix = fft_next_radix(frame->points / span);
        fft_merge(type, frame, radix, span);
    }
}

SNUG_SPECIALIZED void fft_place_samples(snug_type type, const fft_frame *frame) {
    uint32_t samples = frame->params->samples;
    for (uint32_t k = 0; k < frame->points; k++) {
        fft_point z = {fft_fixed(0), fft_fixed(0)};
        if (2 * k < samples) z.re = fft_get(type, frame->input, 2 * k);
        if (2 * k + 1 < samples) z.im = fft_get(type, frame->input, 2 * k + 1);
        fft_store(type, frame->output, fft_reversed(frame->points, k), z);
    }
}

/* Points k and points - k mix the spectra of the even and the odd samples. Stores those, the odd one turned. */
SNUG_SPECIALIZED void fft_untangle(snug_type type, const fft_frame *frame, const void *data, uint32_t k, fft_point *z) {
    fft_point mirrored = fft_conjugate(type, fft_load(type, data, frame->points - k));
    fft_fork(type, z, 0, 1, fft_shrunk(type, fft_load(type, data, k), 2), fft_shrunk(type, mirrored, 2));
    z[1] = fft_product(type, z[1], frame->twiddle(frame->params, frame->table, frame->points + k - 1));
}

SNUG_SPECIALIZED void fft_finish_bins(snug_type type, const fft_frame *frame) {
    fft_point z[2], mean = fft_shrunk(type, fft_load(type, frame->output, 0), 2);
    fft_fork(type, z, 0, 1, (fft_point){mean.re, fft_fixed(0)}, (fft_point){mean.im, fft_fixed(0)});
    fft_store(type, frame->output, 0, z[0]);
    fft_store(type, frame->output, frame->points, z[1]);
    for (uint32_t k = 1; 2 * k <= frame->points; k++) {
        fft_untangle(type, frame, frame->output, k, z);
        fft_fork(type, z, 0, 1, fft_wrapped(type, z[0]), fft_wrapped(type, z[1]));
        fft_store(type, frame->output, k, fft_half(type, z[0]));
        fft_store(type, frame->output, frame->points - k, fft_half(type, fft_conjugate(type, z[1])));
    }
}

SNUG_SPECIALIZED void fft_place_bins(snug_type type, const fft_frame *frame) {
    fft_number lowest = fft_get(type, frame->input, 0), highest = fft_get(type, frame->input, 2 * frame->points);
    fft_point z[2], ends = {fft_plus(type, lowest, highest), fft_plus(type, lowest, fft_negate(type, highest))};
    fft_store(type, frame->output, 0, fft_shrunk(type, ends, 2));
    for (uint32_t k = 1; 2 * k <= frame->points; k++) {
        fft_untangle(type, frame, frame->input, k, z);
        fft_fork(type, z, 0, 1, z[0], z[1]);
        fft_store(type, frame->output, fft_reversed(frame->points, k), z[0]);
        fft_store(type, frame->output, fft_reversed(frame->points, frame->points - k), fft_conjugate(type, z[1]));
    }
}

SNUG_SPECIALIZED snug_status fft_frames(snug_type type, const snug_call *call, fft_twiddler *twiddle) {
    const snug_fft_params *p = call->params;
    uint32_t width = type == SNUG_INT16 ? 2 : 4, bin_bytes = (p->length + 2) * width, sample_bytes = p->samples * width;
    uint32_t output_bytes = p->inverse ? sample_bytes : bin_bytes, input_bytes = p->inverse ? bin_bytes : sample_bytes;
    fft_frame frame = {.params = p,
                       .table = snug_operand(call, 2),
                       .input = snug_first_row(call, 1, input_bytes),
                       .output = snug_first_row(call, 0, output_bytes),
                       .twiddle = twiddle,
                       .points = p->length / 2};
    for (uint32_t row = call->first_row; row < call->end_row; row++) {
        if (p->inverse)
            fft_place_bins(type, &frame);
        else
            fft_place_samples(type, &frame);
        fft_merge_all(type, &frame);
        if (!p->inverse) fft_finish_bins(type, &frame);
        for (uint32_t i = 0; type == SNUG_FLOAT32 && p->inverse && i < p->length; i++)
            ((float *)frame.output)[i] /= (float)p->length;
        frame.input = (const uint8_t *)frame.input + input_bytes;
        frame.output = (uint8_t *)frame.output + output_bytes;
    }
    return SNUG_OK;
}

static fft_point fft_twiddle_f32(const snug_fft_params *p, const void *table, uint32_t index) {
    return fft_look_up(SNUG_FLOAT32, p, table, index);
}

static fft_point fft_twiddle_s16(const snug_fft_params *p, const void *table, uint32_t index) {
    return fft_look_up(SNUG_INT16, p, table, index);
}

static fft_point fft_twiddle_s32(const snug_fft_params *p, const void *table, uint32_t index) {
    return fft_look_up(SNUG_INT32, p, table, index);
}

snug_status snug_real_fft_f32(const snug_call *call) { return fft_frames(SNUG_FLOAT32, call, fft_twiddle_f32); }
snug_status snug_real_fft_s16(const snug_call *call) { return fft_frames(SNUG_INT16, call, fft_twiddle_s16); }
snug_status snug_real_fft_s32(const snug_call *call) { return fft_frames(SNUG_INT32, call, fft_twiddle_s32); }

void snug_real_fft_frame_f32(const snug_fft_params *params, const float *table, const float *samples, float *bins) {
    fft_frame frame = {params, table, samples, bins, fft_twiddle_f32, params->length / 2};
    fft_place_samples(SNUG_FLOAT32, &frame);
    fft_merge_all(SNUG_FLOAT32, &frame);
    fft_finish_bins(SNUG_FLOAT32, &frame);
}
