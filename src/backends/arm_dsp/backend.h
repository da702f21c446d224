/* Cortex-M cores with the DSP extension, which works on two halfwords at a time. */
#ifndef SNUG_BACKENDS_ARM_DSP_BACKEND_H
#define SNUG_BACKENDS_ARM_DSP_BACKEND_H

#include "backends/arm_dsp/f32.h"
#include "backends/arm_dsp/kernels/arithmetic.h"
#include "backends/arm_dsp/kernels/pool.h"
#include "backends/arm_dsp/kernels/recurrent.h"
#include "backends/arm_dsp/kernels/sum.h"
#include "backends/arm_dsp/kernels/target.h"
#include "backends/arm_dsp/kernels/tiles.h"
#include "backends/arm_dsp/registers.h"
#include "backends/arm_dsp/s16.h"
#include "builder/backend.h"
#include "weights/layer.h"

#define SNUG_ARM_DSP_KERNEL_INIT(function) SNUG_KERNEL_INIT_IF(SNUG_HAVE_ARM_DSP, function)
#define SNUG_ARM_DSP_KERNEL(function) ((snug_kernel_id)SNUG_ARM_DSP_KERNEL_INIT(function))

snug_layer_emitter snug_arm_dsp_common_conv, snug_arm_dsp_common_depthwise, snug_arm_dsp_common_dense;
snug_layer_emitter snug_arm_dsp_mono_conv, snug_arm_dsp_mono_depthwise;
snug_layer_emitter snug_arm_dsp_conv, snug_arm_dsp_depthwise, snug_arm_dsp_dense;
snug_layer_emitter snug_arm_dsp_encoded_conv, snug_arm_dsp_encoded_dense, snug_arm_dsp_transposed_conv;
bool snug_arm_dsp_matmul(snug_node *node, const struct snug_matmul_layer *matmul);
bool snug_arm_dsp_lstm(snug_node *node, const struct snug_lstm_layer *lstm);

static const snug_backend snug_arm_dsp_backend = {
    .name = "arm_dsp",
    .targets = "cortex-m4 cortex-m7 cortex-m33",
    .pointer_bytes = 4,
    .built = SNUG_HAVE_ARM_DSP,
    .probe = SNUG_HAVE_ARM_DSP ? snug_dsp_has_every_register : NULL,

    .conv_int8 = snug_arm_dsp_conv,
    .conv_int16 = snug_dsp_s16_conv,
    .conv_float = snug_dsp_f32_conv,
    .depthwise_int8 = snug_arm_dsp_depthwise,
    .depthwise_int16 = snug_dsp_s16_depthwise,
    .depthwise_float = snug_dsp_f32_depthwise,
    .dense_int8 = snug_arm_dsp_dense,
    .dense_int16 = snug_dsp_s16_dense,
    .dense_float = snug_dsp_f32_dense,
    .encoded_conv = snug_arm_dsp_encoded_conv,
    .encoded_dense = snug_arm_dsp_encoded_dense,
    .transposed_conv = snug_arm_dsp_transposed_conv,
    .matmul = snug_arm_dsp_matmul,
    .lstm = snug_arm_dsp_lstm,
    .common = {snug_arm_dsp_common_conv, snug_arm_dsp_common_depthwise, snug_arm_dsp_mono_depthwise,
               snug_arm_dsp_common_dense},

    .conv_s8 = {.kernel = SNUG_ARM_DSP_KERNEL_INIT(snug_arm_dsp_conv_s8)},
    .conv_s16 = {.kernel = SNUG_ARM_DSP_KERNEL_INIT(snug_arm_dsp_conv_s16)},
    .dense_s16 = {.kernel = SNUG_ARM_DSP_KERNEL_INIT(snug_arm_dsp_dense_s16)},
    .svdf_state_s8 = {.kernel = SNUG_ARM_DSP_KERNEL_INIT(snug_arm_dsp_svdf_state_s8)},
    .svdf_state_s16 = {.kernel = SNUG_ARM_DSP_KERNEL_INIT(snug_arm_dsp_svdf_state_s16)},
    .max_pool_s8 = {SNUG_ARM_DSP_KERNEL_INIT(snug_arm_dsp_max_pool_s8), snug_dsp_takes_pool},
    .max_pool_f32 = {SNUG_ARM_DSP_KERNEL_INIT(snug_arm_dsp_max_pool_f32), snug_dsp_takes_pool},
    .average_pool_s8 = {SNUG_ARM_DSP_KERNEL_INIT(snug_arm_dsp_average_pool_s8), snug_dsp_takes_pool},
    .global_average_pool_s8 = {SNUG_ARM_DSP_KERNEL_INIT(snug_arm_dsp_global_average_s8), snug_dsp_takes_global_pool},
    .add_s8 = {SNUG_ARM_DSP_KERNEL_INIT(snug_arm_dsp_add_s8), snug_dsp_takes_add},
    .add_s16 = {SNUG_ARM_DSP_KERNEL_INIT(snug_arm_dsp_add_s16), snug_dsp_takes_add},
    .linear_sum_s8 = {.kernel = SNUG_ARM_DSP_KERNEL_INIT(snug_arm_dsp_linear_sum_s8)},
    .squared_difference_s8 = {SNUG_ARM_DSP_KERNEL_INIT(snug_arm_dsp_squared_difference_s8), snug_dsp_takes_difference},
    .sum_pixels_s8 = {.kernel = SNUG_ARM_DSP_KERNEL_INIT(snug_arm_dsp_sum_pixels_s8)},
    .multiply_s8 = {SNUG_ARM_DSP_KERNEL_INIT(snug_arm_dsp_multiply_s8), snug_dsp_takes_multiply},
};

#endif
