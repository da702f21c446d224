/* Helium's inner loops for int8 sums and products. The output's limits are terms[5] and terms[6]. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_VECTOR_LINES_H
#define SNUG_BACKENDS_HELIUM_KERNELS_VECTOR_LINES_H

#include "backends/arm_dsp/kernels/lines.h"

#ifndef __ASSEMBLER__
/* (a * terms[4] + b * terms[1] + terms[0]) * terms[2] / 2^31, rounded down. */
snug_dsp_line_loop snug_helium_sum_lines;

/* (a + terms[0]) * (b + terms[1]), times terms[2] and then terms[4] in Q31, plus terms[3]. */
snug_dsp_line_loop snug_helium_multiply_lines;
#endif

#endif
