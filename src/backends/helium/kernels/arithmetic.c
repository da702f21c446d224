#include "backends/helium/kernels/arithmetic.h"

#include "backends/helium/kernels/lanes.h"
#include "kernels/elements.h"
#include "kernels/portable/arithmetic.h"
#include <string.h>

#if SNUG_HAVE_HELIUM

/* From stored inputs to stored outputs. */
typedef int32x4_t lane_operation(const void *params, snug_type type, int32x4_t a, int32x4_t b);

/* An input that is one element repeated is read from a vector's worth of copies, without moving on. */
SNUG_SPECIALIZED snug_status operate_on_span(snug_type type, const void *params, const snug_element_span *span,
                                             lane_operation *operate) {
    const uint32_t step = 4 * snug_stored_bytes(type), a_step = span->steps[0] * step, b_step = span->steps[1] * step;
    const uint32_t rest = span->count % 4;
    int8_t *out = span->output;
    int32_t copies[4];
    for (uint32_t line = 0; line < span->lines; line++, out += rest * snug_stored_bytes(type)) {
        const int8_t *a = snug_span_line(span, 0, line), *b = snug_span_line(span, 1, line);
        if (!a_step || !b_step) {
            int32_t element = 0;
            memcpy(&element, a_step ? b : a, snug_stored_bytes(type));
            snug_helium_store_lanes(type, copies, vdupq_n_s32(element));
            if (a_step)
                b = (const int8_t *)copies;
            else
                a = (const int8_t *)copies;
        }
        for (const int8_t *end = out + span->count / 4 * step; out != end; a += a_step, b += b_step, out += step)
            snug_helium_store_lanes(
                type, out, operate(params, type, snug_helium_load_lanes(type, a), snug_helium_load_lanes(type, b)));
        if (!rest) continue;
        mve_pred16_t lanes = vctp32q(rest);
        snug_helium_store_some_lanes(type, out,
                                     operate(params, type, snug_helium_load_some_lanes(type, a, lanes),
                                             snug_helium_load_some_lanes(type, b, lanes)),
                                     lanes);
    }
    return SNUG_OK;
}

SNUG_SPECIALIZED int32x4_t multiply_lanes(const void *params, snug_type type, int32x4_t a, int32x4_t b) {
    const snug_multiply_params *product = params;
    (void)type;
    a = vmulq_s32(vsubq_n_s32(a, product->zero_points[0]), vsubq_n_s32(b, product->zero_points[1]));
    a = snug_helium_rescale(a, product->multiplier);
    return snug_helium_clamp(vaddq_n_s32(a, product->output_zero_point), product->min, product->max);
}

/* The difference of two bytes that are widened and at most halved has 16 bits. */
SNUG_SPECIALIZED int32x4_t square_lane_differences(const void *params, snug_type type, int32x4_t major,
                                                   int32x4_t minor) {
    const snug_difference_params *p = params;
    const snug_multiplier to_common = p->inputs.multipliers[1];
    const int32_t widening = 1 << SNUG_DIFFERENCE_HEADROOM_8;
    (void)type;
    minor = vmlasq_n_s32(minor, vdupq_n_s32(widening), -p->inputs.zero_points[1] * widening);
    minor = snug_helium_scale_down(minor, to_common.mantissa, to_common.shift);
    minor = vmlaq_n_s32(minor, vsubq_n_s32(major, p->inputs.zero_points[0]), -widening / 2);
    minor = vrshlq_n_s32(vqrdmulhq_n_s32(vmulq_s32(minor, minor), p->to_output.mantissa), p->to_output.shift);
    return vminq_s32(vaddq_n_s32(minor, p->output_zero_point), vdupq_n_s32(INT8_MAX));
}

/* The parameters are copied, so that stores to the output cannot be thought to change them. */
#define HELIUM_SPAN_KERNEL(name, type, Params, operation)                                                 \
    static snug_status name##_span(const void *params, const snug_element_span *span) {                   \
        const Params copy = *(const Params *)params;                                                      \
        return operate_on_span(type, &copy, span, operation);                                             \
    }                                                                                                     \
    snug_status name(const snug_call *call) { return snug_for_lines(call, sizeof(Params), name##_span); } \
    snug_kernel name

HELIUM_SPAN_KERNEL(snug_helium_multiply_s16, SNUG_INT16, snug_multiply_params, multiply_lanes);
HELIUM_SPAN_KERNEL(snug_helium_squared_difference_s8, SNUG_INT8, snug_difference_params, square_lane_differences);

#if __ARM_FEATURE_MVE & 2
/* NaN passes through, as it is greater than nothing. VCMP would count it as less than anything. */
static inline int32x4_t limit_real_lanes(const snug_float_limits *limits, float32x4_t lanes) {
    lanes = vpselq_f32(vdupq_n_f32(limits->min), lanes, vcmpgtq_f32(vdupq_n_f32(limits->min), lanes));
    return vreinterpretq_s32_f32(vpselq_f32(vdupq_n_f32(limits->max), lanes, vcmpgtq_n_f32(lanes, limits->max)));
}

#define HELIUM_REAL_KERNEL(operation, intrinsic)                                                                      \
    SNUG_SPECIALIZED int32x4_t operation##_real_lanes(const void *params, snug_type type, int32x4_t a, int32x4_t b) { \
        return (void)type, limit_real_lanes(params, intrinsic(vreinterpretq_f32_s32(a), vreinterpretq_f32_s32(b)));   \
    }                                                                                                                 \
    HELIUM_SPAN_KERNEL(snug_helium_##operation##_floats, SNUG_INT32, snug_float_limits, operation##_real_lanes)
#else
#define HELIUM_REAL_KERNEL(operation, intrinsic)                                                                 \
    snug_status snug_helium_##operation##_floats(const snug_call *call) { return snug_##operation##_f32(call); } \
    snug_kernel snug_helium_##operation##_floats
#endif

HELIUM_REAL_KERNEL(add, vaddq_f32);
HELIUM_REAL_KERNEL(subtract, vsubq_f32);
HELIUM_REAL_KERNEL(multiply, vmulq_f32);

SNUG_SPECIALIZED snug_status find_span_extremes(const snug_element_span *span, bool greatest) {
    const int8_t *a = span->inputs[0], *b = span->inputs[1];
    int8_t *out = span->output;
    bool a_moves = span->steps[0], b_moves = span->steps[1];
    int8x16_t x = vdupq_n_s8(*a), y = vdupq_n_s8(*b);
    for (uint32_t at = 0, count = span->count; at < count; at += 16) {
        mve_pred16_t lanes = vctp8q(count - at);
        if (a_moves) x = vldrbq_z_s8(a + at, lanes);
        if (b_moves) y = vldrbq_z_s8(b + at, lanes);
        vstrbq_p_s8(out + at, greatest ? vmaxq_s8(x, y) : vminq_s8(x, y), lanes);
    }
    return SNUG_OK;
}

static snug_status find_span_maxima(const void *params, const snug_element_span *span) {
    return (void)params, find_span_extremes(span, true);
}
static snug_status find_span_minima(const void *params, const snug_element_span *span) {
    return (void)params, find_span_extremes(span, false);
}

snug_status snug_helium_maximum_s8(const snug_call *call) { return snug_for_spans(call, 0, 2, find_span_maxima); }
snug_status snug_helium_minimum_s8(const snug_call *call) { return snug_for_spans(call, 0, 2, find_span_minima); }

#endif
