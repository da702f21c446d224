/* What the scalar kernels for int8 convolutions have in common: how a channel's sum becomes its output.
 *
 * Each kernel has two forms. A tabled one is given a snug_scalar_channel for each output channel. A derived one, which
 * is for a loaded model that has no RAM for that table, works out a panel of them at a time in its scratch. */
#ifndef SNUG_BACKENDS_SCALAR_KERNELS_CHANNELS_H
#define SNUG_BACKENDS_SCALAR_KERNELS_CHANNELS_H

#include "backends/scalar/kernels/target.h"
#include "kernels/layout.h"

#ifndef __ASSEMBLER__
#include "backends/scalar/kernels/rescale.h"
#include "kernels/call.h"
#include "kernels/scales.h"

/* Every kernel's operands, then those of the tabled form and of the derived one. The bias may be absent. */
enum { SNUG_SCALAR_OUTPUT, SNUG_SCALAR_INPUT, SNUG_SCALAR_SCRATCH, SNUG_SCALAR_WEIGHTS };
enum { SNUG_SCALAR_CHANNELS = SNUG_SCALAR_WEIGHTS + 1, SNUG_SCALAR_CONSTANTS, SNUG_SCALAR_KEPT };
enum { SNUG_SCALAR_BIAS = SNUG_SCALAR_WEIGHTS + 1, SNUG_SCALAR_SCALES };

/* The multiplier is mantissa / 2^(31 + shift), with a shift of at least 1. */
typedef struct snug_scalar_channel {
    int32_t bias, mantissa;
    uint8_t shift, unused;
    uint16_t position; /* in the output pixel */
} snug_scalar_channel;

static inline snug_scalar_channel snug_scalar_make_channel(int32_t bias, snug_multiplier by, uint32_t position) {
    return (snug_scalar_channel){bias, by.mantissa, (uint8_t)(by.mantissa ? -by.shift : 1), 0, (uint16_t)position};
}

/* Here min <= output_zero <= max. */
typedef struct snug_scalar_shape {
    uint16_t depth, channels; /* the weights of one filter, and the filters */
    /* Fewer, if some outputs are constants and some inputs have no weight. */
    uint16_t live_depth, live_channels;
    int8_t input_zero, output_zero, min, max;
} snug_scalar_shape;

/* Follows a derived kernel's parameters. Its scratch starts with a panel's channels. */
typedef struct snug_scalar_derivation {
    snug_scales scales;
    uint16_t panel_channels;
    uint8_t staged;      /* the panel's filters are copied after its channels, and padded to whole words */
    uint8_t interleaved; /* the model's filters are in a depthwise layer's order */
} snug_scalar_derivation;

typedef struct snug_scalar_limits {
    int32_t zero, min, max;
} snug_scalar_limits;

static inline snug_scalar_limits snug_scalar_limits_of(const snug_scalar_shape *shape) {
    return (snug_scalar_limits){shape->output_zero, shape->min, shape->max};
}

/* A sum's sign tells which limit it can pass. Under a ReLU, a negative one needs no arithmetic. */
SNUG_SCALAR_INLINE int8_t snug_scalar_finish(uint32_t products, const snug_scalar_channel *channel,
                                             const snug_scalar_limits *limits) {
    int32_t sum = (int32_t)(products + (uint32_t)channel->bias);
    if (sum >= 0) {
        uint32_t halves = snug_scalar_multiply_q30(sum, channel->mantissa) >> channel->shift;
        return (int8_t)snug_min((int32_t)((halves + 1) >> 1) + limits->zero, limits->max);
    }
    if (limits->min == limits->zero) return (int8_t)limits->min;
    int32_t halves = (snug_scalar_multiply_q31(sum, channel->mantissa) - 1) >> (channel->shift - 1);
    return (int8_t)snug_max(((halves + 1) >> 1) + limits->zero, limits->min);
}

/* Fills the panel that starts at channel `first`, with the model's own biases, and returns how many it has. */
uint32_t snug_scalar_derive_channels(const snug_call *call, const snug_scalar_derivation *derivation, uint32_t first,
                                     snug_scalar_channel *panel);
#endif

SNUG_FIELD(snug_scalar_channel, bias, 0, 4);
SNUG_FIELD(snug_scalar_channel, mantissa, 4, 4);
SNUG_FIELD(snug_scalar_channel, shift, 8, 1);
SNUG_FIELD(snug_scalar_channel, position, 10, 2);
SNUG_SIZE(snug_scalar_channel, 12);

SNUG_FIELD(snug_scalar_limits, zero, 0, 4);
SNUG_FIELD(snug_scalar_limits, min, 4, 4);
SNUG_FIELD(snug_scalar_limits, max, 8, 4);

#endif
