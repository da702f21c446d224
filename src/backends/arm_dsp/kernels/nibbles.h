/* A run of one vector times two int4 filters, which are read as they are stored. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_NIBBLES_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_NIBBLES_H

#include "kernels/layout.h"

#ifndef __ASSEMBLER__
#include <stdint.h>

typedef struct snug_dsp_nibble_run {
    const void *filter;
    uint32_t step;              /* to the second filter */
    const int8_t *values, *end; /* a multiple of 8 apart, from 8 to 256 */
    uint32_t offsets;           /* added to each two values */
} snug_dsp_nibble_run;

/* Adds to two sums. */
void snug_dsp_add_nibble_run(int32_t *sums, const snug_dsp_nibble_run *run);
#endif

SNUG_FIELD(snug_dsp_nibble_run, filter, 0, 4);
SNUG_FIELD(snug_dsp_nibble_run, step, 4, 4);
SNUG_FIELD(snug_dsp_nibble_run, values, 8, 4);
SNUG_FIELD(snug_dsp_nibble_run, end, 12, 4);
SNUG_FIELD(snug_dsp_nibble_run, offsets, 16, 4);

#endif
