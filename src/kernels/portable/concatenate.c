#include "kernels/portable/concatenate.h"

#include "kernels/portable/move.h"
#include <math.h>
#include <string.h>

typedef void piece_writer(uint8_t *to, const uint8_t *from, uint32_t bytes, const snug_joined_piece *piece);

static void interleave_pieces(const snug_call *call, uint32_t entry_bytes, piece_writer *write) {
    enum { FIRST_INPUT = 2 };
    const snug_concatenate_params *p = call->params;
    uint8_t *output = snug_first_row(call, 0, p->row_bytes);
    const uint8_t *table = snug_operand(call, 1);
    uint32_t position = call->first_row * p->row_bytes, left = snug_row_count(call) * p->row_bytes;
    uint32_t round = position / p->round_bytes, within = position % p->round_bytes, input = 0, piece_start = 0;
    while (left) {
        const snug_joined_piece *piece = (const void *)(table + (size_t)input * entry_bytes);
        if (within >= piece->bytes) {
            within -= piece->bytes;
            piece_start += piece->bytes;
            input++;
            if (piece_start == p->round_bytes) {
                piece_start = input = 0;
                round++;
            }
            continue;
        }
        snug_rows rows;
        snug_operand_rows(call, FIRST_INPUT + input, piece->input_row_bytes, &rows);
        snug_stretch stretch = snug_stretch_at(&rows, round * piece->bytes + within);
        uint32_t bytes = piece->bytes - within < left ? piece->bytes - within : left;
        if (bytes > stretch.from_here) bytes = stretch.from_here;
        write(output, stretch.at, bytes, piece);
        output += bytes;
        within += bytes;
        left -= bytes;
    }
}

static void copy_piece(uint8_t *to, const uint8_t *from, uint32_t bytes, const snug_joined_piece *piece) {
    (void)piece;
    if (to != from) memcpy(to, from, bytes);
}

snug_status snug_concatenate(const snug_call *call) {
    interleave_pieces(call, sizeof(snug_joined_piece), copy_piece);
    return SNUG_OK;
}

static void rescale_piece(uint8_t *to, const uint8_t *from, uint32_t bytes, const snug_joined_piece *piece) {
    const snug_rescaled_piece *p = (const snug_rescaled_piece *)piece;
    float bias = -(float)p->input_zero_point * p->scale;
    for (uint32_t i = 0; i < bytes; i++) {
        float value = roundf((float)(from[i] ^ p->flip) * p->scale + bias) + (float)p->output_zero_point;
        to[i] = (uint8_t)((value >= UINT8_MAX ? UINT8_MAX : value > 0 ? (uint32_t)value : 0) ^ p->flip);
    }
}

snug_status snug_concatenate_rescaled(const snug_call *call) {
    interleave_pieces(call, sizeof(snug_rescaled_piece), rescale_piece);
    return SNUG_OK;
}
