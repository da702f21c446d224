#include "backends/helium/kernels/arithmetic.h"

#include "backends/helium/kernels/lanes.h"
#include "kernels/elements.h"
#include "kernels/portable/arithmetic.h"

#if SNUG_HAVE_HELIUM

/* From stored inputs to stored outputs. */
typedef int32x4_t lane_operation(const void *params, snug_type type, int32x4_t a, int32x4_t b);

SNUG_SPECIALIZED int32x4_t load_lanes(snug_type type, const void *from) {
    return type == SNUG_INT8 ? vldrbq_s32(from) : vldrhq_s32(from);
}

SNUG_SPECIALIZED void store_lanes(snug_type type, void *to, int32x4_t lanes) {
    if (type == SNUG_INT8)
        vstrbq_s32(to, lanes);
    else
        vstrhq_s32(to, lanes);
}

/* An input that is one element repeated is read from a vector's worth of copies, without moving on. */
SNUG_SPECIALIZED snug_status operate_on_span(snug_type type, const void *params, const snug_element_span *span,
                                             lane_operation *operate) {
    const uint32_t step = 4 * snug_stored_bytes(type), a_step = span->steps[0] * step, b_step = span->steps[1] * step;
    const int8_t *a = span->inputs[0], *b = span->inputs[1];
    int8_t *out = span->output, *end = out + span->count / 4 * step;
    uint32_t rest = span->count % 4;
    int16_t copies[2][4];
    if (a_step && b_step) {
        for (; out != end; a += step, b += step, out += step)
            store_lanes(type, out, operate(params, type, load_lanes(type, a), load_lanes(type, b)));
    } else {
        store_lanes(type, copies[0], vdupq_n_s32(snug_get_stored(type, a, 0)));
        store_lanes(type, copies[1], vdupq_n_s32(snug_get_stored(type, b, 0)));
        if (!a_step) a = (const int8_t *)copies[0];
        if (!b_step) b = (const int8_t *)copies[1];
        for (; out != end; a += a_step, b += b_step, out += step)
            store_lanes(type, out, operate(params, type, load_lanes(type, a), load_lanes(type, b)));
    }
    if (!rest) return SNUG_OK;
    mve_pred16_t lanes = vctp32q(rest);
    if (type == SNUG_INT8)
        vstrbq_p_s32(out, operate(params, type, vldrbq_z_s32(a, lanes), vldrbq_z_s32(b, lanes)), lanes);
    else
        vstrhq_p_s32((void *)out,
                     operate(params, type, vldrhq_z_s32((const void *)a, lanes), vldrhq_z_s32((const void *)b, lanes)),
                     lanes);
    return SNUG_OK;
}

SNUG_SPECIALIZED int32x4_t add_lanes(const void *params, snug_type type, int32x4_t major, int32x4_t minor) {
    const snug_add_params *add = params;
    int32_t widening = 1 << (type == SNUG_INT8 ? SNUG_ADD_HEADROOM_8 : SNUG_ADD_HEADROOM_16);
    int32_t major_weight = add->signs[0] * (widening / 2);
    minor = vmlasq_n_s32(minor, vdupq_n_s32(widening), -add->zero_points[1] * widening);
    minor = snug_helium_scale_down(minor, add->minor_mantissa, -add->minor_shift);
    major = vmlasq_n_s32(major, vdupq_n_s32(major_weight), -add->zero_points[0] * major_weight);
    major = snug_helium_scale_down(vmlaq_n_s32(major, minor, add->signs[1]), add->output_mantissa, -add->output_shift);
    return snug_helium_clamp(vaddq_n_s32(major, add->output_zero_point), add->min, add->max);
}

SNUG_SPECIALIZED int32x4_t multiply_lanes(const void *params, snug_type type, int32x4_t a, int32x4_t b) {
    const snug_multiply_params *product = params;
    (void)type;
    a = vmulq_s32(vsubq_n_s32(a, product->zero_points[0]), vsubq_n_s32(b, product->zero_points[1]));
    a = snug_helium_rescale(a, product->multiplier);
    return snug_helium_clamp(vaddq_n_s32(a, product->output_zero_point), product->min, product->max);
}

/* The parameters are copied, so that stores to the output cannot be thought to change them. */
#define HELIUM_SPAN_KERNEL(name, type, Params, operation)                                                    \
    static snug_status name##_span(const void *params, const snug_element_span *span) {                      \
        const Params copy = *(const Params *)params;                                                         \
        return operate_on_span(type, &copy, span, operation);                                                \
    }                                                                                                        \
    snug_status name(const snug_call *call) { return snug_for_spans(call, sizeof(Params), 2, name##_span); } \
    snug_kernel name

HELIUM_SPAN_KERNEL(snug_helium_add_s8, SNUG_INT8, snug_add_params, add_lanes);
HELIUM_SPAN_KERNEL(snug_helium_add_s16, SNUG_INT16, snug_add_params, add_lanes);
HELIUM_SPAN_KERNEL(snug_helium_multiply_s8, SNUG_INT8, snug_multiply_params, multiply_lanes);
HELIUM_SPAN_KERNEL(snug_helium_multiply_s16, SNUG_INT16, snug_multiply_params, multiply_lanes);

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
