/* AVERAGE_POOL_2D, MAX_POOL_2D and L2_POOL_2D. They work on stored values, in the input's quantization. */
#include "kernels/portable/pool.h"

#include "builder/backend.h"
#include "builder/move.h"
#include "builder/sliding.h"
#include "ops/int8_layers.h"
#include "ops/options.h"
#include "weights/quantization.h"
#include <snug/operators.h>

/* Zero for a type that is not taken. With an override alone, only what that takes is taken. */
typedef struct pool_kernels {
    snug_kernel_id f32, s8, u8, s16;
    snug_pool_override *override_s8, *override_f32; /* or NULL */
} pool_kernels;

static snug_kernel_id choose_pool_kernel(const pool_kernels *kernels, snug_type type) {
    switch (type) {
    case SNUG_FLOAT32: return kernels->f32;
    case SNUG_INT8: return kernels->s8;
    case SNUG_UINT8: return kernels->u8;
    case SNUG_INT16: return kernels->s16;
    default: return (snug_kernel_id){.run = NULL};
    }
}

static snug_status resolve_pool_clamp(snug_node *node, const snug_arg *output, snug_pool_params *params) {
    uint32_t activation = snug_field_u8(&node->source.options, POOL_ACTIVATION, SNUG_ACTIVATION_NONE);
    if (output->tensor.type == SNUG_FLOAT32) {
        snug_real_range range;
        SNUG_TRY(snug_real_activation(node, activation, &range));
        params->min.real = range.min;
        params->max.real = range.max;
        return SNUG_OK;
    }
    snug_range range;
    if (activation > SNUG_ACTIVATION_RELU) SNUG_TRY(snug_require_scale(node, output));
    SNUG_TRY(snug_quantized_activation(node, activation, output, &range));
    params->min.whole = range.min;
    params->max.whole = range.max;
    return SNUG_OK;
}

static bool override_average_pool(const snug_node *node, const snug_pool_params *params, snug_kernel_id *kernel) {
    return params->accumulates ? snug_override_global_average_pool_s8(node, params, kernel)
                               : snug_override_average_pool_s8(node, params, kernel);
}

static snug_status prepare_pool(snug_node *node, const pool_kernels *kernels) {
    const snug_table *options = &node->source.options;
    snug_arg input, output;
    snug_fetch_input(node, 0, &input);
    snug_fetch_output(node, 0, &output);
    snug_kernel_id kernel = choose_pool_kernel(kernels, input.tensor.type);
    if (!kernel.run && !(input.tensor.type == SNUG_INT8 && kernels->override_s8)) return snug_refuse_type(node, &input);
    SNUG_TRY(snug_require_type(node, &output, input.tensor.type));
    SNUG_TRY(snug_require_rank(node, &input, 4));
    snug_sliding sliding = {.y = {.filter = snug_field_i32(options, POOL_FILTER_Y, 0),
                                  .stride = snug_field_i32(options, POOL_STRIDE_Y, 0),
                                  .dilation = 1},
                            .x = {.filter = snug_field_i32(options, POOL_FILTER_X, 0),
                                  .stride = snug_field_i32(options, POOL_STRIDE_X, 0),
                                  .dilation = 1},
                            .padding = snug_field_u8(options, POOL_PADDING, SNUG_PADDING_SAME),
                            .out_channels = input.tensor.shape.dims[3]};
    if (input.deferred) snug_unfold_window(node, &input, &sliding);
    snug_pool_params params = {.accumulates = false};
    snug_window_rows rows;
    SNUG_TRY(snug_resolve_window(node, &sliding, &input, &output, &params.window, &rows));
    bool requantizes = snug_quantizations_differ(&input.tensor, &output.tensor);
    if (requantizes && node->op->is_narrow && !node->op->convert) return snug_refuse_form(node);
    SNUG_TRY(resolve_pool_clamp(node, requantizes ? &input : &output, &params));
    if (!output.tensor.count) return snug_empty_output(node, &output);

    params.extra = rows.extra;
    params.accumulates = output.tensor.count == params.window.out_channels && rows.input_rows > 1;
    snug_pool_override *override = input.tensor.type == SNUG_INT8      ? kernels->override_s8
                                   : input.tensor.type == SNUG_FLOAT32 ? kernels->override_f32
                                                                       : NULL;
    bool is_tuned = override && !snug_has_extra_width(rows.extra) && override(node, &params, &kernel);
    if (!is_tuned && !kernel.run) return snug_refuse_form(node);
    snug_begin_step(node, kernel, params.accumulates ? rows.input_rows : rows.rows);
    if (params.accumulates) {
        snug_write(node, &output);
        snug_read_rows(node, &input);
        snug_use_carry(node, (uint64_t)output.tensor.count * sizeof(snug_pool_value));
    } else {
        snug_write_rows(node, &output);
        snug_read_reach(node, &input, rows.input_rows, rows.reach);
    }
    return snug_end_step(node, &params, sizeof params, SNUG_FINDS_EACH_ROW);
}

static snug_status prepare_average_pool(snug_node *node) {
    static const pool_kernels kernels = {SNUG_KERNEL_INIT(snug_average_pool_f32),
                                         SNUG_KERNEL_INIT(snug_average_pool_s8),
                                         SNUG_KERNEL_INIT(snug_average_pool_u8),
                                         SNUG_KERNEL_INIT(snug_average_pool_s16),
                                         override_average_pool,
                                         NULL};
    return prepare_pool(node, &kernels);
}

static snug_status prepare_max_pool(snug_node *node) {
    static const pool_kernels kernels = {SNUG_KERNEL_INIT(snug_max_pool_f32), SNUG_KERNEL_INIT(snug_max_pool_s8),
                                         SNUG_KERNEL_INIT(snug_max_pool_u8),  SNUG_KERNEL_INIT(snug_max_pool_s16),
                                         snug_override_max_pool_s8,           snug_override_max_pool_f32};
    return prepare_pool(node, &kernels);
}

static snug_status prepare_average_pool_int8(snug_node *node) {
    static const pool_kernels kernels = {.s8 = SNUG_KERNEL_INIT(snug_average_pool_s8),
                                         .override_s8 = override_average_pool};
    return prepare_pool(node, &kernels);
}

static snug_status prepare_max_pool_int8(snug_node *node) {
    static const pool_kernels kernels = {.s8 = SNUG_KERNEL_INIT(snug_max_pool_s8),
                                         .override_s8 = snug_override_max_pool_s8};
    return prepare_pool(node, &kernels);
}

snug_status snug_prepare_tuned_pool(snug_node *node, snug_pool_override *choose) {
    return prepare_pool(node, &(pool_kernels){.override_s8 = choose});
}

static snug_status prepare_l2_pool(snug_node *node) {
    static const pool_kernels kernels = {.f32 = SNUG_KERNEL_INIT(snug_l2_pool_f32)};
    return prepare_pool(node, &kernels);
}

const snug_operator snug_op_average_pool_2d = {SNUG_POOL_FIELDS(prepare_average_pool, AVERAGE_POOL_2D),
                                               .convert = snug_convert_outputs};
const snug_operator snug_op_average_pool_2d_int8 = {SNUG_POOL_FIELDS(prepare_average_pool_int8, AVERAGE_POOL_2D),
                                                    .is_narrow = true, .convert = snug_convert_outputs};
const snug_operator snug_op_max_pool_2d = {SNUG_POOL_FIELDS(prepare_max_pool, MAX_POOL_2D),
                                           .convert = snug_convert_outputs};
const snug_operator snug_op_max_pool_2d_int8 = {SNUG_POOL_FIELDS(prepare_max_pool_int8, MAX_POOL_2D), .is_narrow = true,
                                                .convert = snug_convert_outputs};
const snug_operator snug_op_l2_pool_2d = {SNUG_POOL_FIELDS(prepare_l2_pool, L2_POOL_2D)};
