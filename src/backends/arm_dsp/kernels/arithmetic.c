#include "backends/arm_dsp/kernels/arithmetic.h"

#include "backends/arm_dsp/kernels/job.h"
#include "backends/arm_dsp/kernels/lines.h"

#if SNUG_HAVE_ARM_DSP
#include "kernels/elements.h"
#include "kernels/portable/linear_sum.h"

/* Takes the input of the smaller scale to the common one: (x * weight + offset) times the multiplier. */
typedef struct dsp_minor_terms {
    int32_t weight, offset;
    snug_dsp_multiplier multiplier;
} dsp_minor_terms;

/* A multiplier of a half is a product by one and a shift by one, which is exact as the input is widened. */
static dsp_minor_terms find_dsp_minor_terms(snug_multiplier by, int32_t headroom, int32_t zero_point) {
    return (dsp_minor_terms){1 << headroom, -zero_point * (1 << headroom),
                             snug_is_half(by) ? (snug_dsp_multiplier){0, INT32_MIN} : snug_dsp_make_multiplier(by)};
}

SNUG_DSP_INLINE int32_t rescale_dsp_minor(const dsp_minor_terms *terms, int32_t minor, int32_t plus) {
    return snug_dsp_rescale(minor * terms->weight + terms->offset, terms->multiplier, plus);
}

SNUG_DSP_INLINE void put_dsp_saturated(snug_type type, void *out, int32_t value) {
    if (type == SNUG_INT8)
        __asm__("ssat %0, #8, %0" : "+r"(value) : : "cc");
    else
        __asm__("ssat %0, #16, %0" : "+r"(value) : : "cc");
    snug_put_stored(type, out, 0, value);
}

static inline int32_t repeat_dsp_halfword(int32_t value) { return (int32_t)((uint16_t)value * 0x00010001u); }

static void narrow_dsp_halfwords(int16_t *values, uint32_t count, int32_t min, int32_t max) {
    if (max - min == UINT16_MAX) return;
    int32_t lows = repeat_dsp_halfword(min), highs = repeat_dsp_halfword(max), pair, unused;
    for (const int16_t *end = values + count / 2 * 2; values != end; values += 2) {
        memcpy(&pair, values, sizeof pair);
        __asm__("ssub16 %1, %0, %2\n\tsel %0, %0, %2\n\tssub16 %1, %0, %3\n\tsel %0, %3, %0"
                : "+&r"(pair), "=&r"(unused)
                : "r"(lows), "r"(highs)
                : "cc");
        memcpy(values, &pair, sizeof pair);
    }
    if (count % 2) *values = (int16_t)snug_clamp(*values, min, max);
}

/* The sum is made as if the minor input were added, and is then given that input's sign. */
SNUG_DSP_INLINE snug_status add_dsp_lines(snug_type type, const snug_add_params *add, const snug_element_span *span) {
    const int32_t headroom = type == SNUG_INT8 ? SNUG_ADD_HEADROOM_8 : SNUG_ADD_HEADROOM_16;
    const dsp_minor_terms terms =
        find_dsp_minor_terms((snug_multiplier){add->minor_mantissa, -add->minor_shift}, headroom, add->zero_points[1]);
    const snug_dsp_multiplier to_output =
        snug_dsp_make_multiplier((snug_multiplier){add->output_mantissa, -add->output_shift});
    const int32_t sign = add->signs[1], weight = add->signs[0] * sign * (1 << (headroom - 1));
    const int32_t offset = -add->zero_points[0] * weight, zero = add->output_zero_point;
    const uint32_t width = snug_stored_bytes(type);
    const uint32_t major_step = span->steps[0] * width, minor_step = span->steps[1] * width;
    int8_t *out = span->output;
    for (uint32_t line = 0; line < span->lines; line++) {
        const int8_t *major = snug_span_line(span, 0, line), *minor = snug_span_line(span, 1, line);
        const int8_t *end = out + span->count * width;
        if (major_step && minor_step && weight > 0 && sign > 0) {
            for (const int8_t *last = end - span->count % 2 * width; out != last;) {
#pragma GCC unroll 2
                for (int twice = 0; twice < 2; twice++, major += width, minor += width, out += width) {
                    int32_t a = snug_get_stored(type, major, 0), b = snug_get_stored(type, minor, 0);
                    int32_t sum = rescale_dsp_minor(&terms, b, offset) + a * (1 << (headroom - 1));
                    put_dsp_saturated(type, out, snug_dsp_rescale(sum, to_output, zero));
                }
            }
        }
        for (; out != end; major += major_step, minor += minor_step, out += width) {
            int32_t sum = rescale_dsp_minor(&terms, snug_get_stored(type, minor, 0), offset) +
                          snug_get_stored(type, major, 0) * weight;
            put_dsp_saturated(type, out, snug_dsp_rescale(sum * sign, to_output, zero));
        }
    }
    if (type == SNUG_INT8)
        snug_dsp_clamp_to(span->output, span->count * span->lines, add->min, add->max);
    else
        narrow_dsp_halfwords(span->output, span->count * span->lines, add->min, add->max);
    return SNUG_OK;
}

static snug_status add_dsp_bytes(const void *params, const snug_element_span *span) {
    return add_dsp_lines(SNUG_INT8, params, span);
}
static snug_status add_dsp_halfwords(const void *params, const snug_element_span *span) {
    return add_dsp_lines(SNUG_INT16, params, span);
}

snug_status snug_arm_dsp_add_s8(const snug_call *call) {
    return snug_for_lines(call, sizeof(snug_add_params), add_dsp_bytes);
}
snug_status snug_arm_dsp_add_s16(const snug_call *call) {
    return snug_for_lines(call, sizeof(snug_add_params), add_dsp_halfwords);
}

static snug_status square_dsp_differences(const void *params, const snug_element_span *span) {
    const snug_difference_params *p = params;
    const dsp_minor_terms terms =
        find_dsp_minor_terms(p->inputs.multipliers[1], SNUG_DIFFERENCE_HEADROOM_8, p->inputs.zero_points[1]);
    const snug_dsp_multiplier to_output = snug_dsp_make_multiplier(p->to_output);
    const int32_t weight = 1 << (SNUG_DIFFERENCE_HEADROOM_8 - 1), offset = p->inputs.zero_points[0] * weight;
    const int32_t zero = p->output_zero_point;
    const uint32_t major_step = span->steps[0], minor_step = span->steps[1];
    int8_t *out = span->output;
    for (uint32_t line = 0; line < span->lines; line++) {
        const int8_t *major = snug_span_line(span, 0, line), *minor = snug_span_line(span, 1, line);
        for (const int8_t *end = out + span->count; out != end; major += major_step, minor += minor_step) {
            int32_t a = *major, difference = rescale_dsp_minor(&terms, *minor, offset) - a * weight;
            *out++ = snug_dsp_apply_multiplier(difference * difference, to_output, zero);
        }
    }
    return SNUG_OK;
}

snug_status snug_arm_dsp_squared_difference_s8(const snug_call *call) {
    return snug_for_lines(call, sizeof(snug_difference_params), square_dsp_differences);
}

static snug_status narrow_dsp_rows(const snug_call *call, uint32_t params_bytes, int32_t min, int32_t max) {
    uint32_t row_bytes = snug_broadcast_of(call, params_bytes)->row_elements;
    if (max - min != UINT8_MAX)
        snug_dsp_narrow(snug_first_row(call, 0, row_bytes), snug_row_count(call) * row_bytes, min, max);
    return SNUG_OK;
}

static void find_dsp_sum_terms(const void *params, uint32_t a, int32_t *terms) {
    const snug_linear_sum_params *sum = params;
    terms[0] = sum->weights[a], terms[1] = sum->weights[!a], terms[2] = sum->offset, terms[3] = sum->shift;
}

snug_status snug_arm_dsp_linear_sum_s8(const snug_call *call) {
    const snug_linear_sum_params *sum = call->params;
    static const snug_dsp_line_method method = {find_dsp_sum_terms, snug_dsp_sum_lines, sizeof *sum};
    snug_dsp_make_lines(call, &method);
    return narrow_dsp_rows(call, sizeof *sum, sum->min, sum->max);
}

/* The shift is a multiplication by just over a power of two, which takes halves away from zero and is too little to
 * move anything else. */
static void find_dsp_product_terms(const void *params, uint32_t a, int32_t *terms) {
    const snug_multiply_params *product = params;
    terms[0] = repeat_dsp_halfword(-product->zero_points[a]);
    terms[1] = repeat_dsp_halfword(-product->zero_points[!a]);
    terms[2] = snug_wrapping_shift_left(product->multiplier.mantissa, 1);
    terms[3] = (1 << (32 + product->multiplier.shift)) + 1;
    terms[4] = product->output_zero_point;
}

snug_status snug_arm_dsp_multiply_s8(const snug_call *call) {
    const snug_multiply_params *product = call->params;
    static const snug_dsp_line_method method = {find_dsp_product_terms, snug_dsp_multiply_lines, sizeof *product};
    snug_dsp_make_lines(call, &method);
    return narrow_dsp_rows(call, sizeof *product, product->min, product->max);
}
#endif
