/* Counts from a start in even steps. The only operand is the output. These run in one row. */
#ifndef SNUG_KERNELS_PORTABLE_RANGE_H
#define SNUG_KERNELS_PORTABLE_RANGE_H

#include "kernels/call.h"
#include "kernels/elements.h"

typedef struct snug_real_range_params {
    uint32_t count;
    float start, step;
} snug_real_range_params;

/* Each value is the last plus the step, so rounding builds up as in LiteRT. */
snug_kernel snug_range_f32;

typedef struct snug_integer_range_params {
    uint32_t count, element_bytes; /* 4 or 8 */
    snug_words start, step;
} snug_integer_range_params;

snug_kernel snug_range_of_integers;

#endif
