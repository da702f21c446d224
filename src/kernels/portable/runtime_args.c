#include "kernels/portable/runtime_args.h"

enum { RUNTIME_ARGS_OPERAND = 2, BORDERS_OPERAND = 3 };

static snug_status run_with_params(const snug_call *call, snug_kernel *kernel, const void *params) {
    snug_call resolved = *call;
    resolved.params = params;
    return kernel(&resolved);
}

/* Stores a bit for each axis in the list. False if one does not exist, or is repeated and may not be. */
static bool read_listed_axes(const snug_call *call, const snug_listed_axes *input, bool may_repeat, uint32_t *axes) {
    const void *list = snug_operand(call, RUNTIME_ARGS_OPERAND);
    *axes = 0;
    for (uint32_t i = 0; i < input->listed; i++) {
        int32_t axis = snug_index_at(list, input->index_bytes, i);
        if (axis < 0) axis += input->rank;
        if (axis < 0 || axis >= input->rank || (!may_repeat && *axes >> axis & 1)) return false;
        *axes |= 1u << axis;
    }
    return true;
}

static snug_block_run find_reversed_run(const void *params, const void *axes, uint32_t position) {
    const snug_listed_axes *input = &((const snug_runtime_move_params *)params)->input;
    uint32_t element = position / input->element_bytes, stride = input->element_bytes, from = 0;
    for (uint32_t axis = input->rank; axis--;) {
        uint32_t extent = input->extents[axis], index = element % extent;
        from += (*(const uint32_t *)axes >> axis & 1 ? extent - 1 - index : index) * stride;
        stride *= extent;
        element /= extent;
    }
    return (snug_block_run){(int32_t)from, input->element_bytes, 1, 0};
}

snug_status snug_reverse_runtime_axes(const snug_call *call) {
    const snug_runtime_move_params *p = call->params;
    uint32_t axes;
    if (!read_listed_axes(call, &p->input, false, &axes)) return SNUG_ERROR_INDEX;
    return snug_move_runs(call, find_reversed_run, &axes, NULL);
}

static snug_block_run find_grouped_run(const void *params, const void *axes, uint32_t position) {
    const snug_listed_axes *input = &((const snug_runtime_move_params *)params)->input;
    uint32_t element = position / input->element_bytes, from = 0;
    for (uint32_t listed = 2; listed--;) {
        for (uint32_t axis = input->rank, stride = input->element_bytes; axis--; stride *= input->extents[axis]) {
            if ((*(const uint32_t *)axes >> axis & 1) != listed) continue;
            from += element % input->extents[axis] * stride;
            element /= input->extents[axis];
        }
    }
    return (snug_block_run){(int32_t)from, input->element_bytes, 1, 0};
}

snug_status snug_group_runtime_axes(const snug_call *call) {
    const snug_runtime_move_params *p = call->params;
    uint32_t axes;
    if (!read_listed_axes(call, &p->input, true, &axes)) return SNUG_ERROR_INDEX;
    const uint32_t *kept = p->kept;
    for (uint32_t axis = 0; axis < p->input.rank; axis++) {
        uint32_t extent = p->input.extents[axis];
        if (!(axes >> axis & 1) && extent != 1 && extent != *kept++) return SNUG_ERROR_INDEX;
    }
    return *kept ? SNUG_ERROR_INDEX : snug_move_runs(call, find_grouped_run, &axes, NULL);
}

static snug_status cumsum_along_runtime_axis(const snug_call *call, snug_kernel *kernel) {
    const snug_runtime_cumsum_params *p = call->params;
    uint32_t axes, inner = 1;
    if (!read_listed_axes(call, &p->input, false, &axes)) return SNUG_ERROR_INDEX;
    snug_cumsum_params running = p->running;
    for (uint32_t axis = p->input.rank; axis--; inner *= p->input.extents[axis]) {
        if (!(axes >> axis & 1)) continue;
        running.stride = inner;
        running.vectors.depth = inner * p->input.extents[axis];
    }
    running.vectors.row_elements = inner;
    return run_with_params(call, kernel, &running);
}

snug_status snug_cumsum_runtime_axis_f32(const snug_call *call) {
    return cumsum_along_runtime_axis(call, snug_cumsum_f32);
}
snug_status snug_cumsum_runtime_axis_s32(const snug_call *call) {
    return cumsum_along_runtime_axis(call, snug_cumsum_s32);
}
snug_status snug_cumsum_runtime_axis_s64(const snug_call *call) {
    return cumsum_along_runtime_axis(call, snug_cumsum_s64);
}
snug_status snug_cumsum_runtime_axis_s8(const snug_call *call) {
    return cumsum_along_runtime_axis(call, snug_cumsum_s8);
}

/* Stores the width before an axis. False unless neither of its two is above `widest`, and they come to `total`. */
static bool read_border(const void *borders, uint32_t index_bytes, uint32_t axis, uint32_t widest, int64_t total,
                        uint32_t *before) {
    uint32_t after = (uint32_t)snug_index_at(borders, index_bytes, 2 * axis + 1);
    *before = (uint32_t)snug_index_at(borders, index_bytes, 2 * axis);
    return *before <= widest && after <= widest && (int64_t)*before + after == total;
}

snug_status snug_mirror_pad_runtime_args(const snug_call *call) {
    const snug_runtime_mirror_params *p = call->params;
    snug_pad_params pad = p->pad;
    for (uint32_t i = 0; i < pad.rank; i++) {
        snug_pad_axis *axis = &pad.axes[i];
        if (!read_border(snug_operand(call, RUNTIME_ARGS_OPERAND), p->index_bytes, pad.rank - 1 - i,
                         axis->inside - 1 + pad.repeats_edge, (int64_t)axis->extent - axis->inside, &axis->before))
            return SNUG_ERROR_INDEX;
    }
    return run_with_params(call, snug_mirror_pad, &pad);
}

static snug_status read_batch_space_args(const snug_call *call, snug_kernel *kernel) {
    const snug_runtime_batch_space_params *p = call->params;
    snug_batch_space_params resolved = p->resolved;
    for (uint32_t i = 0; i < p->axes; i++) {
        snug_dealt_axis *axis = i ? &resolved.x : &resolved.y;
        int32_t block = snug_index_at(snug_operand(call, RUNTIME_ARGS_OPERAND), p->block_index_bytes, i);
        int64_t bordered = (int64_t)axis->dealt_extent * block;
        if (block < 1 || bordered > INT32_MAX ||
            !read_border(snug_operand(call, BORDERS_OPERAND), p->border_index_bytes, i, INT32_MAX,
                         bordered - axis->extent, &axis->before))
            return SNUG_ERROR_INDEX;
        axis->block = (uint32_t)block;
    }
    if ((uint64_t)resolved.y.block * resolved.x.block != p->phases) return SNUG_ERROR_INDEX;
    return run_with_params(call, kernel, &resolved);
}

snug_status snug_space_to_batch_runtime_args(const snug_call *call) {
    return read_batch_space_args(call, snug_space_to_batch);
}
snug_status snug_batch_to_space_runtime_args(const snug_call *call) {
    return read_batch_space_args(call, snug_batch_to_space);
}
