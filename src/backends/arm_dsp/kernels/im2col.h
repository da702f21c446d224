/* Gathers the windows of a convolution into vectors. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_IM2COL_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_IM2COL_H

#include "kernels/layout.h"

#ifndef __ASSEMBLER__
#include <stdint.h>

/* For each pixel, `bytes` are copied from `offset` in each line to places `line_step` apart. Nothing here is empty. */
typedef struct snug_dsp_im2col {
    const int8_t *const *lines;
    uint32_t offset_step; /* from one pixel to the next */
    uint32_t skip;        /* added to the destination after a pixel's last line_step */
    const int8_t *const *lines_end;
    uint32_t offset, bytes, line_step;
    uint32_t unit; /* a multiple of 4 only if every distance here is */
} snug_dsp_im2col;

void snug_dsp_copy_im2col(int8_t *to, const snug_dsp_im2col *im2col, uint32_t pixels);
#endif

SNUG_FIELD(snug_dsp_im2col, lines, 0, 4);
SNUG_FIELD(snug_dsp_im2col, offset_step, 4, 4);
SNUG_FIELD(snug_dsp_im2col, skip, 8, 4);
SNUG_FIELD(snug_dsp_im2col, lines_end, 12, 4);
SNUG_FIELD(snug_dsp_im2col, offset, 16, 4);
SNUG_FIELD(snug_dsp_im2col, bytes, 20, 4);
SNUG_FIELD(snug_dsp_im2col, line_step, 24, 4);
SNUG_FIELD(snug_dsp_im2col, unit, 28, 4);

#endif
