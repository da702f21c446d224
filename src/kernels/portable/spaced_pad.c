#include "kernels/portable/spaced_pad.h"

/* Stores the input's index for one of the output's. False if that is padding. */
static bool find_spaced_index(const snug_spaced_axis *axis, uint32_t index, uint32_t *source) {
    int32_t distance = (int32_t)index - axis->before;
    *source = (uint32_t)distance / axis->step;
    return distance >= 0 && (uint32_t)distance % axis->step == 0 && *source < axis->inside;
}

snug_block_run snug_find_spaced_run(const void *params, const void *indices, uint32_t position) {
    (void)indices;
    const snug_spaced_pad_params *p = params;
    const snug_spaced_axis *line = p->axes;
    uint32_t block = position / p->block_bytes, within = position % p->block_bytes;
    uint32_t index = block % line->extent, blocks_left = line->extent - index, first, source;
    bool is_inside = find_spaced_index(line, index, &first);

    uint32_t from = first, stride = line->inside;
    block /= line->extent;
    for (const snug_spaced_axis *axis = line + 1; axis < p->axes + p->rank; axis++) {
        if (!find_spaced_index(axis, block % axis->extent, &source))
            return snug_fill_run(blocks_left * p->block_bytes - within, p->element_bytes);
        from += source * stride;
        stride *= axis->inside;
        block /= axis->extent;
    }
    if (!is_inside) return snug_fill_run(p->block_bytes - within, p->element_bytes);
    snug_block_run run = snug_rest_of_block(from, p->block_bytes, within);
    uint32_t neighbours = line->inside - first < blocks_left ? line->inside - first : blocks_left;
    if (line->step == 1) run.bytes += (neighbours - 1) * p->block_bytes;
    return run;
}

snug_status snug_pad_spaced(const snug_call *call) {
    return snug_move_runs(call, snug_find_spaced_run, NULL, snug_operand(call, 2));
}
