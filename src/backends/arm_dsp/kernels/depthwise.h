/* Depthwise convolution of at least four input channels, with any window. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_DEPTHWISE_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_DEPTHWISE_H

#include "backends/arm_dsp/kernels/job.h"
#include "kernels/window.h"

/* Scratch holds the multipliers if any, the list of taps, and for a packed kernel a pixel of any padding.
 * A plain kernel's parameters are followed by its snug_scales. */
typedef struct snug_dsp_depthwise_params {
    snug_dsp_shape shape;
    snug_window window;
    uint16_t inner_first, inner_end; /* the output columns whose windows reach neither side of the image */
    uint32_t pass_bytes;             /* packed filters are laid out once for each unit of the depth multiplier */
    uint32_t padding_at;             /* in scratch; 0 if there is none */
} snug_dsp_depthwise_params;

static inline uint32_t snug_dsp_tap_list_bytes(bool packed, uint32_t taps) {
    return (packed ? taps | 1 : 2 * taps + 2) * (uint32_t)sizeof(uint32_t);
}

snug_kernel snug_arm_dsp_depthwise_packed_s8, snug_arm_dsp_depthwise_plain_s8;
snug_kernel snug_arm_dsp_depthwise_three_s8;      /* packed, with two or three taps */
snug_kernel snug_arm_dsp_depthwise_nine_s8;       /* packed, with eight or nine */
snug_kernel snug_arm_dsp_depthwise_multiplied_s8; /* packed; the only one that takes a depth multiplier */
snug_kernel snug_arm_dsp_depthwise_two_pixels_3x3_s8, snug_arm_dsp_depthwise_two_pixels_nx5_s8; /* see two_pixels.h */
snug_kernel snug_arm_dsp_depthwise_s16, snug_arm_dsp_depthwise_tabled_s16;                      /* see s16.h */

#endif
