/* Convolution: ordinary, grouped, depthwise and transposed. The operands are those of products.h. */
#ifndef SNUG_KERNELS_PORTABLE_CONV_H
#define SNUG_KERNELS_PORTABLE_CONV_H

#include "kernels/portable/products.h"
#include "kernels/window.h"

enum {
    SNUG_CONV_ORDINARY,   /* the filter is [out_channels, height, width, in_channels / groups] */
    SNUG_CONV_TRANSPOSED, /* the same filter; strides and padding count output positions */
    SNUG_CONV_DEPTHWISE,  /* the filter is [height, width, out_channels], and each input channel is a group */
};

typedef struct snug_conv_params {
    snug_product_params product;
    snug_window window;
    uint16_t group_inputs, group_outputs; /* channels in one group */
    uint16_t form;
    snug_extra_width extra;
} snug_conv_params;

snug_kernel snug_conv_s8, snug_conv_u8, snug_conv_s16, snug_conv_f32;

/* For a back end that brings its own arithmetic. */
snug_status snug_convolve_with(const snug_call *call, const snug_arithmetic *arithmetic,
                               snug_tile_multiplier *multiply_lanes);

/* Their scratch holds one output channel's weights. */
snug_kernel snug_conv_s8_encoded, snug_conv_s16_encoded, snug_conv_f32_encoded;

#endif
