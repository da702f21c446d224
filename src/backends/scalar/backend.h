/* Any 32-bit core without SIMD instructions. */
#ifndef SNUG_BACKENDS_SCALAR_BACKEND_H
#define SNUG_BACKENDS_SCALAR_BACKEND_H

#include "backends/arm_dsp/kernels/target.h"
#include "backends/scalar/kernels/arithmetic.h"
#include "backends/scalar/kernels/tiles.h"
#include "builder/backend.h"
#include "weights/layer.h"

/* A host holds the kernels, so that they can be tested there, but only a 32-bit one chooses them. A device that has the
 * Arm DSP kernels is spared the flash. */
#ifdef SNUG_ALL_TARGETS
#define SNUG_SCALAR_BUILT 1
#else
#define SNUG_SCALAR_BUILT (UINTPTR_MAX == UINT32_MAX && !SNUG_HAVE_ARM_DSP)
#endif

snug_layer_emitter snug_scalar_conv, snug_scalar_depthwise, snug_scalar_dense;

static const snug_backend snug_scalar_backend = {
    .name = "scalar",
    .targets = "cortex-m0 cortex-m0plus cortex-m3 rv32 xtensa esp32 esp32c3 esp32c6 esp32s3 esp32p4",
    .pointer_bytes = 4,
    .built = SNUG_SCALAR_BUILT,

    .conv_int8 = snug_scalar_conv,
    .depthwise_int8 = snug_scalar_depthwise,
    .dense_int8 = snug_scalar_dense,

    .conv_s8 = {.kernel = SNUG_KERNEL_INIT(snug_scalar_tiled_conv_s8)},
    .add_s8 = {SNUG_KERNEL_INIT(snug_scalar_add_s8), snug_scalar_takes_add},
    .multiply_s8 = {SNUG_KERNEL_INIT(snug_scalar_multiply_s8), snug_scalar_takes_multiply},
};

#endif
