#include "kernels/portable/move.h"

#include <string.h>

static inline void copy_sized_blocks(uint8_t *to, const uint8_t *from, uint32_t bytes, uint32_t count, int32_t stride) {
    for (int32_t offset = 0; count; count--, to += bytes, offset += stride) memcpy(to, from + offset, bytes);
}

/* The constant sizes let the compiler use loads and stores instead of calls. */
static void copy_spaced_blocks(uint8_t *to, const uint8_t *from, const snug_block_run *run) {
    switch (run->bytes) {
    case 1: copy_sized_blocks(to, from, 1, run->count, run->stride); break;
    case 2: copy_sized_blocks(to, from, 2, run->count, run->stride); break;
    case 4: copy_sized_blocks(to, from, 4, run->count, run->stride); break;
    default: copy_sized_blocks(to, from, run->bytes, run->count, run->stride);
    }
}

static void repeat_element(uint8_t *to, const uint8_t *element, const snug_block_run *run) {
    uint32_t alike = 1;
    while (alike < run->bytes && element[alike] == element[0]) alike++;
    if (alike == run->bytes)
        memset(to, element[0], (size_t)run->bytes * run->count);
    else
        copy_spaced_blocks(to, element, run);
}

/* Copies a run or, if it does not lie in one stretch, shortens it to a part that does. */
static void copy_run_from_rows(uint8_t *to, const snug_rows *rows, snug_block_run *run) {
    snug_stretch stretch = snug_stretch_at(rows, (uint32_t)run->from);
    if (stretch.from_here < run->bytes) snug_clip_run(run, stretch.from_here);
    uint32_t spare = run->stride < 0 ? stretch.before : stretch.from_here - run->bytes;
    uint32_t step = (uint32_t)(run->stride < 0 ? -run->stride : run->stride);
    if ((run->count - 1) * step > spare) run->count = spare / step + 1;
    copy_spaced_blocks(to, stretch.at, run);
}

snug_status snug_move_runs(const snug_call *call, snug_run_finder *find, const void *indices, const void *fill) {
    const snug_move *move = call->params;
    uint8_t *output = snug_first_row(call, 0, move->output_row_bytes);
    snug_rows input;
    snug_operand_rows(call, 1, move->input_row_bytes, &input);
    uint32_t position = call->first_row * move->output_row_bytes, end = call->end_row * move->output_row_bytes;
    while (position < end) {
        snug_block_run run = find(call->params, indices, position);
        if (run.from == SNUG_RUN_BAD_INDEX) return SNUG_ERROR_INDEX;
        snug_clip_run(&run, end - position);
        if (run.from >= 0) copy_run_from_rows(output, &input, &run);
        if (run.from == SNUG_RUN_FILL) repeat_element(output, fill, &run);
        uint32_t moved = run.bytes * run.count;
        output += moved;
        position += moved;
    }
    return SNUG_OK;
}

snug_block_run snug_find_strided_run(const void *params, const void *indices, uint32_t position) {
    (void)indices;
    const snug_strided_params *p = params;
    const snug_strided_axis *axis = p->axes;
    uint32_t block = position / p->block_bytes, within = position % p->block_bytes;
    snug_block_run run = {p->start + (int32_t)within, p->block_bytes - within,
                          within ? 1 : axis->extent - block % axis->extent, axis->stride};
    for (; block; block /= axis++->extent) run.from += (int32_t)(block % axis->extent) * axis->stride;
    return run;
}

snug_status snug_copy_strided(const snug_call *call) { return snug_move_runs(call, snug_find_strided_run, NULL, NULL); }

snug_status snug_fill(const snug_call *call) {
    static const uint8_t zeros[sizeof(int64_t)] = {0};
    const snug_fill_params *p = call->params;
    const uint8_t *element = snug_operand(call, 1);
    snug_block_run run = snug_fill_run(snug_row_count(call) * p->row_bytes, p->element_bytes);
    repeat_element(snug_first_row(call, 0, p->row_bytes), element ? element : zeros, &run);
    return SNUG_OK;
}
