#include "backends/arm_dsp/kernels/arithmetic.h"

#include "backends/arm_dsp/kernels/job.h"

#if SNUG_HAVE_ARM_DSP
#include "kernels/portable/arithmetic.h"

typedef struct dsp_sum_terms {
    int32_t minor_weight, minor_offset; /* give twice the minor input, widened */
    int32_t minor_mantissa, minor_power;
    int32_t major_offset;
    snug_dsp_multiplier output;
    int32_t zero;
} dsp_sum_terms;

SNUG_DSP_INLINE int8_t add_dsp_values(const dsp_sum_terms *terms, int32_t major, int32_t minor) {
    int32_t sum = minor * terms->minor_weight + terms->minor_offset;
    __asm__("smmulr %0, %0, %1\n\tadd %0, %0, %0, asr #31\n\tsmmlsr %0, %0, %2, %3"
            : "+&r"(sum)
            : "r"(terms->minor_mantissa), "r"(terms->minor_power), "r"(terms->major_offset));
    return snug_dsp_apply_multiplier(sum + major * (1 << (SNUG_ADD_HEADROOM_8 - 1)), terms->output, terms->zero);
}

static snug_status add_dsp_span(const void *params, const snug_element_span *span) {
    const snug_add_params *add = params;
    /* Without a shift the minor input is only halved, so doubling it first and shifting by one is exact. */
    int32_t weight = (add->minor_shift ? 2 : 4) << SNUG_ADD_HEADROOM_8;
    const dsp_sum_terms terms = {weight,
                                 -add->zero_points[1] * weight,
                                 add->minor_mantissa,
                                 snug_wrapping_shift_left(-1, 32 - snug_max(add->minor_shift, 1)),
                                 -add->zero_points[0] * (1 << (SNUG_ADD_HEADROOM_8 - 1)),
                                 snug_dsp_make_multiplier((snug_multiplier){add->output_mantissa, -add->output_shift}),
                                 add->output_zero_point};
    const int8_t *major = span->inputs[0], *minor = span->inputs[1];
    int8_t *out = span->output, *end = out + span->count;
    if (span->steps[0] & span->steps[1]) {
        for (const int8_t *last = end - span->count % 2; out != last;) {
            *out++ = add_dsp_values(&terms, *major++, *minor++);
            *out++ = add_dsp_values(&terms, *major++, *minor++);
        }
    }
    for (; out != end; major += span->steps[0], minor += span->steps[1])
        *out++ = add_dsp_values(&terms, *major, *minor);
    snug_dsp_clamp_to(span->output, span->count, add->min, add->max);
    return SNUG_OK;
}

snug_status snug_arm_dsp_add_s8(const snug_call *call) {
    return snug_for_spans(call, sizeof(snug_add_params), 2, add_dsp_span);
}

static snug_status multiply_dsp_span(const void *params, const snug_element_span *span) {
    const snug_multiply_params *product = params;
    const snug_dsp_multiplier multiplier = snug_dsp_make_multiplier(product->multiplier);
    const int32_t a_zero = product->zero_points[0], b_zero = product->zero_points[1], zero = product->output_zero_point;
    const int8_t *a = span->inputs[0], *b = span->inputs[1];
    uint32_t a_step = span->steps[0], b_step = span->steps[1];
    int8_t *out = span->output, *end = out + span->count;
    if (a_step & b_step) {
        for (const int8_t *last = end - span->count % 2; out != last;) {
            *out++ = snug_dsp_apply_multiplier((*a++ - a_zero) * (*b++ - b_zero), multiplier, zero);
            *out++ = snug_dsp_apply_multiplier((*a++ - a_zero) * (*b++ - b_zero), multiplier, zero);
        }
    }
    for (; out != end; a += a_step, b += b_step)
        *out++ = snug_dsp_apply_multiplier((*a - a_zero) * (*b - b_zero), multiplier, zero);
    snug_dsp_clamp_to(span->output, span->count, product->min, product->max);
    return SNUG_OK;
}

snug_status snug_arm_dsp_multiply_s8(const snug_call *call) {
    return snug_for_spans(call, sizeof(snug_multiply_params), 2, multiply_dsp_span);
}
#endif
