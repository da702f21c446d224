/* The inner loops of int8 sums and products, and what runs them over a call. Helium's loops take the same form. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_LINES_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_LINES_H

#include "kernels/layout.h"

#ifndef __ASSEMBLER__
#include "kernels/call.h"

/* Lines of `count` elements, which are end to end in the output. Both operations commute, so `a` is an input that is
 * not one element repeated. */
typedef struct snug_dsp_lines {
    int8_t *out;
    const int8_t *a, *b;
    uint32_t count;
    uint32_t b_step; /* 8, or 0 if `b` points to eight copies of one element */
    uint32_t lines;
    int32_t a_gap, b_gap; /* from the end of a line to the start of the next */
    int32_t terms[7];
} snug_dsp_lines;

typedef void snug_dsp_line_loop(const snug_dsp_lines *lines);

typedef struct snug_dsp_line_method {
    void (*find_terms)(const void *params, uint32_t a, int32_t *terms); /* `a` is the number of that input */
    snug_dsp_line_loop *loop;
    uint32_t params_bytes;
} snug_dsp_line_method;

snug_status snug_dsp_make_lines(const snug_call *call, const snug_dsp_line_method *method);

/* These saturate to int8. The first makes (a * terms[0] + b * terms[1] + terms[2]) >> terms[3]. */
snug_dsp_line_loop snug_dsp_sum_lines;

/* (a + terms[0]) * (b + terms[1]), times 1 + terms[2] / 2^32 and then terms[3] / 2^32, plus terms[4]. The first two
 * terms are in both halves of their words. */
snug_dsp_line_loop snug_dsp_multiply_lines;
#endif

SNUG_FIELD(snug_dsp_lines, out, 0, 4);
SNUG_FIELD(snug_dsp_lines, a, 4, 4);
SNUG_FIELD(snug_dsp_lines, b, 8, 4);
SNUG_FIELD(snug_dsp_lines, count, 12, 4);
SNUG_FIELD(snug_dsp_lines, b_step, 16, 4);
SNUG_FIELD(snug_dsp_lines, lines, 20, 4);
SNUG_FIELD(snug_dsp_lines, a_gap, 24, 4);
SNUG_FIELD(snug_dsp_lines, b_gap, 28, 4);
SNUG_FIELD(snug_dsp_lines, terms, 32, 28);

#endif
