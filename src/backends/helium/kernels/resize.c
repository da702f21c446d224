#include "backends/helium/kernels/resize.h"

#include "backends/helium/kernels/lanes.h"
#include "kernels/portable/resize.h"

#if SNUG_HAVE_HELIUM

static void blend_helium_quad(void *output, const snug_pixel_quad *quad, uint32_t channels) {
    const int8_t *top_left = quad->top_left, *top_right = quad->top_right;
    const int8_t *bottom_left = quad->bottom_left, *bottom_right = quad->bottom_right;
    const snug_quad_weights weights = snug_weigh_quad(quad);
    for (uint32_t at = 0; at < channels; at += 4) {
        mve_pred16_t lanes = vctp32q(channels - at);
        int32x4_t sums = vmulq_n_s32(vldrbq_z_s32(top_left + at, lanes), weights.top_left);
        sums = vmlaq_n_s32(sums, vldrbq_z_s32(top_right + at, lanes), weights.top_right);
        sums = vmlaq_n_s32(sums, vldrbq_z_s32(bottom_left + at, lanes), weights.bottom_left);
        sums = vmlaq_n_s32(sums, vldrbq_z_s32(bottom_right + at, lanes), weights.bottom_right);
        vstrbq_p_s32((int8_t *)output + at, vrshrq_n_s32(snug_helium_before_shift(sums, 1), 2 * SNUG_TAP_BITS), lanes);
    }
}

snug_status snug_helium_resize_bilinear_s8(const snug_call *call) {
    return snug_resize_with(call, snug_q10_tap, blend_helium_quad);
}

#endif
