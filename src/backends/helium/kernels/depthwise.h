/* Depthwise convolution of any size, stride, dilation and multiplier, over the blocks of taps.h. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_DEPTHWISE_H
#define SNUG_BACKENDS_HELIUM_KERNELS_DEPTHWISE_H

#include "backends/helium/kernels/requant_params.h"
#include "backends/helium/kernels/taps.h"
#include "kernels/window.h"

/* How channels fill a block's lanes. */
enum {
    SNUG_HELIUM_WHOLE,    /* there are 16 or more */
    SNUG_HELIUM_3X3,      /* the same, and the filter is 3x3 */
    SNUG_HELIUM_PARTIAL,  /* there are fewer, so the only block has spare lanes */
    SNUG_HELIUM_REPEATED, /* their number divides 16 and the stride is 1, so a block serves several pixels; only if
                             packed */
    SNUG_HELIUM_S16,      /* there are 16 or more, of int16, and the window counts their bytes; only if packed */
    SNUG_HELIUM_SPREAD    /* the multiplier is above 1; there are at most 256 input channels */
};

typedef struct snug_helium_depthwise_params {
    snug_window window;
    snug_helium_quant_params quant;
    uint16_t first_clear, clear_pixels; /* the run that meets no padding at either side; past the row if none */
    uint16_t form;
    uint16_t block; /* the channels, in whole blocks, that are made at a time */
    union {
        snug_helium_scales scales; /* not for packed filters */
        snug_helium_s16_clamp s16_clamp;
    };
} snug_helium_depthwise_params;

enum { SNUG_HELIUM_TAP_BYTES = 8, SNUG_HELIUM_MOST_TAPS = 255 };

static inline uint32_t snug_helium_odd_taps(const snug_window *window) {
    return (uint32_t)window->filter_height * window->filter_width | 1;
}

static inline uint32_t snug_helium_block_bytes(const snug_helium_depthwise_params *params) {
    uint32_t vectors = snug_helium_odd_taps(&params->window) + (params->form == SNUG_HELIUM_SPREAD);
    return vectors * SNUG_HELIUM_VECTOR +
           SNUG_HELIUM_VECTOR / SNUG_HELIUM_GROUP * (uint32_t)sizeof(snug_helium_requant);
}

/* The first channel of the block that would start at `first` if the last block did not overlap. */
static inline uint32_t snug_helium_block_start(const snug_window *window, uint32_t first) {
    if (window->out_channels < SNUG_HELIUM_VECTOR) return 0;
    return snug_helium_least(first, window->out_channels - (uint32_t)SNUG_HELIUM_VECTOR);
}

static inline uint32_t snug_helium_padding_bytes(const snug_helium_depthwise_params *params) {
    if (params->form == SNUG_HELIUM_3X3) return params->block;
    if (params->form == SNUG_HELIUM_S16) return SNUG_HELIUM_VECTOR * sizeof(int16_t);
    return SNUG_HELIUM_VECTOR *
           (params->form == SNUG_HELIUM_SPREAD ? snug_helium_vectors(params->window.in_channels) : 1);
}

/* Where a block that starts with its biases has its requantization parameters. Its weights follow the biases, and it
 * ends with the shifts.
 */
static inline snug_helium_requant_lists snug_helium_block_requant(int8_t *block, uint32_t taps) {
    int32_t *biases = (void *)block, *mantissas = biases + SNUG_HELIUM_VECTOR + (taps | 1) * 4;
    return (snug_helium_requant_lists){biases, mantissas, (int8_t *)(mantissas + SNUG_HELIUM_VECTOR)};
}

/* Starts a spread block, and returns where its biases go. */
static inline int8_t *snug_helium_spread_lanes(const snug_window *window, uint32_t first, int8_t *block) {
    uint32_t multiplier = window->out_channels / window->in_channels;
    for (uint32_t lane = 0; lane < SNUG_HELIUM_VECTOR; lane++)
        *block++ = (int8_t)(snug_helium_least(first + lane, window->out_channels - 1u) / multiplier);
    return block;
}

/* Scratch holds the padding and, unless the form is 3x3, two lists of taps and a spare tap, filled out to a vector. */
static inline uint32_t snug_helium_tap_scratch(const snug_helium_depthwise_params *params) {
    uint32_t taps = params->form == SNUG_HELIUM_3X3 ? 0 : 2 * snug_helium_odd_taps(&params->window) + 2;
    return snug_helium_padding_bytes(params) + taps * SNUG_HELIUM_TAP_BYTES;
}

/* Kernels for packed blocks: one for each form, except that the narrow one is for partial and repeated blocks. */
snug_kernel snug_helium_packed_depthwise_s8, snug_helium_packed_depthwise_3x3_s8, snug_helium_narrow_depthwise_s8;
snug_kernel snug_helium_spread_depthwise_s8, snug_helium_packed_depthwise_s16;

/* Takes a model's own filters and the operands of requant_params.h, and packs them into further scratch. */
snug_status snug_helium_direct_depthwise_s8(const snug_call *call);

#endif
