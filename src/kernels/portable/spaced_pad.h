/* Padding that may also go between elements, or cut them off. Operands: output, input, and the value to pad with. */
#ifndef SNUG_KERNELS_PORTABLE_SPACED_PAD_H
#define SNUG_KERNELS_PORTABLE_SPACED_PAD_H

#include "kernels/portable/pad.h"

/* Index i of the input's `inside` goes to before + i * step, if that is one of the output's `extent`. */
typedef struct snug_spaced_axis {
    int32_t before;
    uint32_t step, inside, extent;
} snug_spaced_axis;

typedef struct snug_spaced_pad_params {
    snug_move move;
    uint32_t block_bytes; /* the unpadded inner axes */
    uint16_t rank, element_bytes;
    snug_spaced_axis axes[SNUG_MAX_PAD_AXES]; /* innermost first; `rank` are stored, at least one */
} snug_spaced_pad_params;

snug_run_finder snug_find_spaced_run;
snug_kernel snug_pad_spaced;

#endif
