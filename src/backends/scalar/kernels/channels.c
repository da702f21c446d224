#include "backends/scalar/kernels/channels.h"

uint32_t snug_scalar_derive_channels(const snug_call *call, const snug_scalar_derivation *derivation, uint32_t first,
                                     snug_scalar_channel *panel) {
    const snug_scalar_shape *shape = call->params;
    const int32_t *bias = snug_operand(call, SNUG_SCALAR_BIAS);
    const void *scales = snug_operand(call, SNUG_SCALAR_SCALES);
    uint32_t left = shape->channels - first;
    uint32_t count = left < derivation->panel_channels ? left : derivation->panel_channels;
    for (uint32_t channel = first; channel < first + count; channel++)
        *panel++ = snug_scalar_make_channel(bias ? bias[channel] : 0,
                                            snug_channel_multiplier(&derivation->scales, scales, channel), channel);
    return count;
}
