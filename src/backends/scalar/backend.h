/* Any 32-bit core without SIMD instructions. */
#ifndef SNUG_BACKENDS_SCALAR_BACKEND_H
#define SNUG_BACKENDS_SCALAR_BACKEND_H

#include "backends/arm_dsp/kernels/target.h"
#include "backends/scalar/kernels/arithmetic.h"
#include "backends/scalar/kernels/pool.h"
#include "backends/scalar/kernels/recurrent.h"
#include "backends/scalar/kernels/s16.h"
#include "backends/scalar/kernels/tiles.h"
#include "builder/backend.h"
#include "weights/layer.h"

/* A host holds the kernels, so that they can be tested there, but only a 32-bit one chooses them. A device that has the
 * Arm DSP kernels is spared the flash. */
#ifdef SNUG_ALL_TARGETS
#define SNUG_SCALAR_BUILT 1
#elif defined(SNUG_NO_SCALAR_KERNELS)
#define SNUG_SCALAR_BUILT 0
#else
#define SNUG_SCALAR_BUILT (UINTPTR_MAX == UINT32_MAX && !SNUG_HAVE_ARM_DSP)
#endif

snug_layer_emitter snug_scalar_conv, snug_scalar_depthwise, snug_scalar_dense;
snug_layer_emitter snug_scalar_encoded_conv, snug_scalar_encoded_dense, snug_scalar_transposed_conv;
bool snug_scalar_matmul(snug_node *node, const struct snug_matmul_layer *matmul);
bool snug_scalar_lstm(snug_node *node, const struct snug_lstm_layer *lstm);

static const snug_backend snug_scalar_backend = {
    .name = "scalar",
    .targets = "cortex-m0 cortex-m0plus cortex-m3 rv32 xtensa esp32 esp32c3 esp32c6 esp32s3 esp32p4",
    .pointer_bytes = 4,
    .built = SNUG_SCALAR_BUILT,

    .conv_int8 = snug_scalar_conv,
    .depthwise_int8 = snug_scalar_depthwise,
    .dense_int8 = snug_scalar_dense,
    .encoded_conv = snug_scalar_encoded_conv,
    .encoded_dense = snug_scalar_encoded_dense,
    .transposed_conv = snug_scalar_transposed_conv,
    .matmul = snug_scalar_matmul,
    .lstm = snug_scalar_lstm,

    .conv_s8 = {.kernel = SNUG_KERNEL_INIT(snug_scalar_tiled_conv_s8)},
    .conv_s16 = {.kernel = SNUG_KERNEL_INIT(snug_scalar_conv_s16)},
    .dense_s16 = {.kernel = SNUG_KERNEL_INIT(snug_scalar_dense_s16)},
    .svdf_state_s8 = {.kernel = SNUG_KERNEL_INIT(snug_scalar_svdf_state_s8)},
    .svdf_state_s16 = {.kernel = SNUG_KERNEL_INIT(snug_scalar_svdf_state_s16)},
    .max_pool_s8 = {SNUG_KERNEL_INIT(snug_scalar_max_pool_s8), snug_scalar_takes_max_pool},
    .global_average_pool_s8 = {SNUG_KERNEL_INIT(snug_scalar_global_average_s8), snug_scalar_takes_global_pool},
    .add_s8 = {SNUG_KERNEL_INIT(snug_scalar_add_s8), snug_scalar_takes_add},
    .multiply_s8 = {SNUG_KERNEL_INIT(snug_scalar_multiply_s8), snug_scalar_takes_multiply},
};

#endif
