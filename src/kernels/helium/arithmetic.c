#include "kernels/helium/arithmetic.h"

#include "kernels/elements.h"
#include "kernels/helium/lanes.h"
#include "kernels/portable/arithmetic.h"

#if SNUG_HAVE_HELIUM

/* From stored inputs to stored outputs. */
typedef int32x4_t lane_operation(const void *params, snug_type type, int32x4_t a, int32x4_t b);

SNUG_SPECIALIZED int32x4_t load_span_lanes(snug_type type, const snug_span *span, uint32_t input, uint32_t at,
                                           mve_pred16_t lanes) {
    const void *data = span->inputs[input];
    if (!span->steps[input]) return vdupq_n_s32(snug_get_stored(type, data, 0));
    return type == SNUG_INT8 ? vldrbq_z_s32((const int8_t *)data + at, lanes)
                             : vldrhq_z_s32((const int16_t *)data + at, lanes);
}

SNUG_SPECIALIZED snug_status operate_on_span(snug_type type, const void *params, const snug_span *span,
                                             lane_operation *operate) {
    uint32_t whole = span->steps[0] && span->steps[1] ? span->count & ~3u : 0;
    if (type == SNUG_INT8) {
        const int8_t *a = span->inputs[0], *b = span->inputs[1];
        for (int8_t *out = span->output, *end = out + whole; out != end; a += 4, b += 4, out += 4)
            vstrbq_s32(out, operate(params, type, vldrbq_s32(a), vldrbq_s32(b)));
    } else {
        const int16_t *a = span->inputs[0], *b = span->inputs[1];
        for (int16_t *out = span->output, *end = out + whole; out != end; a += 4, b += 4, out += 4)
            vstrhq_s32(out, operate(params, type, vldrhq_s32(a), vldrhq_s32(b)));
    }
    for (uint32_t at = whole; at < span->count; at += 4) {
        mve_pred16_t lanes = vctp32q(span->count - at);
        int32x4_t results =
            operate(params, type, load_span_lanes(type, span, 0, at, lanes), load_span_lanes(type, span, 1, at, lanes));
        if (type == SNUG_INT8)
            vstrbq_p_s32((int8_t *)span->output + at, results, lanes);
        else
            vstrhq_p_s32((int16_t *)span->output + at, results, lanes);
    }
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
    static snug_status name##_span(const void *params, const snug_span *span) {                              \
        const Params copy = *(const Params *)params;                                                         \
        return operate_on_span(type, &copy, span, operation);                                                \
    }                                                                                                        \
    snug_status name(const snug_call *call) { return snug_for_spans(call, sizeof(Params), 2, name##_span); } \
    snug_kernel name

HELIUM_SPAN_KERNEL(snug_helium_add_s8, SNUG_INT8, snug_add_params, add_lanes);
HELIUM_SPAN_KERNEL(snug_helium_add_s16, SNUG_INT16, snug_add_params, add_lanes);
HELIUM_SPAN_KERNEL(snug_helium_multiply_s8, SNUG_INT8, snug_multiply_params, multiply_lanes);
HELIUM_SPAN_KERNEL(snug_helium_multiply_s16, SNUG_INT16, snug_multiply_params, multiply_lanes);

#endif
