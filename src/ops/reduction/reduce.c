/* MEAN, SUM, the REDUCE_ operators, ARG_MAX and ARG_MIN. */
#include "kernels/portable/reduce.h"

#include "builder/backend.h"
#include "builder/move.h"
#include "kernels/elementary.h"
#include "kernels/portable/reduce_wide.h"
#include "kernels/transcendental.h"
#include "ops/elementwise/elementwise.h"
#include "ops/options.h"
#include <string.h>

typedef struct reduction_node {
    snug_arg input, output;
    snug_kernel_id kernel;
    uint32_t axes;  /* a bit for each that is reduced */
    uint32_t count; /* the elements that go into each output */
} reduction_node;

typedef enum accumulation { NEVER_ACCUMULATES, ACCUMULATES_IN_OUTPUT, ACCUMULATES_IN_CARRY } accumulation;

static snug_status open_reduction(snug_node *node, const snug_typed_kernel *kernels, reduction_node *reduction) {
    *reduction = (reduction_node){.count = 1};
    snug_fetch_input(node, 0, &reduction->input);
    snug_fetch_output(node, 0, &reduction->output);
    return snug_kernel_for_type(node, &reduction->input, kernels, &reduction->kernel);
}

static snug_status resolve_reduced_shape(snug_node *node, reduction_node *reduction, bool keep_axes) {
    const snug_shape *whole = &reduction->input.tensor.shape;
    snug_shape shape = {0};
    for (int32_t axis = 0; axis < whole->rank; axis++) {
        bool reduced = reduction->axes >> axis & 1;
        if (reduced) reduction->count *= (uint32_t)whole->dims[axis];
        if (!reduced || keep_axes) shape.dims[shape.rank++] = reduced ? 1 : whole->dims[axis];
    }
    shape = snug_shape_as_declared(node, 0, &shape);
    return snug_resolve_shape(node, &reduction->output, &shape);
}

/* The axes that are dropped if each of the output's is matched with the input's first that fits or, `backwards`, its
 * last. Axes of extent 1 do not count. UINT32_MAX if there is no such match. */
static uint32_t dropped_axes(const snug_shape *input, const snug_shape *output, bool backwards) {
    uint32_t dropped = 0;
    int32_t matched = 0;
    for (int32_t i = 0; i <= input->rank; i++) {
        int32_t wanted = 1, axis = backwards ? input->rank - 1 - i : i;
        while (matched < output->rank && (wanted = output->dims[backwards ? output->rank - 1 - matched : matched]) == 1)
            matched++;
        if (i == input->rank || input->dims[axis] == 1) continue;
        if (input->dims[axis] == wanted)
            matched++;
        else
            dropped |= 1u << axis;
    }
    return matched == output->rank ? dropped : UINT32_MAX;
}

/* Axes that are computed as the model runs are taken if the declared shapes leave only one choice of them. */
static bool infer_reduced_axes(reduction_node *reduction, const snug_arg *list) {
    const snug_shape *input = &reduction->input.tensor.shape, *output = &reduction->output.tensor.shape;
    if (list->tensor.data || !reduction->input.tensor.count) return false;
    if (output->rank && snug_shape_is_open(&reduction->output.tensor)) return false;
    uint32_t axes = 0, axis_count = 0, count = 1;
    bool keeps_axes = output->rank == input->rank;
    if (!keeps_axes) {
        axes = dropped_axes(input, output, false);
        if (axes == UINT32_MAX || axes != dropped_axes(input, output, true)) return false;
    }
    for (int32_t axis = 0; axis < input->rank; axis++) {
        if (keeps_axes && output->dims[axis] != input->dims[axis]) {
            if (output->dims[axis] != 1) return false;
            axes |= 1u << axis;
        }
        if (!(axes >> axis & 1)) continue;
        axis_count++;
        count *= (uint32_t)input->dims[axis];
    }
    if (axis_count > list->tensor.count) return false;
    reduction->axes = axes;
    reduction->count = count;
    return true;
}

static bool has_several_choices_of_axes(const reduction_node *reduction, const snug_arg *list) {
    const snug_model_tensor *input = &reduction->input.tensor, *output = &reduction->output.tensor;
    return !list->tensor.data && input->count && !snug_shape_is_open(output) &&
           dropped_axes(&input->shape, &output->shape, false) != dropped_axes(&input->shape, &output->shape, true);
}

/* Emits a step that reads the axes as the model runs, and makes its result the input of a reduction of one axis. */
static snug_status group_reduced_axes(snug_node *node, reduction_node *reduction, const snug_arg *list) {
    snug_arg *input = &reduction->input;
    const snug_model_tensor *output = &reduction->output.tensor;
    snug_runtime_move_params params = {0};
    SNUG_TRY(snug_describe_listed_axes(node, input, &params.input));
    uint32_t kept = 0;
    for (int32_t axis = 0; axis < output->shape.rank; axis++)
        if (output->shape.dims[axis] != 1) params.kept[kept++] = (uint32_t)output->shape.dims[axis];
    reduction->count = input->tensor.count / output->count;
    reduction->axes = 1u << 1;
    snug_arg grouped = snug_new_temporary(node, input->tensor.type,
                                          &(snug_shape){2, {(int32_t)output->count, (int32_t)reduction->count}});
    SNUG_TRY(snug_node_status(node));
    snug_begin_move(node, SNUG_KERNEL(snug_group_runtime_axes), input, &grouped, &params.move, NULL);
    snug_read(node, list);
    input->tensor.shape = grouped.tensor.shape;
    input->rows = grouped.rows;
    input->ref = grouped.ref;
    return snug_end_step(node, &params, SNUG_BYTES_UP_TO(params, kept, kept + 1), 0);
}

/* For the operators that take a list of axes, in which one may appear twice. A scalar is its own reduction. */
static snug_status open_listed_reduction(snug_node *node, const snug_typed_kernel *kernels, reduction_node *reduction) {
    SNUG_TRY(open_reduction(node, kernels, reduction));
    SNUG_TRY(snug_require_type(node, &reduction->output, reduction->input.tensor.type));
    snug_arg list = snug_node_input(node, 1);
    if (infer_reduced_axes(reduction, &list)) return SNUG_OK;
    if (has_several_choices_of_axes(reduction, &list)) return group_reduced_axes(node, reduction, &list);
    SNUG_TRY(snug_require_indices(node, &list));
    SNUG_TRY(snug_require_constant(node, &list));
    int32_t rank = reduction->input.tensor.shape.rank;
    for (uint32_t i = 0; i < list.tensor.count && rank > 0; i++) {
        int32_t axis = snug_index_at(list.tensor.data, snug_element_bytes(&list), i);
        SNUG_TRY(snug_resolve_axis(node, rank, &axis));
        reduction->axes |= 1u << axis;
    }
    return resolve_reduced_shape(node, reduction, snug_field_u8(&node->source.options, REDUCER_KEEP_DIMS_SLOT, 0));
}

/* Stores the alternating extents that snug_reduction describes, the outermost included, and returns their number. */
static uint32_t merge_reduced_axes(const reduction_node *reduction, uint32_t extents[SNUG_MAX_RANK + 1]) {
    const snug_model_tensor *input = &reduction->input.tensor;
    uint32_t last = 0;
    extents[0] = 1;
    for (int32_t axis = snug_clamp(input->shape.rank, 0, SNUG_MAX_RANK) - 1; axis >= 0 && input->count; axis--) {
        if (input->shape.dims[axis] == 1) continue;
        if ((reduction->axes >> axis & 1) != last % 2) extents[++last] = 1;
        extents[last] *= (uint32_t)input->shape.dims[axis];
    }
    if (last > 0) return last + 1;
    extents[2] = extents[0];
    extents[0] = extents[1] = 1;
    return 3;
}

static snug_status emit_reduction(snug_node *node, const reduction_node *reduction, accumulation how,
                                  const void *params, uint32_t params_bytes) {
    const snug_arg *input = &reduction->input, *output = &reduction->output;
    uint32_t extents[SNUG_MAX_RANK + 1], axis_count = merge_reduced_axes(reduction, extents);
    bool outermost_reduced = axis_count % 2 == 0;
    if (input->tensor.type == SNUG_INT64) how = NEVER_ACCUMULATES;
    uint32_t rows =
        outermost_reduced && how == NEVER_ACCUMULATES ? 1 : snug_common_rows(input->rows, extents[axis_count - 1]);
    bool accumulates = outermost_reduced && rows > 1;
    snug_reduction layout = {.input_row = input->tensor.count / rows,
                             .outputs = output->tensor.count / (accumulates ? 1 : rows),
                             .inner = extents[0],
                             .run = extents[1],
                             .rows = accumulates ? (uint16_t)rows : 0,
                             .output_bytes = (uint8_t)snug_type_bytes(output->tensor.type),
                             .further_count = (uint8_t)(axis_count > 3 ? axis_count - 3 : 0)};
    uint8_t bytes[sizeof(snug_sum_params) + sizeof layout + sizeof extents];
    uint32_t further_bytes = 4u * layout.further_count;
    if (params_bytes) memcpy(bytes, params, params_bytes);
    memcpy(bytes + params_bytes, &layout, sizeof layout);
    memcpy(bytes + params_bytes + sizeof layout, extents + 2, further_bytes);

    snug_begin_step(node, reduction->kernel, rows);
    (accumulates ? snug_write : snug_write_rows)(node, output);
    snug_read_rows(node, input);
    if (accumulates && how == ACCUMULATES_IN_CARRY) snug_use_carry(node, 4ull * output->tensor.count);
    if (accumulates && how == ACCUMULATES_IN_OUTPUT) snug_use(node, SNUG_ABSENT);
    return snug_end_step(node, bytes, params_bytes + (uint32_t)sizeof layout + further_bytes, 0);
}

/* Divides as TFLM's MEAN does: the mantissa is first widened by the divisor's whole bits, and then truncated. */
static snug_multiplier divide_multiplier(snug_multiplier multiplier, uint32_t divisor) {
    int32_t bits = snug_min(31 - snug_leading_zeros(divisor), 31 + multiplier.shift);
    return (snug_multiplier){(int32_t)(((uint64_t)multiplier.mantissa << bits) / divisor), multiplier.shift - bits};
}

static snug_status emit_quantized_total(snug_node *node, reduction_node *reduction, uint32_t divisor) {
    const snug_model_tensor *input = &reduction->input.tensor, *output = &reduction->output.tensor;
    SNUG_TRY(snug_require_input_scale(node, &reduction->input));
    SNUG_TRY(snug_require_scale(node, &reduction->output));
    snug_sum_params sum = {.multiplier =
                               divide_multiplier(snug_ratio_multiplier(input->scale, 1, output->scale), divisor),
                           .start = (int32_t)(0 - (uint32_t)input->zero_point * reduction->count),
                           .output_zero_point = output->zero_point};
    uint32_t extents[SNUG_MAX_RANK + 1];
    if (input->count && merge_reduced_axes(reduction, extents) <= 3) {
        if (input->type == SNUG_INT8) snug_override_sum_pixels_s8(node, &sum, &reduction->kernel);
        if (input->type == SNUG_INT16) snug_override_sum_pixels_s16(node, &sum, &reduction->kernel);
    }
    return emit_reduction(node, reduction, ACCUMULATES_IN_CARRY, &sum, sizeof sum);
}

#define QUANTIZED_SUM_KERNELS \
    SNUG_TYPED(INT8, snug_sum_s8), SNUG_TYPED(UINT8, snug_sum_u8), SNUG_TYPED(INT16, snug_sum_s16)

static uint32_t mean_divisor(const reduction_node *reduction) {
    return reduction->input.tensor.count ? reduction->count : 1;
}

static snug_status prepare_mean_int8(snug_node *node) {
    static const snug_typed_kernel kernels[] = {SNUG_TYPED(INT8, snug_sum_s8), SNUG_NO_MORE_TYPES};
    reduction_node reduction;
    SNUG_TRY(open_listed_reduction(node, kernels, &reduction));
    return emit_quantized_total(node, &reduction, mean_divisor(&reduction));
}

static snug_status prepare_mean(snug_node *node) {
    static const snug_typed_kernel kernels[] = {QUANTIZED_SUM_KERNELS, SNUG_TYPED(FLOAT32, snug_mean_f32),
                                                SNUG_TYPED(INT32, snug_mean_s32), SNUG_TYPED(INT64, snug_mean_s64),
                                                SNUG_NO_MORE_TYPES};
    reduction_node reduction;
    SNUG_TRY(open_listed_reduction(node, kernels, &reduction));
    uint32_t divisor = mean_divisor(&reduction);
    snug_type type = reduction.input.tensor.type;
    if (snug_is_quantized_type(type)) return emit_quantized_total(node, &reduction, divisor);
    if (type == SNUG_INT32) return emit_reduction(node, &reduction, ACCUMULATES_IN_OUTPUT, &divisor, sizeof divisor);
    if (type == SNUG_INT64) return emit_reduction(node, &reduction, NEVER_ACCUMULATES, NULL, 0);
    /* Volatile keeps GCC 12 from making this a `vcvtne` at -Os, which binutils 2.40 cannot assemble for the M55. */
    volatile uint32_t exact_divisor = divisor;
    float real_divisor = (float)exact_divisor;
    return emit_reduction(node, &reduction, ACCUMULATES_IN_OUTPUT, &real_divisor, sizeof real_divisor);
}

static snug_status prepare_sum(snug_node *node) {
    static const snug_typed_kernel kernels[] = {QUANTIZED_SUM_KERNELS, SNUG_TYPED(FLOAT32, snug_sum_f32),
                                                SNUG_TYPED(INT32, snug_sum_s32), SNUG_TYPED(INT64, snug_sum_s64),
                                                SNUG_NO_MORE_TYPES};
    reduction_node reduction;
    SNUG_TRY(open_listed_reduction(node, kernels, &reduction));
    if (snug_is_quantized_type(reduction.input.tensor.type)) return emit_quantized_total(node, &reduction, 1);
    return emit_reduction(node, &reduction, ACCUMULATES_IN_OUTPUT, NULL, 0);
}

/* As in LiteRT, each factor takes an equal share of the output's scale. */
static snug_status prepare_product(snug_node *node) {
    static const snug_typed_kernel kernels[] = {
        SNUG_TYPED(FLOAT32, snug_product_f32), SNUG_TYPED(INT8, snug_product_s8),   SNUG_TYPED(INT16, snug_product_s16),
        SNUG_TYPED(INT32, snug_product_s32),   SNUG_TYPED(INT64, snug_product_s64), SNUG_NO_MORE_TYPES};
    _Static_assert(sizeof(snug_quantized_product_params) <= sizeof(snug_sum_params),
                   "emit_reduction has room for the latter");
    reduction_node reduction;
    SNUG_TRY(open_listed_reduction(node, kernels, &reduction));
    const snug_model_tensor *input = &reduction.input.tensor, *output = &reduction.output.tensor;
    if (!snug_is_quantized_type(input->type)) return emit_reduction(node, &reduction, ACCUMULATES_IN_OUTPUT, NULL, 0);
    SNUG_TRY(snug_require_input_scale(node, &reduction.input));
    SNUG_TRY(snug_require_scale(node, &reduction.output));
    double scale = reduction.count ? input->scale / snug_nth_root(output->scale, reduction.count) : 1.0 / output->scale;
    snug_quantized_product_params product = {snug_make_multiplier(scale), input->zero_point, output->zero_point};
    return emit_reduction(node, &reduction, NEVER_ACCUMULATES, &product, sizeof product);
}

static snug_status prepare_plain_reduction(snug_node *node, const snug_typed_kernel *kernels) {
    reduction_node reduction;
    SNUG_TRY(open_listed_reduction(node, kernels, &reduction));
    return emit_reduction(node, &reduction, ACCUMULATES_IN_OUTPUT, NULL, 0);
}

static snug_status resolve_searched_axis(snug_node *node, reduction_node *reduction) {
    snug_arg list = snug_node_input(node, 1);
    if (list.tensor.count == 1 && infer_reduced_axes(reduction, &list)) return SNUG_OK;
    if (list.tensor.count == 1 && has_several_choices_of_axes(reduction, &list))
        return group_reduced_axes(node, reduction, &list);
    int32_t axis, rank = reduction->input.tensor.shape.rank;
    SNUG_TRY(snug_read_axis(node, 1, rank, &axis));
    reduction->axes = 1u << axis;
    /* Some converters keep the axis, with an extent of 1. */
    return resolve_reduced_shape(node, reduction, reduction->output.tensor.shape.rank == rank);
}

static snug_status prepare_position(snug_node *node, const snug_typed_kernel *kernels) {
    reduction_node reduction;
    SNUG_TRY(open_reduction(node, kernels, &reduction));
    if (reduction.output.tensor.type != SNUG_INT64) SNUG_TRY(snug_require_type(node, &reduction.output, SNUG_INT32));
    SNUG_TRY(resolve_searched_axis(node, &reduction));
    return emit_reduction(node, &reduction, NEVER_ACCUMULATES, NULL, 0);
}

/* The arguments after the function that prepares the operator are its typed kernels. */
#define REDUCTION_OPERATOR(name, CODE, converter, prepare_with, ...)                                            \
    static snug_status prepare_##name(snug_node *node) {                                                        \
        static const snug_typed_kernel kernels[] = {__VA_ARGS__, SNUG_NO_MORE_TYPES};                           \
        return prepare_with(node, kernels);                                                                     \
    }                                                                                                           \
    const snug_operator snug_op_##name = {SNUG_TAKES(2, CODE, prepare_##name), .options = SNUG_OPTIONS_REDUCER, \
                                          .convert = (converter)}

const snug_operator snug_op_mean = {SNUG_TAKES(2, MEAN, prepare_mean), .options = SNUG_OPTIONS_REDUCER};
const snug_operator snug_op_mean_int8 = {SNUG_TAKES(2, MEAN, prepare_mean_int8), .options = SNUG_OPTIONS_REDUCER,
                                         .is_narrow = true};
const snug_operator snug_op_sum = {SNUG_TAKES(2, SUM, prepare_sum), .options = SNUG_OPTIONS_REDUCER};
const snug_operator snug_op_reduce_prod = {SNUG_TAKES(2, REDUCE_PROD, prepare_product),
                                           .options = SNUG_OPTIONS_REDUCER};
REDUCTION_OPERATOR(reduce_max, REDUCE_MAX, snug_convert_outputs, prepare_plain_reduction,
                   SNUG_TYPED(FLOAT32, snug_reduce_max_f32), SNUG_TYPED(INT8, snug_reduce_max_s8),
                   SNUG_TYPED(UINT8, snug_reduce_max_u8), SNUG_TYPED(INT16, snug_reduce_max_s16),
                   SNUG_TYPED(INT32, snug_reduce_max_s32), SNUG_TYPED(INT64, snug_reduce_max_s64));
REDUCTION_OPERATOR(reduce_min, REDUCE_MIN, snug_convert_outputs, prepare_plain_reduction,
                   SNUG_TYPED(FLOAT32, snug_reduce_min_f32), SNUG_TYPED(INT8, snug_reduce_min_s8),
                   SNUG_TYPED(UINT8, snug_reduce_min_u8), SNUG_TYPED(INT16, snug_reduce_min_s16),
                   SNUG_TYPED(INT32, snug_reduce_min_s32), SNUG_TYPED(INT64, snug_reduce_min_s64));
REDUCTION_OPERATOR(reduce_all, REDUCE_ALL, NULL, prepare_plain_reduction, SNUG_TYPED(BOOL, snug_reduce_all));
REDUCTION_OPERATOR(reduce_any, REDUCE_ANY, NULL, prepare_plain_reduction, SNUG_TYPED(BOOL, snug_reduce_max_u8));
REDUCTION_OPERATOR(arg_max, ARG_MAX, NULL, prepare_position, SNUG_TYPED(FLOAT32, snug_arg_max_f32),
                   SNUG_TYPED(INT8, snug_arg_max_s8), SNUG_TYPED(UINT8, snug_arg_max_u8),
                   SNUG_TYPED(BOOL, snug_arg_max_u8), SNUG_TYPED(INT16, snug_arg_max_s16),
                   SNUG_TYPED(INT32, snug_arg_max_s32));
REDUCTION_OPERATOR(arg_min, ARG_MIN, NULL, prepare_position, SNUG_TYPED(FLOAT32, snug_arg_min_f32),
                   SNUG_TYPED(INT8, snug_arg_min_s8), SNUG_TYPED(UINT8, snug_arg_min_u8),
                   SNUG_TYPED(BOOL, snug_arg_min_u8), SNUG_TYPED(INT16, snug_arg_min_s16),
                   SNUG_TYPED(INT32, snug_arg_min_s32));
