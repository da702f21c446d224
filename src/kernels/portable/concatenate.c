#include "kernels/portable/concatenate.h"

#include "kernels/portable/move.h"
#include <math.h>

/* Pieces of one input. The blocks come first, so that a copier that rescales can find the rest. */
typedef struct joined_blocks {
    snug_blocks blocks;
    const void *piece;
} joined_blocks;

/* Takes the inputs one at a time, since all the pieces of one are evenly spaced. */
static snug_status interleave_pieces(const snug_call *call, uint32_t entry_bytes, snug_block_copier *copy) {
    enum { FIRST_INPUT = 2 };
    const snug_concatenate_params *p = call->params;
    uint8_t *output = snug_first_row(call, 0, p->row_bytes);
    const uint8_t *entry = snug_operand(call, 1);
    uint32_t first = call->first_row * p->row_bytes, end = call->end_row * p->row_bytes;
    for (uint32_t input = FIRST_INPUT, start = 0; start < p->round_bytes; input++, entry += entry_bytes) {
        const snug_joined_piece *piece = (const void *)entry;
        const snug_piece_place place = {start, piece->bytes, p->round_bytes};
        uint32_t at = snug_piece_bytes_before(&place, first), stop = snug_piece_bytes_before(&place, end);
        start += place.bytes;
        if (at == stop) continue;
        snug_rows rows;
        snug_operand_rows(call, input, piece->input_row_bytes, &rows);
        while (at < stop) {
            snug_stretch stretch = snug_stretch_at(&rows, at);
            uint32_t within = at % place.bytes, room = stop - at < stretch.from_here ? stop - at : stretch.from_here;
            joined_blocks run = {{place.bytes - within, 1, (int32_t)place.round_bytes, (int32_t)place.bytes}, piece};
            if (run.blocks.bytes > room) run.blocks.bytes = room;
            if (run.blocks.bytes == place.bytes) run.blocks.count = room / place.bytes;
            uint8_t *to = output + (at / place.bytes * place.round_bytes + place.start + within - first);
            if (to != stretch.at) copy(to, stretch.at, &run.blocks);
            at += run.blocks.bytes * run.blocks.count;
        }
    }
    return SNUG_OK;
}

snug_status snug_concatenate_with(const snug_call *call, snug_block_copier *copy) {
    return interleave_pieces(call, sizeof(snug_joined_piece), copy);
}

snug_status snug_concatenate(const snug_call *call) { return snug_concatenate_with(call, snug_copy_blocks); }

static void rescale_pieces(uint8_t *to, const uint8_t *from, const snug_blocks *blocks) {
    const snug_rescaled_piece *p = ((const joined_blocks *)blocks)->piece;
    float bias = -(float)p->input_zero_point * p->scale;
    for (size_t block = 0; block < blocks->count; block++) {
        uint8_t *out = to + block * (size_t)blocks->to_stride;
        for (uint32_t i = 0; i < blocks->bytes; i++) {
            float value = roundf((float)(*from++ ^ p->flip) * p->scale + bias) + (float)p->output_zero_point;
            out[i] = (uint8_t)((value >= UINT8_MAX ? UINT8_MAX : value > 0 ? (uint32_t)value : 0) ^ p->flip);
        }
    }
}

snug_status snug_concatenate_rescaled(const snug_call *call) {
    return interleave_pieces(call, sizeof(snug_rescaled_piece), rescale_pieces);
}
