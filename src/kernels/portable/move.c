#include "kernels/portable/move.h"

#include "kernels/fixed.h"
#include <string.h>

static void copy_spaced_blocks(uint8_t *to, const uint8_t *from, const snug_block_run *run) {
    snug_copy_blocks(to, from, &(snug_blocks){run->bytes, run->count, (int32_t)run->bytes, run->stride});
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

enum { STRIDED_BOX_AXES = 3 };

/* Finds a box of blocks, along the innermost axes, that starts at `position`, is at most `left` bytes of the output,
 * and lies in one stretch of the input. Returns its bytes. The axes are in any order, but the first is the longest. */
static uint32_t find_strided_box(const snug_strided_params *p, uint32_t position, uint32_t left, snug_stretch stretch,
                                 snug_blocks box[STRIDED_BOX_AXES]) {
    uint32_t block = position / p->block_bytes, bytes = p->block_bytes - position % p->block_bytes;
    if (bytes > left) bytes = left;
    if (bytes > stretch.from_here) bytes = stretch.from_here;
    for (uint32_t i = 0; i < STRIDED_BOX_AXES; i++) box[i] = (snug_blocks){bytes, 1, 0, 0};
    stretch.from_here -= bytes;
    bool whole = bytes == p->block_bytes;
    /* If there is room for two of a whole box, there is another axis. */
    for (uint32_t i = 0; i < STRIDED_BOX_AXES && whole && left / 2 >= bytes; i++) {
        snug_strided_axis axis = p->axes[i];
        uint32_t count = (uint32_t)snug_min((int32_t)(axis.extent - block % axis.extent), (int32_t)(left / bytes));
        uint32_t step = (uint32_t)(axis.stride < 0 ? -axis.stride : axis.stride);
        uint32_t *spare = axis.stride < 0 ? &stretch.before : &stretch.from_here;
        if ((count - 1) * step > *spare) count = *spare / step + 1;
        *spare -= (count - 1) * step;
        snug_blocks *place = count > box[0].count ? box : box + i;
        box[i] = *place;
        *place = (snug_blocks){place->bytes, count, (int32_t)bytes, axis.stride};
        whole = count == axis.extent;
        block /= axis.extent;
        bytes *= count;
    }
    return bytes;
}

snug_status snug_copy_strided_with(const snug_call *call, snug_block_copier *copy) {
    const snug_strided_params *p = call->params;
    uint8_t *output = snug_first_row(call, 0, p->move.output_row_bytes);
    snug_rows input;
    snug_operand_rows(call, 1, p->move.input_row_bytes, &input);
    uint32_t position = call->first_row * p->move.output_row_bytes, end = call->end_row * p->move.output_row_bytes;
    while (position < end) {
        snug_stretch stretch = snug_stretch_at(&input, (uint32_t)snug_find_strided_run(p, NULL, position).from);
        snug_blocks box[STRIDED_BOX_AXES];
        uint32_t moved = find_strided_box(p, position, end - position, stretch, box);
        for (ptrdiff_t plane = 0; plane < (ptrdiff_t)box[2].count; plane++) {
            uint8_t *to = output + plane * box[2].to_stride;
            const uint8_t *from = stretch.at + plane * box[2].from_stride;
            for (ptrdiff_t line = 0; line < (ptrdiff_t)box[1].count; line++)
                copy(to + line * box[1].to_stride, from + line * box[1].from_stride, box);
        }
        output += moved;
        position += moved;
    }
    return SNUG_OK;
}

snug_status snug_copy_strided(const snug_call *call) { return snug_copy_strided_with(call, snug_copy_blocks); }

snug_status snug_fill(const snug_call *call) {
    static const uint8_t zeros[sizeof(int64_t)] = {0};
    const snug_fill_params *p = call->params;
    const uint8_t *element = snug_operand(call, 1);
    snug_block_run run = snug_fill_run(snug_row_count(call) * p->row_bytes, p->element_bytes);
    repeat_element(snug_first_row(call, 0, p->row_bytes), element ? element : zeros, &run);
    return SNUG_OK;
}
