#include "backends/arm_dsp/kernels/job.h"

#if SNUG_HAVE_ARM_DSP

void snug_dsp_open_packed(const snug_call *call, const void *tail, snug_dsp_job *job) {
    (void)tail;
    job->shape = call->params;
    job->weights = snug_operand(call, SNUG_DSP_WEIGHTS);
    job->scratch = snug_operand(call, SNUG_DSP_SCRATCH);
}

void snug_dsp_open_shared(const snug_call *call, const void *tail, snug_dsp_job *job) {
    snug_dsp_open_packed(call, tail, job);
    job->own = snug_operand(call, SNUG_DSP_BIAS);
}

/* snug_derive_multiplier for a layer whose multipliers are below a half, with fewer branches. One that is too small to
 * represent gets the power -1, which takes every sum to zero too. */
static inline snug_dsp_multiplier derive_dsp_multiplier(const snug_scales *ratio, const float *filter_scale) {
    uint32_t bits;
    memcpy(&bits, filter_scale, sizeof bits);
    uint32_t fraction = bits << 8 | 0x80000000u, low, high = 0, rounding = 0x80000000u | ratio->nudge;
    low = (uint32_t)((uint64_t)ratio->low * fraction >> 32);
    __asm__("umlal %0, %1, %2, %3" : "+r"(low), "+r"(high) : "r"(ratio->high), "r"(fraction));
    uint32_t factor = (uint32_t)__builtin_clz(high), mantissa = high * factor; /* 1 or 2 normalizes the product */
    __asm__("umlal %0, %1, %2, %3" : "+r"(rounding), "+r"(mantissa) : "r"(low), "r"(factor));
    uint32_t carried = mantissa >> 31;
    int32_t power = (int32_t)((bits >> 23 & 0xff) - factor + carried) + (ratio->exponent + 33);
    return (snug_dsp_multiplier){(int32_t)(mantissa << 1 | 0x80000000u),
                                 snug_wrapping_shift_left(-1, snug_clamp(power, 0, 31))};
}

void snug_dsp_open_plain(const snug_call *call, const void *tail, snug_dsp_job *job) {
    const snug_scales *scales = tail;
    snug_dsp_open_packed(call, tail, job);
    job->bias = snug_operand(call, SNUG_DSP_BIAS);
    const void *source = job->multipliers = snug_operand(call, SNUG_DSP_SCALES);
    if (scales->source == SNUG_SCALES_TABLE) return;

    snug_dsp_multiplier *multiplier = (void *)job->scratch, *end = multiplier + job->shape->channels;
    job->multipliers = multiplier;
    job->scratch = (void *)end;
    const snug_scales ratio = *scales;
    if (snug_scales_are_derived(&ratio)) {
        for (const float *scale = source; multiplier != end; scale++)
            *multiplier++ = derive_dsp_multiplier(&ratio, scale);
    } else {
        snug_dsp_multiplier uniform = snug_dsp_make_multiplier(snug_channel_multiplier(scales, NULL, 0));
        while (multiplier != end) *multiplier++ = uniform;
    }
}

static inline uint32_t repeat_byte(int32_t value) { return (uint8_t)value * 0x01010101u; }

void snug_dsp_narrow(int8_t *values, uint32_t count, int32_t min, int32_t max) {
    uint32_t lows = repeat_byte(min), highs = repeat_byte(max), word, unused;
    for (; count >= sizeof word; count -= sizeof word, values += sizeof word) {
        memcpy(&word, values, sizeof word);
        __asm__("ssub8 %1, %0, %2\n\tsel %0, %0, %2\n\tssub8 %1, %0, %3\n\tsel %0, %3, %0"
                : "+&r"(word), "=&r"(unused)
                : "r"(lows), "r"(highs)
                : "cc");
        memcpy(values, &word, sizeof word);
    }
    for (; count; count--, values++) *values = (int8_t)snug_clamp(*values, min, max);
}

void snug_dsp_fill(int8_t *to, int8_t value, uint32_t bytes) {
    uint32_t word = repeat_byte(value);
    for (const int8_t *end = to + bytes; to < end; to += sizeof word) memcpy(to, &word, sizeof word);
}
#endif
