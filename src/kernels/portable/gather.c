#include "kernels/portable/gather.h"

#include "kernels/fixed.h"
#include <string.h>

static const snug_block_run bad_index_run = {SNUG_RUN_BAD_INDEX, 1, 1, 0};

int32_t snug_index_at(const void *indices, uint32_t index_bytes, uint32_t position) {
    if (index_bytes == sizeof(int32_t)) return ((const int32_t *)indices)[position];
    if (index_bytes == sizeof(int16_t)) return ((const int16_t *)indices)[position];
    int64_t wide;
    memcpy(&wide, (const uint8_t *)indices + position * sizeof wide, sizeof wide);
    return wide < INT32_MIN ? INT32_MIN : wide > INT32_MAX ? INT32_MAX : (int32_t)wide;
}

static snug_block_run find_gather_run(const void *params, const void *indices, uint32_t position) {
    const snug_gather_params *p = params;
    uint32_t block = position / p->block_bytes, line = block / p->picks;
    uint32_t index = (uint32_t)snug_index_at(indices, p->index_bytes, line / p->outer * p->picks + block % p->picks);
    if (index >= p->extent) return bad_index_run;
    return snug_rest_of_block(line * p->extent + index, p->block_bytes, position % p->block_bytes);
}

snug_status snug_gather(const snug_call *call) {
    return snug_move_runs(call, find_gather_run, snug_operand(call, 2), NULL);
}

static snug_block_run find_gather_nd_run(const void *params, const void *indices, uint32_t position) {
    const snug_gather_nd_params *p = params;
    uint32_t source;
    if (!snug_find_indexed_block(&p->axes, indices, position / p->block_bytes, &source)) return bad_index_run;
    return snug_rest_of_block(source, p->block_bytes, position % p->block_bytes);
}

snug_status snug_gather_nd(const snug_call *call) {
    return snug_move_runs(call, find_gather_nd_run, snug_operand(call, 2), NULL);
}

snug_status snug_look_up_s8_f32(const snug_call *call) {
    const snug_look_up_params *p = call->params;
    float *output = snug_first_row(call, 0, p->picks_per_row * p->width * (uint32_t)sizeof *output);
    const int8_t *table = snug_operand(call, 1);
    const void *indices = snug_first_row(call, 2, p->picks_per_row * p->index_bytes);
    const float *scales = snug_operand(call, 3);
    for (uint32_t pick = 0; pick < snug_row_count(call) * p->picks_per_row; pick++) {
        uint32_t index = (uint32_t)snug_index_at(indices, p->index_bytes, pick);
        if (index >= p->entries) return SNUG_ERROR_INDEX;
        const int8_t *entry = table + (size_t)index * p->width;
        float scale = scales[p->scale_per_entry ? index : 0];
        for (uint32_t i = 0; i < p->width; i++) *output++ = scale * (float)(entry[i] - p->zero_point);
    }
    return SNUG_OK;
}

static snug_block_run find_one_hot_run(const void *params, const void *indices, uint32_t position) {
    const snug_one_hot_params *p = params;
    uint32_t element = position / p->element_bytes, line = element / p->inner, level = line % p->depth;
    uint32_t hot = (uint32_t)snug_index_at(indices, p->index_bytes, line / p->depth * p->inner + element % p->inner);
    if (hot == level) return snug_rest_of_block(0, p->element_bytes, 0);
    uint32_t cold = p->inner > 1 ? 1 : (hot > level && hot < p->depth ? hot : p->depth) - level;
    return snug_fill_run(cold * p->element_bytes, p->element_bytes);
}

snug_status snug_one_hot(const snug_call *call) {
    return snug_move_runs(call, find_one_hot_run, snug_operand(call, 2), snug_operand(call, 3));
}

static snug_block_run find_extracted_run(const void *params, const void *indices, uint32_t position) {
    const snug_dynamic_slice_params *p = params;
    uint32_t element = position / p->element_bytes, stride = p->element_bytes, from = 0;
    uint32_t line = p->axes[p->rank - 1].box_extent, bytes = (line - element % line) * p->element_bytes;
    for (uint32_t i = p->rank; i--;) {
        const snug_dynamic_slice_axis *axis = &p->axes[i];
        bool unindexed = p->is_subscript && axis->box_extent == axis->extent;
        uint32_t corner = unindexed ? 0 : (uint32_t)snug_index_at(indices, p->index_bytes, i);
        if (p->is_subscript && corner >> 31) corner += axis->extent;
        if (corner > axis->extent - axis->box_extent) return bad_index_run;
        from += (corner + element % axis->box_extent) * stride;
        stride *= axis->extent;
        element /= axis->box_extent;
    }
    return (snug_block_run){(int32_t)from, bytes, 1, 0};
}

snug_status snug_dynamic_slice(const snug_call *call) {
    return snug_move_runs(call, find_extracted_run, snug_operand(call, 2), NULL);
}

static snug_block_run find_replaced_run(const void *params, const void *indices, uint32_t position) {
    const snug_dynamic_slice_params *p = params;
    uint32_t element = position / p->element_bytes, stride = p->element_bytes;
    uint32_t line = p->axes[p->rank - 1].extent;
    snug_block_run kept = {SNUG_RUN_KEEP, (line - element % line) * p->element_bytes, 1, 0}, replaced = {0, 0, 1, 0};
    for (uint32_t i = p->rank; i--;) {
        const snug_dynamic_slice_axis *axis = &p->axes[i];
        uint32_t index = element % axis->extent;
        uint32_t corner = (uint32_t)snug_clamp(snug_index_at(indices, p->index_bytes, i), 0,
                                               (int32_t)(axis->extent - axis->box_extent));
        if (i + 1 == p->rank) {
            if (index < corner) kept.bytes = (corner - index) * p->element_bytes;
            replaced.bytes = (corner + axis->box_extent - index) * p->element_bytes;
        }
        if (index - corner >= axis->box_extent) return kept;
        replaced.from += (int32_t)((index - corner) * stride);
        stride *= axis->box_extent;
        element /= axis->extent;
    }
    return replaced;
}

snug_status snug_dynamic_update_slice(const snug_call *call) {
    const snug_move *move = call->params;
    void *output = snug_first_row(call, 0, move->output_row_bytes);
    const void *original = snug_first_row(call, 3, move->output_row_bytes);
    if (output != original) memmove(output, original, (size_t)snug_row_count(call) * move->output_row_bytes);
    return snug_move_runs(call, find_replaced_run, snug_operand(call, 2), NULL);
}
