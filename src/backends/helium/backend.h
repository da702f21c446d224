/* Cortex-M cores with Helium, the M-profile vector extension. */
#ifndef SNUG_BACKENDS_HELIUM_BACKEND_H
#define SNUG_BACKENDS_HELIUM_BACKEND_H

#include "backends/arm_dsp/kernels/arithmetic.h"
#include "backends/arm_dsp/registers.h"
#include "backends/helium/f32.h"
#include "backends/helium/kernels/add.h"
#include "backends/helium/kernels/arithmetic.h"
#include "backends/helium/kernels/byte_arithmetic.h"
#include "backends/helium/kernels/look_up.h"
#include "backends/helium/kernels/mean.h"
#include "backends/helium/kernels/move.h"
#include "backends/helium/kernels/pool.h"
#include "backends/helium/kernels/requantize.h"
#include "backends/helium/kernels/resize.h"
#include "backends/helium/kernels/softmax.h"
#include "backends/helium/kernels/target.h"
#include "builder/backend.h"
#include "weights/layer.h"

#define SNUG_HELIUM_KERNEL_INIT(function) SNUG_KERNEL_INIT_IF(SNUG_HAVE_HELIUM, function)
#define SNUG_HELIUM_KERNEL(function) ((snug_kernel_id)SNUG_HELIUM_KERNEL_INIT(function))

snug_layer_emitter snug_helium_conv, snug_helium_depthwise, snug_helium_dense;
snug_layer_emitter snug_helium_conv_int16, snug_helium_depthwise_int16, snug_helium_dense_int16;
snug_layer_emitter snug_helium_encoded_conv, snug_helium_encoded_dense, snug_helium_transposed_conv;
bool snug_helium_matmul(snug_node *node, const struct snug_matmul_layer *matmul);
bool snug_helium_lstm(snug_node *node, const struct snug_lstm_layer *lstm);

static const snug_backend snug_helium_backend = {
    .name = "helium",
    .targets = "cortex-m55 cortex-m85",
    .pointer_bytes = 4,
    .built = SNUG_HAVE_HELIUM,
    .probe = SNUG_HAVE_HELIUM ? snug_dsp_has_every_register : NULL,

    .conv_int8 = snug_helium_conv,
    .conv_int16 = snug_helium_conv_int16,
    .conv_float = snug_helium_f32_product,
    .depthwise_int8 = snug_helium_depthwise,
    .depthwise_int16 = snug_helium_depthwise_int16,
    .depthwise_float = snug_helium_f32_depthwise,
    .dense_int8 = snug_helium_dense,
    .dense_int16 = snug_helium_dense_int16,
    .dense_float = snug_helium_f32_product,
    .encoded_conv = snug_helium_encoded_conv,
    .encoded_dense = snug_helium_encoded_dense,
    .transposed_conv = snug_helium_transposed_conv,
    .matmul = snug_helium_matmul,
    .lstm = snug_helium_lstm,
    .common = {snug_helium_conv, snug_helium_depthwise, snug_helium_depthwise, snug_helium_dense},
    .is_last = {.encoded_conv = true, .encoded_dense = true, .transposed_conv = true, .matmul = true, .lstm = true},

    .max_pool_s8 = {.kernel = SNUG_HELIUM_KERNEL_INIT(snug_helium_max_pool_s8)},
    .max_pool_f32 = {.kernel = SNUG_HELIUM_KERNEL_INIT(snug_helium_max_pool_f32)},
    .average_pool_s8 = {SNUG_HELIUM_KERNEL_INIT(snug_helium_average_pool_s8), snug_helium_averages},
    .global_average_pool_s8 = {SNUG_HELIUM_KERNEL_INIT(snug_helium_average_pool_s8), snug_helium_averages},
    .sum_pixels_s8 = {.kernel = SNUG_HELIUM_KERNEL_INIT(snug_helium_sum_pixels_s8)},
    .sum_pixels_s16 = {.kernel = SNUG_HELIUM_KERNEL_INIT(snug_helium_sum_pixels_s16)},
    .resize_bilinear_s8 = {.kernel = SNUG_HELIUM_KERNEL_INIT(snug_helium_resize_bilinear_s8)},
    .add_s8 = {SNUG_HELIUM_KERNEL_INIT(snug_helium_add_s8), snug_dsp_takes_add},
    .add_s16 = {SNUG_HELIUM_KERNEL_INIT(snug_helium_add_s16), snug_dsp_takes_add},
    .add_f32 = {.kernel = SNUG_HELIUM_KERNEL_INIT(snug_helium_add_floats)},
    .linear_sum_s8 = {.kernel = SNUG_HELIUM_KERNEL_INIT(snug_helium_linear_sum_s8)},
    .subtract_f32 = {.kernel = SNUG_HELIUM_KERNEL_INIT(snug_helium_subtract_floats)},
    .squared_difference_s8 = {SNUG_HELIUM_KERNEL_INIT(snug_helium_squared_difference_s8), snug_helium_takes_difference},
    .softmax_by_table_s8 = {.kernel = SNUG_HELIUM_KERNEL_INIT(snug_helium_softmax_by_table_s8)},
    .copy_strided = {.kernel = SNUG_HELIUM_KERNEL_INIT(snug_helium_rearrange)},
    .concatenate = {.kernel = SNUG_HELIUM_KERNEL_INIT(snug_helium_concatenate)},
    .multiply_f32 = {.kernel = SNUG_HELIUM_KERNEL_INIT(snug_helium_multiply_floats)},
    .multiply_s8 = {SNUG_HELIUM_KERNEL_INIT(snug_helium_multiply_s8), snug_helium_takes_multiply},
    .multiply_s16 = {.kernel = SNUG_HELIUM_KERNEL_INIT(snug_helium_multiply_s16)},
    .look_up_bytes = {.kernel = SNUG_HELIUM_KERNEL_INIT(snug_helium_look_up_bytes)},
    .maximum_s8 = {.kernel = SNUG_HELIUM_KERNEL_INIT(snug_helium_maximum_s8)},
    .minimum_s8 = {.kernel = SNUG_HELIUM_KERNEL_INIT(snug_helium_minimum_s8)},
    .requantize_s8_to_s8 = {.kernel = SNUG_HELIUM_KERNEL_INIT(snug_helium_requantize_s8_to_s8)},
    .requantize_u8_to_s8 = {.kernel = SNUG_HELIUM_KERNEL_INIT(snug_helium_requantize_u8_to_s8)},
    .requantize_s8_to_u8 = {.kernel = SNUG_HELIUM_KERNEL_INIT(snug_helium_requantize_s8_to_u8)},
};

#endif
