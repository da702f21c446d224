/* Finds four channels' biases and multipliers at once, for layers that keep no table of them. */
#ifndef SNUG_KERNELS_HELIUM_CHANNELS_H
#define SNUG_KERNELS_HELIUM_CHANNELS_H

#include "kernels/helium/lanes.h"
#include "kernels/helium/product.h"
#include "kernels/scales.h"

/* Operands that follow the common ones: the model's bias, which may be absent, and what snug_layer_scales gave. */
enum { SNUG_HELIUM_BIAS = SNUG_HELIUM_COMMON_OPERANDS, SNUG_HELIUM_SCALES, SNUG_HELIUM_CARRY };

#if SNUG_HAVE_HELIUM
typedef struct snug_helium_channels {
    const int32_t *bias;
    const void *multipliers;
    const snug_scales *scales;
} snug_helium_channels;

static inline snug_helium_channels snug_helium_find_channels(const snug_call *call, const snug_scales *scales) {
    return (snug_helium_channels){snug_operand(call, SNUG_HELIUM_BIAS), snug_operand(call, SNUG_HELIUM_SCALES), scales};
}

static inline int32x4_t snug_helium_biases(const snug_helium_channels *source, uint32x4_t channels) {
    return source->bias ? vldrwq_gather_shifted_offset_s32(source->bias, channels) : vdupq_n_s32(0);
}

/* Lanes that would pass `end` stand for the last channel. */
static inline uint32x4_t snug_helium_group_channels(uint32_t first, uint32_t end) {
    return vminq_u32(vidupq_n_u32(first, 1), vdupq_n_u32(end - 1));
}

typedef struct snug_helium_multipliers {
    int32x4_t mantissa, shift;
} snug_helium_multipliers;

/* snug_derive_multiplier in lanes. A multiplier too small to keep has a shift that takes any sum to zero. */
static inline snug_helium_multipliers snug_helium_derive(const snug_scales *ratio, uint32x4_t bits) {
    enum { LEAST_SHIFT = -40 };
    uint32x4_t fraction = vorrq_u32(vshlq_n_u32(bits, 8), vdupq_n_u32(0x80000000u));
    int32x4_t shift = vaddq_n_s32(vreinterpretq_s32_u32(vshrq_n_u32(vshlq_n_u32(bits, 1), 24)), ratio->exponent);
    uint32x4_t carried = vmulhq_u32(fraction, vdupq_n_u32(ratio->low));
    uint32x4_t high = vmulhq_u32(fraction, vdupq_n_u32(ratio->high));
    uint32x4_t low = vmlaq_n_u32(carried, fraction, ratio->high);
    high = vaddq_m_n_u32(high, high, 1, vcmphiq_u32(carried, low));

    mve_pred16_t small = vcmpltq_n_s32(vreinterpretq_s32_u32(high), 1 << 30);
    high = vsliq_m_n_u32(vshrq_m_n_u32(high, low, 31, small), high, 1, small);
    low = vaddq_m_u32(low, low, low, small);
    shift = vsubq_m_n_s32(shift, shift, 1, small);

    high = vaddq_m_n_u32(high, high, 1, vcmpcsq_n_u32(low, 0x80000000u - ratio->nudge));
    int32x4_t overflow = vshrq_n_s32(vreinterpretq_s32_u32(high), 31);
    return (snug_helium_multipliers){vreinterpretq_s32_u32(vshlq_u32(high, overflow)),
                                     vmaxq_s32(vsubq_s32(shift, overflow), vdupq_n_s32(LEAST_SHIFT))};
}

static inline snug_helium_multipliers snug_helium_multipliers_of(const snug_helium_channels *source,
                                                                 uint32x4_t channels) {
    const snug_scales *scales = source->scales;
    if (snug_scales_are_derived(scales))
        return snug_helium_derive(scales, vldrwq_gather_shifted_offset_u32(source->multipliers, channels));
    if (scales->nudge == SNUG_SCALES_UNIFORM)
        return (snug_helium_multipliers){vdupq_n_s32((int32_t)scales->high), vdupq_n_s32(scales->exponent)};
    const snug_multiplier *table = source->multipliers;
    channels = vshlq_n_u32(channels, 1);
    return (snug_helium_multipliers){vldrwq_gather_shifted_offset_s32(&table->mantissa, channels),
                                     vldrwq_gather_shifted_offset_s32(&table->shift, channels)};
}
#endif

#endif
