/* Fixed-point arithmetic on four lanes, which rounds as kernels/fixed.h does. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_LANES_H
#define SNUG_BACKENDS_HELIUM_KERNELS_LANES_H

#include "backends/helium/kernels/target.h"
#include "kernels/fixed.h"
#include <stddef.h>

#if SNUG_HAVE_HELIUM
#include <arm_mve.h>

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
