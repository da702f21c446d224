/* x86-64 processors with AVX2 and FMA. It has no target of its own: `host` chooses it on such a machine. */
#ifndef SNUG_BACKENDS_X86_AVX2_BACKEND_H
#define SNUG_BACKENDS_X86_AVX2_BACKEND_H

#include "backends/x86_avx2/kernels/arithmetic.h"
#include "backends/x86_avx2/kernels/mean.h"
#include "backends/x86_avx2/kernels/pool.h"
#include "backends/x86_avx2/kernels/processor.h"
#include "backends/x86_avx2/kernels/target.h"
#include "builder/backend.h"
#include "weights/layer.h"

#define SNUG_X86_AVX2_KERNEL_INIT(function) SNUG_KERNEL_INIT_IF(SNUG_HAVE_X86_AVX2, function)
#define SNUG_X86_AVX2_KERNEL(function) ((snug_kernel_id)SNUG_X86_AVX2_KERNEL_INIT(function))

static inline bool snug_avx512_suits(const snug_node *node) {
    return SNUG_HAVE_X86_AVX2 && !node->compiled && snug_processor_has_avx512();
}

snug_layer_emitter snug_x86_avx2_conv, snug_x86_avx2_depthwise, snug_x86_avx2_dense;
snug_layer_emitter snug_x86_avx2_encoded_conv, snug_x86_avx2_encoded_dense, snug_x86_avx2_transposed_conv;
bool snug_x86_avx2_matmul(snug_node *node, const struct snug_matmul_layer *matmul);
bool snug_x86_avx2_lstm(snug_node *node, const struct snug_lstm_layer *lstm);

static const snug_backend snug_x86_avx2_backend = {
    .name = "x86_avx2",
    .targets = "",
    .pointer_bytes = 8,
    .built = SNUG_HAVE_X86_AVX2,
    .probe = SNUG_HAVE_X86_AVX2 ? snug_processor_has_avx2 : NULL,
    .check_processor = SNUG_X86_AVX2_KERNEL_INIT(snug_avx2_check_processor),

    .conv_int8 = snug_x86_avx2_conv,
    .conv_int16 = snug_x86_avx2_conv,
    .conv_float = snug_x86_avx2_conv,
    .depthwise_int8 = snug_x86_avx2_depthwise,
    .depthwise_int16 = snug_x86_avx2_depthwise,
    .depthwise_float = snug_x86_avx2_depthwise,
    .dense_int8 = snug_x86_avx2_dense,
    .dense_int16 = snug_x86_avx2_dense,
    .dense_float = snug_x86_avx2_dense,
    .encoded_conv = snug_x86_avx2_encoded_conv,
    .encoded_dense = snug_x86_avx2_encoded_dense,
    .transposed_conv = snug_x86_avx2_transposed_conv,
    .matmul = snug_x86_avx2_matmul,
    .lstm = snug_x86_avx2_lstm,

    .max_pool_s8 = {.kernel = SNUG_X86_AVX2_KERNEL_INIT(snug_avx2_max_pool_s8)},
    .average_pool_s8 = {SNUG_X86_AVX2_KERNEL_INIT(snug_avx2_average_pool_s8), snug_avx2_averages},
    .global_average_pool_s8 = {SNUG_X86_AVX2_KERNEL_INIT(snug_avx2_average_pool_s8), snug_avx2_averages},
    .sum_pixels_s8 = {SNUG_X86_AVX2_KERNEL_INIT(snug_avx2_sum_pixels_s8), snug_avx2_takes_sum},
    .squared_difference_s8 = {SNUG_X86_AVX2_KERNEL_INIT(snug_avx2_squared_difference_s8), snug_avx2_takes_difference},
    .add_s8 = {.kernel = SNUG_X86_AVX2_KERNEL_INIT(snug_avx2_add_s8)},
    .add_f32 = {.kernel = SNUG_X86_AVX2_KERNEL_INIT(snug_avx2_add_f32)},
    .multiply_s8 = {SNUG_X86_AVX2_KERNEL_INIT(snug_avx2_multiply_s8), snug_avx2_takes_multiply},
    .multiply_f32 = {.kernel = SNUG_X86_AVX2_KERNEL_INIT(snug_avx2_multiply_f32)},
};

#endif
