/* Convolution of float volumes [batch, depth, height, width, channels]. A row is one plane of a volume. */
#ifndef SNUG_KERNELS_PORTABLE_CONV_3D_H
#define SNUG_KERNELS_PORTABLE_CONV_3D_H

#include "kernels/portable/products.h"

typedef struct snug_volume_axis {
    uint16_t in, out, filter, stride, dilation, pad;
} snug_volume_axis;

/* The filter is [depth, height, width, in_channels, out_channels]. */
typedef struct snug_conv_3d_params {
    snug_volume_axis z, y, x;
    uint16_t in_channels, out_channels;
    float min, max;
} snug_conv_3d_params;

/* The bias may be absent. Only the second kernel has an encoded filter (decode.h); its SNUG_CONV_3D_FILTER is scratch
 * for in_channels * SNUG_LANES weights. */
enum { SNUG_CONV_3D_OUTPUT, SNUG_CONV_3D_INPUT, SNUG_CONV_3D_BIAS, SNUG_CONV_3D_FILTER, SNUG_CONV_3D_ENCODED };
snug_kernel snug_conv_3d_f32, snug_conv_3d_f32_encoded;

#endif
