#include "backends/arm_dsp/kernels/f32.h"

#if SNUG_HAVE_ARM_DSP

/* Consecutive values of one or two pixels' windows, and the place of their first weight in a filter. */
typedef struct f32_run {
    const float *first, *second;
    uint32_t at, length;
} f32_run;
_Static_assert(sizeof(f32_run) == SNUG_DSP_F32_RUN_BYTES, "the emitter sizes scratch by this");

typedef struct f32_job {
    const snug_dsp_f32_params *params;
    const float *weights, *bias;
    const f32_run *runs, *runs_end;
    uint32_t input_at; /* of the group, in each run */
} f32_job;

#if defined(__ARM_FP) && (__ARM_FP & 4)
/* A multiply and an add take a cycle each, while VMLA and VFMA take three. An instruction that needs the result of the
 * one before it waits a cycle, so two sums take turns. Values are in s0-s7, and weights and their products in s8-s15.
 */
/* clang-format off */
#define F32_MULTIPLY(to, left, right) "vmul.f32 s" #to ", s" #left ", s" #right "\n\t"
#define F32_ADD(sum, product) "vadd.f32 %[" #sum "], %[" #sum "], s" #product "\n\t"
#define F32_ADD_IN_TURN(one, other)                                          \
    F32_ADD(one, 8) F32_ADD(other, 12) F32_ADD(one, 9) F32_ADD(other, 13)    \
    F32_ADD(one, 10) F32_ADD(other, 14) F32_ADD(one, 11) F32_ADD(other, 15)
#define F32_SCALE_LOW F32_MULTIPLY(8, 8, 0) F32_MULTIPLY(9, 9, 1) F32_MULTIPLY(10, 10, 2) F32_MULTIPLY(11, 11, 3)
#define F32_TWO_FILTERS(filter, other_filter, sum, other_sum)                                        \
    "vldmia %[" #filter "]!, {s8-s11}\n\tvldmia %[" #other_filter "]!, {s12-s15}\n\t" F32_SCALE_LOW  \
    F32_MULTIPLY(12, 12, 0) F32_MULTIPLY(13, 13, 1) F32_MULTIPLY(14, 14, 2) F32_MULTIPLY(15, 15, 3)  \
    F32_ADD_IN_TURN(sum, other_sum)
#define F32_TWO_PIXELS(filter, sum, other_sum)                                                     \
    "vldmia %[" #filter "]!, {s8-s11}\n\t"                                                         \
    F32_MULTIPLY(12, 8, 4) F32_MULTIPLY(13, 9, 5) F32_MULTIPLY(14, 10, 6) F32_MULTIPLY(15, 11, 7)  \
    F32_SCALE_LOW F32_ADD_IN_TURN(sum, other_sum)
#define F32_CLOBBERS \
    "s0", "s1", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "s12", "s13", "s14", "s15", "cc", "memory"
/* clang-format on */
#define F32_HAS_REGISTERS 1
#else
#define F32_HAS_REGISTERS 0
#endif

/* Adds every run's products with four filters to the sums: four of the first pixel, then four of any second. */
SNUG_DSP_INLINE void add_f32_runs(bool pair, const f32_job *job, const float *const *filters, float *sums) {
    float a = sums[0], b = sums[1], c = sums[2], d = sums[3], e = 0, f = 0, g = 0, h = 0;
    for (const f32_run *run = job->runs; run != job->runs_end; run++) {
        const float *x = run->first + job->input_at, *y = run->second + job->input_at, *end = x + run->length;
        const float *p = filters[0] + run->at, *q = filters[1] + run->at;
        const float *r = filters[2] + run->at, *s = filters[3] + run->at;
        for (const float *groups = F32_HAS_REGISTERS ? x + run->length % SNUG_DSP_LANES : end; x != groups;) {
            float value = *x++, w0 = *p++, w1 = *q++, w2 = *r++, w3 = *s++;
            a += value * w0, b += value * w1, c += value * w2, d += value * w3;
            if (pair) value = *y++, e += value * w0, f += value * w1, g += value * w2, h += value * w3;
        }
#if F32_HAS_REGISTERS
        if (x == end) continue;
        /* clang-format off */
        if (pair)
            __asm__("1: vldmia %[x]!, {s0-s3}\n\tvldmia %[y]!, {s4-s7}\n\t"
                    F32_TWO_PIXELS(p, a, e) F32_TWO_PIXELS(q, b, f) F32_TWO_PIXELS(r, c, g) F32_TWO_PIXELS(s, d, h)
                    "cmp %[x], %[end]\n\tbne 1b"
                    : [a] "+t"(a), [b] "+t"(b), [c] "+t"(c), [d] "+t"(d), [e] "+t"(e), [f] "+t"(f), [g] "+t"(g),
                      [h] "+t"(h), [x] "+&r"(x), [y] "+&r"(y), [p] "+&r"(p), [q] "+&r"(q), [r] "+&r"(r), [s] "+&r"(s)
                    : [end] "r"(end)
                    : F32_CLOBBERS);
        else
            __asm__("1: vldmia %[x]!, {s0-s3}\n\t" F32_TWO_FILTERS(p, q, a, b) F32_TWO_FILTERS(r, s, c, d)
                    "cmp %[x], %[end]\n\tbne 1b"
                    : [a] "+t"(a), [b] "+t"(b), [c] "+t"(c), [d] "+t"(d), [x] "+&r"(x), [p] "+&r"(p), [q] "+&r"(q),
                      [r] "+&r"(r), [s] "+&r"(s)
                    : [end] "r"(end)
                    : F32_CLOBBERS);
            /* clang-format on */
#endif
    }
    sums[0] = a, sums[1] = b, sums[2] = c, sums[3] = d;
    if (pair) sums[4] = e, sums[5] = f, sums[6] = g, sums[7] = h;
}

static inline uint32_t f32_lanes(uint32_t left) { return left < SNUG_DSP_LANES ? left : SNUG_DSP_LANES; }

/* Spare lanes repeat the last filter. */
SNUG_DSP_INLINE void add_f32_block(bool pair, const f32_job *job, uint32_t channel, uint32_t lanes, float *sums) {
    uint32_t depth = job->params->depth;
    const float *filters[SNUG_DSP_LANES];
    filters[0] = job->weights + channel * depth;
    filters[1] = filters[0] + (lanes > 1 ? depth : 0);
    filters[2] = filters[1] + (lanes > 2 ? depth : 0);
    filters[3] = filters[2] + (lanes > 3 ? depth : 0);
    add_f32_runs(pair, job, filters, sums);
}

SNUG_DSP_APART void add_f32_single(const f32_job *job, uint32_t channel, uint32_t lanes, float *sums) {
    add_f32_block(false, job, channel, lanes, sums);
}

/* The second pixel's sums start from zero. */
SNUG_DSP_APART void add_f32_pair(const f32_job *job, uint32_t channel, uint32_t lanes, float *sums) {
    add_f32_block(true, job, channel, lanes, sums);
}

static inline void store_f32_block(const f32_job *job, uint32_t channel, uint32_t lanes, const float *sums,
                                   float *pixel) {
    const float min = job->params->min, max = job->params->max, *bias = job->bias;
    for (const float *end = sums + lanes; sums != end; sums++, channel++)
        pixel[channel] = snug_clamp_real(bias ? *sums + bias[channel] : *sums, min, max);
}

/* Makes channels [channel, end) of one pixel, or of two that are next to each other in the output. */
static void make_f32_pixels(const f32_job *job, bool pair, uint32_t channel, uint32_t end, float *pixel) {
    for (; channel < end; channel += SNUG_DSP_LANES) {
        uint32_t lanes = f32_lanes(end - channel);
        float sums[2 * SNUG_DSP_LANES];
        sums[0] = sums[1] = sums[2] = sums[3] = 0;
        (pair ? add_f32_pair : add_f32_single)(job, channel, lanes, sums);
        store_f32_block(job, channel, lanes, sums, pixel);
        if (pair) store_f32_block(job, channel, lanes, sums + SNUG_DSP_LANES, pixel + job->params->channels);
    }
}

static void open_f32_job(const snug_call *call, const f32_run *runs, f32_job *job) {
    *job = (f32_job){
        call->params, snug_operand(call, SNUG_DSP_WEIGHTS), snug_operand(call, SNUG_DSP_BIAS), runs, runs + 1, 0};
}

snug_status snug_arm_dsp_vectors_f32(const snug_call *call) {
    const snug_dsp_f32_params *p = call->params;
    uint32_t row_pixels = p->row_values / p->depth;
    const float *input = snug_first_row(call, SNUG_DSP_INPUT, p->row_values * sizeof(float));
    float *output = snug_first_row(call, SNUG_DSP_OUTPUT, row_pixels * p->channels * sizeof(float));
    f32_run run = {.length = p->depth};
    f32_job job;
    open_f32_job(call, &run, &job);
    for (uint32_t left = snug_row_count(call) * row_pixels, count; left; left -= count) {
        count = left > 1 ? 2 : 1;
        run.first = input;
        run.second = input + p->depth;
        make_f32_pixels(&job, count == 2, 0, p->channels, output);
        input += count * p->depth;
        output += count * p->channels;
    }
    return SNUG_OK;
}

snug_status snug_arm_dsp_dense_f32(const snug_call *call) {
    const snug_dsp_f32_params *p = call->params;
    const float *input = snug_first_row(call, SNUG_DSP_INPUT, p->row_values * sizeof(float));
    float *carry = snug_operand(call, SNUG_DSP_SCRATCH), *output = snug_operand(call, SNUG_DSP_OUTPUT);
    f32_run run = {input, input, call->first_row * p->row_values, snug_row_count(call) * p->row_values};
    f32_job job;
    open_f32_job(call, &run, &job);
    for (uint32_t channel = 0; channel < p->channels; channel += SNUG_DSP_LANES) {
        uint32_t lanes = f32_lanes(p->channels - channel);
        float sums[SNUG_DSP_LANES];
        sums[0] = sums[1] = sums[2] = sums[3] = 0;
        if (run.at) memcpy(sums, carry + channel, lanes * sizeof *sums);
        add_f32_single(&job, channel, lanes, sums);
        if (run.at + run.length < p->depth)
            memcpy(carry + channel, sums, lanes * sizeof *sums);
        else
            store_f32_block(&job, channel, lanes, sums, output);
    }
    return SNUG_OK;
}

/* The part of a pixel's window that lies inside the image. Rows are numbered through the batch. */
typedef struct f32_window {
    snug_taps y, x;
} f32_window;

static void clip_f32_window(const snug_window *w, uint32_t pixel, f32_window *clipped) {
    uint32_t row = pixel / w->out_width, column = pixel - row * w->out_width;
    snug_window_origin origin = snug_window_at(w, row);
    clipped->y = snug_clip_taps(origin.top, w->in_height, w->filter_height, w->dilation_y);
    clipped->y.first += origin.image_row;
    clipped->x =
        snug_clip_taps((int32_t)(column * w->stride_x) - w->pad_left, w->in_width, w->filter_width, w->dilation_x);
}

static inline bool f32_taps_match(snug_taps a, snug_taps b) { return a.tap == b.tap && a.count == b.count; }

/* Lists the runs of `pixel`, and of the next too if that is before `end` and has the same taps. Returns whether it is.
 * A tap has `tap_values` weights in a filter. */
SNUG_DSP_APART bool list_f32_runs(f32_job *job, const snug_rows *input, uint32_t tap_values, uint32_t pixel,
                                  uint32_t end) {
    const snug_dsp_f32_window_params *p = (const void *)job->params;
    const snug_window *w = &p->window;
    f32_window a, b;
    clip_f32_window(w, pixel, &a);
    if (pixel + 1 < end) clip_f32_window(w, pixel + 1, &b);
    bool pair = pixel + 1 < end && f32_taps_match(a.y, b.y) && f32_taps_match(a.x, b.x);
    if (!pair) b = a;
    f32_run *run = (f32_run *)job->runs;
    uint32_t run_taps = p->whole_lines ? a.x.count : 1, length = run_taps * tap_values;
    for (uint32_t line = 0; line < a.y.count && a.x.count; line++) {
        const float *first = snug_row(input, a.y.first + line * w->dilation_y);
        const float *second = snug_row(input, b.y.first + line * w->dilation_y);
        for (uint32_t tap = 0; tap < a.x.count; tap += run_taps, run++) {
            *run = (f32_run){first + (a.x.first + tap * w->dilation_x) * w->in_channels,
                             second + (b.x.first + tap * w->dilation_x) * w->in_channels,
                             ((a.y.tap + line) * w->filter_width + a.x.tap + tap) * tap_values, length};
            if (!line || !p->whole_lines) continue;
            f32_run *last = run - 1; /* a signal's rows mostly follow one another */
            if (last->at + last->length == run->at && last->first + last->length == run->first &&
                last->second + last->length == run->second) {
                last->length += length;
                run = last;
            }
        }
    }
    job->runs_end = run;
    return pair;
}

static void make_f32_groups(f32_job *job, bool pair, float *pixel) {
    const snug_dsp_f32_window_params *p = (const void *)job->params;
    uint32_t outputs = p->layer.channels / p->groups, inputs = p->window.in_channels / p->groups;
    for (uint32_t group = 0; group < p->groups; group++) {
        job->input_at = group * inputs;
        make_f32_pixels(job, pair, group * outputs, (group + 1) * outputs, pixel);
    }
}

SNUG_DSP_INLINE void sum_f32_taps(const f32_job *job, bool second, uint32_t channel, float *sums) {
    float a = 0, b = 0, c = 0, d = 0;
    const float *weights = job->weights + channel;
    for (const f32_run *run = job->runs, *end = job->runs_end; run != end; run++) {
        const float *x = (second ? run->second : run->first) + channel, *w = weights + run->at;
#if F32_HAS_REGISTERS
        __asm__("vldmia %[x], {s0-s3}\n\tvldmia %[w], {s8-s11}\n\t" F32_SCALE_LOW F32_ADD(a, 8) F32_ADD(b, 9)
                    F32_ADD(c, 10) F32_ADD(d, 11)
                : [a] "+t"(a), [b] "+t"(b), [c] "+t"(c), [d] "+t"(d)
                : [x] "r"(x), [w] "r"(w)
                : "s0", "s1", "s2", "s3", "s8", "s9", "s10", "s11", "memory");
#else
        a += x[0] * w[0], b += x[1] * w[1], c += x[2] * w[2], d += x[3] * w[3];
#endif
    }
    sums[0] = a, sums[1] = b, sums[2] = c, sums[3] = d;
}

/* The last block of channels may overlap the one before it. */
static void make_f32_depthwise(f32_job *job, bool pair, float *pixel) {
    uint32_t channels = job->params->channels;
    for (uint32_t channel = 0; channel < channels; channel += SNUG_DSP_LANES) {
        if (channel > channels - SNUG_DSP_LANES) channel = channels - SNUG_DSP_LANES;
        float sums[SNUG_DSP_LANES];
        sum_f32_taps(job, false, channel, sums);
        store_f32_block(job, channel, SNUG_DSP_LANES, sums, pixel);
        if (!pair) continue;
        sum_f32_taps(job, true, channel, sums);
        store_f32_block(job, channel, SNUG_DSP_LANES, sums, pixel + channels);
    }
}

static snug_status run_f32_windows(const snug_call *call, void (*make)(f32_job *job, bool pair, float *pixel)) {
    const snug_dsp_f32_window_params *p = call->params;
    uint32_t width = p->window.out_width, channels = p->layer.channels;
    uint32_t tap_values = p->window.in_channels / p->groups;
    f32_job job;
    open_f32_job(call, snug_operand(call, SNUG_DSP_SCRATCH), &job);
    snug_rows input;
    snug_operand_rows(call, SNUG_DSP_INPUT, p->layer.row_values * sizeof(float), &input);
    float *output = snug_first_row(call, SNUG_DSP_OUTPUT, width * channels * sizeof(float));
    for (uint32_t pixel = call->first_row * width, end = call->end_row * width; pixel < end;) {
        bool pair = list_f32_runs(&job, &input, tap_values, pixel, end);
        make(&job, pair, output);
        pixel += 1 + pair;
        output += channels << pair;
    }
    return SNUG_OK;
}

snug_status snug_arm_dsp_conv_f32(const snug_call *call) { return run_f32_windows(call, make_f32_groups); }
snug_status snug_arm_dsp_depthwise_f32(const snug_call *call) { return run_f32_windows(call, make_f32_depthwise); }
#endif
