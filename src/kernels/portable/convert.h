/* Changes of type and of quantization; see kernels/map.h. */
#ifndef SNUG_KERNELS_PORTABLE_CONVERT_H
#define SNUG_KERNELS_PORTABLE_CONVERT_H

#include "kernels/map.h"

typedef struct snug_quantize_params {
    snug_map map;
    float scale;
    int32_t zero_point;
} snug_quantize_params;

snug_kernel snug_quantize_s8, snug_quantize_u8, snug_quantize_s16;
snug_kernel snug_dequantize_s8, snug_dequantize_u8, snug_dequantize_s16;
snug_kernel snug_widen_f16; /* its parameters are only the snug_map */

/* Two more operands: a float scale for each channel, and int64 zero points, `zero_point_step` apart. */
typedef struct snug_channel_params {
    snug_map map;
    uint32_t channels, channel_elements; /* the channel axis's extent and stride */
    uint32_t zero_point_step;
} snug_channel_params;

snug_kernel snug_dequantize_channels_s8, snug_dequantize_channels_u8;
snug_kernel snug_quantize_channels_s8, snug_quantize_channels_u8;

typedef struct snug_requantize_params {
    snug_map map;
    snug_multiplier multiplier;
    int32_t input_zero_point, output_zero_point;
} snug_requantize_params;

snug_kernel snug_requantize_s8_to_s8, snug_requantize_s8_to_u8, snug_requantize_s8_to_s16, snug_requantize_s8_to_s32;
snug_kernel snug_requantize_u8_to_s8, snug_requantize_u8_to_u8, snug_requantize_u8_to_s16;
snug_kernel snug_requantize_s16_to_s8, snug_requantize_s16_to_s16, snug_requantize_s16_to_s32;
snug_kernel snug_requantize_s32_to_s8, snug_requantize_s32_to_s16;

/* Integers wrap to the output's width. Floats lose their fraction and saturate to 32 or 64 bits first; NaN gives 0. */
typedef struct snug_cast_params {
    snug_map map;
    uint8_t input_bytes, output_bytes;
    uint8_t input_signed, output_signed;
} snug_cast_params;

snug_kernel snug_cast_integer, snug_cast_integer_to_bool, snug_cast_integer_to_f32, snug_cast_s64_to_f32;
snug_kernel snug_cast_f32_to_integer, snug_cast_f32_to_s64, snug_cast_f32_to_bool;

#endif
