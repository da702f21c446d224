/* Movement that adds or removes borders. Operands: output, input and, for snug_pad_with_value, the value. */
#ifndef SNUG_KERNELS_PORTABLE_PAD_H
#define SNUG_KERNELS_PORTABLE_PAD_H

#include "kernels/portable/move.h"

enum { SNUG_MAX_PAD_AXES = 8 };

/* Of an output axis's `extent` indices, `inside` come from the input, starting at `before`. */
typedef struct snug_pad_axis {
    uint32_t before, inside, extent;
} snug_pad_axis;

typedef struct snug_pad_params {
    snug_move move;
    uint32_t block_bytes; /* the unpadded inner axes */
    uint8_t rank, element_bytes;
    uint8_t zero_point;                    /* the first byte of snug_pad's value, whose others are 0 */
    uint8_t repeats_edge;                  /* for snug_mirror_pad */
    snug_pad_axis axes[SNUG_MAX_PAD_AXES]; /* innermost first, up to the last that is padded; `rank` are stored */
} snug_pad_params;

snug_run_finder snug_find_pad_run, snug_find_mirror_run;
snug_kernel snug_pad, snug_pad_with_value, snug_mirror_pad;

/* An axis of an image that is cut into blocks, whose pixels are dealt out to separate, smaller images. */
typedef struct snug_dealt_axis {
    uint32_t extent, dealt_extent, block;
    uint32_t before; /* the padding or the crop */
} snug_dealt_axis;

typedef struct snug_batch_space_params {
    snug_move move;
    uint32_t pixel_bytes, images; /* before dealing */
    snug_dealt_axis y, x;
    uint16_t element_bytes, zero_point;
} snug_batch_space_params;

snug_kernel snug_space_to_batch, snug_batch_to_space;

#endif
