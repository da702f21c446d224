/* Concatenation: the output takes a piece of each input in turn, again and again.
 * Operands: output, a table of a snug_joined_piece for each input, and the inputs. */
#ifndef SNUG_KERNELS_PORTABLE_CONCATENATE_H
#define SNUG_KERNELS_PORTABLE_CONCATENATE_H

#include "kernels/call.h"

typedef struct snug_concatenate_params {
    uint32_t row_bytes;
    uint32_t round_bytes; /* one piece of every input */
} snug_concatenate_params;

typedef struct snug_joined_piece {
    uint32_t bytes, input_row_bytes; /* neither is 0 */
} snug_joined_piece;

snug_kernel snug_concatenate;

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
