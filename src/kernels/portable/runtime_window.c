#include "kernels/portable/runtime_window.h"

int32_t snug_count_steps(int32_t begin, int32_t end, int32_t step) {
    bool backwards = step < 0;
    if (backwards ? end >= begin : end <= begin) return 0;
    uint32_t length = backwards ? (uint32_t)begin - (uint32_t)end : (uint32_t)end - (uint32_t)begin;
    uint32_t count = (length - 1) / (backwards ? 0 - (uint32_t)step : (uint32_t)step) + 1;
    return count > INT32_MAX ? INT32_MAX : (int32_t)count;
}

/* Counts a negative bound from the end, and clamps it to where a walk in that direction can start or stop. */
static int32_t clamp_window_bound(const snug_window_bounds *axis, int64_t bound) {
    int32_t lowest = axis->step < 0 ? -1 : 0, highest = axis->extent + lowest;
    if (bound < 0) bound += axis->extent;
    return bound < lowest ? lowest : bound > highest ? highest : (int32_t)bound;
}

int32_t snug_resolve_bounds(const snug_window_bounds *axis, int32_t begin, int32_t end, int32_t *first) {
    int32_t far_end = axis->step < 0 ? -INT32_MAX : INT32_MAX;
    *first = begin;
    if (axis->form & SNUG_WINDOW_END_IS_SIZE) {
        if (begin < 0 || begin > axis->extent || end < -1 || end > axis->extent - begin) return -1;
        return end < 0 ? axis->extent - begin : end;
    }
    bool omits_begin = axis->form & SNUG_WINDOW_OMITS_BEGIN;
    *first = clamp_window_bound(axis, omits_begin ? -far_end : begin);
    if (axis->form & SNUG_WINDOW_PICKS) return omits_begin || (begin >= -axis->extent && begin < axis->extent) ? 1 : -1;
    int64_t stop = (int64_t)end + (axis->form & SNUG_WINDOW_END_IS_OFFSET ? *first : 0);
    return snug_count_steps(*first, clamp_window_bound(axis, axis->form & SNUG_WINDOW_OMITS_END ? far_end : stop),
                            axis->step);
}

static snug_block_run find_window_run(const void *params, const void *corner, uint32_t position) {
    snug_block_run run = snug_find_strided_run(params, NULL, position);
    run.from += *(const int32_t *)corner;
    return run;
}

snug_status snug_copy_window(const snug_call *call) {
    const void *begins = snug_operand(call, 2), *ends = snug_operand(call, 3);
    const snug_window_table *table = snug_operand(call, 4);
    int32_t corner = 0, first;
    for (const snug_window_bounds *axis = table->axes; axis < table->axes + table->count; axis++) {
        if (snug_resolve_bounds(axis, snug_index_at(begins, table->begin_bytes, axis->entry),
                                snug_index_at(ends, table->end_bytes, axis->entry), &first) != axis->kept)
            return SNUG_ERROR_INDEX;
        corner += first * (int32_t)axis->stride_bytes;
    }
    return snug_move_runs(call, find_window_run, &corner, NULL);
}

snug_status snug_window_range_s32(const snug_call *call) {
    const snug_window_range_params *p = call->params;
    uint32_t *output = snug_operand(call, 0);
    int32_t start = *(const int32_t *)snug_operand(call, 1), limit = *(const int32_t *)snug_operand(call, 2);
    if (snug_count_steps(start, limit, p->step) != p->count) return SNUG_ERROR_INDEX;
    for (uint32_t i = 0; i < (uint32_t)p->count; i++) output[i] = (uint32_t)start + i * (uint32_t)p->step;
    return SNUG_OK;
}
