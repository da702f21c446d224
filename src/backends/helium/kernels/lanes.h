/* Fixed-point arithmetic on four lanes, which rounds as kernels/fixed.h does. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_LANES_H
#define SNUG_BACKENDS_HELIUM_KERNELS_LANES_H

#include "backends/helium/kernels/target.h"
#include "kernels/elements.h"
#include <stddef.h>

#if SNUG_HAVE_HELIUM
#include <arm_mve.h>

/* Floats pass through these as int32. */
SNUG_SPECIALIZED int32x4_t snug_helium_load_lanes(snug_type type, const void *from) {
    return type == SNUG_INT8 ? vldrbq_s32(from) : type == SNUG_INT16 ? vldrhq_s32(from) : vldrwq_s32(from);
}

SNUG_SPECIALIZED int32x4_t snug_helium_load_some_lanes(snug_type type, const void *from, mve_pred16_t which) {
    if (type == SNUG_INT8) return vldrbq_z_s32(from, which);
    return type == SNUG_INT16 ? vldrhq_z_s32(from, which) : vldrwq_z_s32(from, which);
}

SNUG_SPECIALIZED void snug_helium_store_lanes(snug_type type, void *to, int32x4_t lanes) {
    if (type == SNUG_INT8) vstrbq_s32(to, lanes);
    if (type == SNUG_INT16) vstrhq_s32(to, lanes);
    if (type == SNUG_INT32) vstrwq_s32(to, lanes);
}

SNUG_SPECIALIZED void snug_helium_store_some_lanes(snug_type type, void *to, int32x4_t lanes, mve_pred16_t which) {
    if (type == SNUG_INT8) vstrbq_p_s32(to, lanes, which);
    if (type == SNUG_INT16) vstrhq_p_s32(to, lanes, which);
    if (type == SNUG_INT32) vstrwq_p_s32(to, lanes, which);
}

/* GCC defines vaddq_s32 as a signed C addition, whose overflow is undefined. */
static inline int32x4_t snug_helium_wrapping_add(int32x4_t a, int32x4_t b) {
    return vreinterpretq_s32_u32(vaddq_u32(vreinterpretq_u32_s32(a), vreinterpretq_u32_s32(b)));
}

/* VRSHL rounds halves up. They round away from zero if negative lanes first lose 1, which they do when `shifts` is 1
 * rather than 0. */
static inline int32x4_t snug_helium_before_shift(int32x4_t lanes, int32_t shifts) {
    return vqdmlahq_n_s32(lanes, lanes, shifts);
}

/* snug_rescale for a shift that is not above zero. */
static inline int32x4_t snug_helium_scale_down(int32x4_t lanes, int32_t mantissa, int32_t shift) {
    return vrshlq_n_s32(snug_helium_before_shift(vqrdmulhq_n_s32(lanes, mantissa), shift < 0), shift);
}

static inline int32x4_t snug_helium_rescale(int32x4_t lanes, snug_multiplier by) {
    return snug_helium_scale_down(vshlq_r_s32(lanes, snug_max(by.shift, 0)), by.mantissa, snug_min(by.shift, 0));
}

static inline int32x4_t snug_helium_clamp(int32x4_t lanes, int32_t min, int32_t max) {
    return vminq_s32(vmaxq_s32(lanes, vdupq_n_s32(min)), vdupq_n_s32(max));
}
#endif

#endif
