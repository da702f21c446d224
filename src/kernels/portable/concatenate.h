/* Concatenation: the output takes a piece of each input in turn, again and again.
 * Operands: output, a table of a snug_joined_piece for each input, and the inputs. */
#ifndef SNUG_KERNELS_PORTABLE_CONCATENATE_H
#define SNUG_KERNELS_PORTABLE_CONCATENATE_H

#include "kernels/call.h"
#include "kernels/fixed.h"
#include "kernels/portable/blocks.h"

typedef struct snug_concatenate_params {
    uint32_t row_bytes;
    uint32_t round_bytes; /* one piece of every input */
} snug_concatenate_params;

typedef struct snug_joined_piece {
    uint32_t bytes, input_row_bytes; /* neither is 0 */
} snug_joined_piece;

/* Where an input's piece lies in each round. */
typedef struct snug_piece_place {
    uint32_t start, bytes, round_bytes;
} snug_piece_place;

/* How many of the input's bytes come before a position in the output. */
static inline uint32_t snug_piece_bytes_before(const snug_piece_place *place, uint32_t position) {
    int32_t into_piece = (int32_t)(position % place->round_bytes) - (int32_t)place->start;
    return position / place->round_bytes * place->bytes + (uint32_t)snug_clamp(into_piece, 0, (int32_t)place->bytes);
}

snug_kernel snug_concatenate;

/* The same kernel with a back end's own inner loop. */
snug_status snug_concatenate_with(const snug_call *call, snug_block_copier *copy);

/* For 8-bit inputs that are not quantized as the output is. Signed values are handled as unsigned ones with the top
 * bit flipped, and zero points are given to match. */
typedef struct snug_rescaled_piece {
    snug_joined_piece piece;
    float scale; /* the input's over the output's */
    uint8_t input_zero_point, output_zero_point;
    uint16_t flip;
} snug_rescaled_piece;

snug_kernel snug_concatenate_rescaled;

#endif
