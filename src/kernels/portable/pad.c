#include "kernels/portable/pad.h"

snug_block_run snug_find_pad_run(const void *params, const void *indices, uint32_t position) {
    (void)indices;
    const snug_pad_params *p = params;
    uint32_t line_bytes = p->axes[0].extent * p->block_bytes, stride = p->axes[0].inside * p->block_bytes;
    uint32_t line = position / line_bytes, within = position % line_bytes;
    uint32_t first = p->axes[0].before * p->block_bytes, end = first + stride;
    if (within < first) return snug_fill_run(first - within, p->element_bytes);
    if (within >= end) return snug_fill_run(line_bytes - within, p->element_bytes);

    uint32_t from = within - first;
    for (const snug_pad_axis *axis = p->axes + 1; axis < p->axes + p->rank; axis++) {
        uint32_t index = line % axis->extent - axis->before;
        if (index >= axis->inside) return snug_fill_run(line_bytes - within, p->element_bytes);
        from += index * stride;
        stride *= axis->inside;
        line /= axis->extent;
    }
    return (snug_block_run){(int32_t)(from + line * stride), end - within, 1, 0};
}

static snug_status move_with_zero_point(const snug_call *call, snug_run_finder *find, uint32_t zero_point) {
    const uint8_t element[sizeof(int64_t)] = {(uint8_t)zero_point};
    return snug_move_runs(call, find, NULL, element);
}

snug_status snug_pad(const snug_call *call) {
    const snug_pad_params *p = call->params;
    return move_with_zero_point(call, snug_find_pad_run, p->zero_point);
}

snug_status snug_pad_with_value(const snug_call *call) {
    return snug_move_runs(call, snug_find_pad_run, NULL, snug_operand(call, 2));
}

static uint32_t mirrored_index(const snug_pad_axis *axis, uint32_t index, uint32_t repeats_edge) {
    if (index < axis->before) return axis->before - index - repeats_edge;
    index -= axis->before;
    return index < axis->inside ? index : 2 * (axis->inside - 1) + repeats_edge - index;
}

snug_block_run snug_find_mirror_run(const void *params, const void *indices, uint32_t position) {
    (void)indices;
    const snug_pad_params *p = params;
    uint32_t block = position / p->block_bytes, source = 0, stride = 1;
    uint32_t innermost = block % p->axes[0].extent - p->axes[0].before;
    for (const snug_pad_axis *axis = p->axes; axis < p->axes + p->rank; axis++) {
        source += mirrored_index(axis, block % axis->extent, p->repeats_edge) * stride;
        stride *= axis->inside;
        block /= axis->extent;
    }
    snug_block_run run = snug_rest_of_block(source + block * stride, p->block_bytes, position % p->block_bytes);
    if (innermost < p->axes[0].inside) run.bytes += (p->axes[0].inside - innermost - 1) * p->block_bytes;
    return run;
}

snug_status snug_mirror_pad(const snug_call *call) { return snug_move_runs(call, snug_find_mirror_run, NULL, NULL); }

static snug_block_run find_space_to_batch_run(const void *params, const void *indices, uint32_t position) {
    (void)indices;
    const snug_batch_space_params *p = params;
    uint32_t pixel = position / p->pixel_bytes, within = position % p->pixel_bytes;
    uint32_t line = pixel / p->x.dealt_extent, dealt_image = line / p->y.dealt_extent, phase = dealt_image / p->images;
    uint32_t y = line % p->y.dealt_extent * p->y.block + phase / p->x.block - p->y.before;
    uint32_t x = pixel % p->x.dealt_extent * p->x.block + phase % p->x.block - p->x.before;
    if (y >= p->y.extent || x >= p->x.extent) return snug_fill_run(p->pixel_bytes - within, p->element_bytes);
    return snug_rest_of_block((dealt_image % p->images * p->y.extent + y) * p->x.extent + x, p->pixel_bytes, within);
}

snug_status snug_space_to_batch(const snug_call *call) {
    const snug_batch_space_params *p = call->params;
    return move_with_zero_point(call, find_space_to_batch_run, p->zero_point);
}

static snug_block_run find_batch_to_space_run(const void *params, const void *indices, uint32_t position) {
    (void)indices;
    const snug_batch_space_params *p = params;
    uint32_t pixel = position / p->pixel_bytes, line = pixel / p->x.extent;
    uint32_t y = line % p->y.extent + p->y.before, x = pixel % p->x.extent + p->x.before;
    uint32_t dealt_image = (y % p->y.block * p->x.block + x % p->x.block) * p->images + line / p->y.extent;
    uint32_t source = (dealt_image * p->y.dealt_extent + y / p->y.block) * p->x.dealt_extent + x / p->x.block;
    return snug_rest_of_block(source, p->pixel_bytes, position % p->pixel_bytes);
}

snug_status snug_batch_to_space(const snug_call *call) {
    return snug_move_runs(call, find_batch_to_space_run, NULL, NULL);
}
