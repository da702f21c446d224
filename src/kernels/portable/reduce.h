/* Reductions along any set of axes. Operands: the output; the input, row for row; and, when accumulating, the carry.
 *
 * A step either makes its output row for row or, when the outermost axis is reduced, accumulates over the rows of its
 * input. The parameters are those of the arithmetic, if any, followed by a snug_reduction. */
#ifndef SNUG_KERNELS_PORTABLE_REDUCE_H
#define SNUG_KERNELS_PORTABLE_REDUCE_H

#include "kernels/call.h"
#include "kernels/fixed.h"
#include <stddef.h>

/* Neighbouring axes of a kind are merged, so from the innermost outward they alternate: kept, reduced, kept and so on.
 * Past the first two, the outermost goes without saying. */
typedef struct snug_reduction {
    uint32_t input_row;    /* elements */
    uint32_t outputs;      /* elements in a row or, when accumulating, in all */
    uint32_t inner, run;   /* the extents of the first two axes */
    uint16_t rows;         /* when accumulating; otherwise 0 */
    uint8_t output_bytes;  /* in one element */
    uint8_t further_count; /* as many extents follow */
} snug_reduction;

enum { SNUG_KEPT_AXES, SNUG_REDUCED_AXES };

/* The offset, in elements, of a position among the further axes of one kind. */
uint32_t snug_reduction_offset(const snug_reduction *layout, uint32_t kind, uint32_t position);

/* These keep partial results in the output, and take an absent carry. Integers wrap. */
snug_kernel snug_sum_f32, snug_sum_s32, snug_product_f32, snug_product_s32, snug_reduce_all;
snug_kernel snug_reduce_max_f32, snug_reduce_max_s8, snug_reduce_max_u8, snug_reduce_max_s16, snug_reduce_max_s32;
snug_kernel snug_reduce_min_f32, snug_reduce_min_s8, snug_reduce_min_u8, snug_reduce_min_s16, snug_reduce_min_s32;
snug_kernel snug_mean_f32; /* its parameter is the divisor, a float */
snug_kernel snug_mean_s32; /* its parameter is the divisor, a positive int32; the quotient is truncated */

/* A quantized sum or mean. Its carry is an int32 for each output. */
typedef struct snug_sum_params {
    snug_multiplier multiplier;
    int32_t start; /* cancels the inputs' zero points */
    int32_t output_zero_point;
} snug_sum_params;

snug_kernel snug_sum_s8, snug_sum_u8, snug_sum_s16;

/* A call of a quantized sum whose reduced axes are neighbours, as back ends see it: each of some images, which are end
 * to end, becomes one pixel. Totals include the parameters' `start`. */
typedef struct snug_pixel_sums {
    int8_t *output;
    const int8_t *input;
    int32_t *carry; /* NULL if the call both starts and finishes */
    uint32_t images, pixels, channels;
    bool resumes, finishes;
} snug_pixel_sums;

static inline snug_pixel_sums snug_open_pixel_sums(const snug_call *call, uint32_t value_bytes) {
    enum { OUTPUT, INPUT, CARRY };
    const snug_reduction *layout = (const void *)((const snug_sum_params *)call->params + 1);
    uint32_t pixels = layout->input_row / layout->inner * snug_row_count(call);
    return (snug_pixel_sums){.output = snug_first_row(call, OUTPUT, layout->rows ? 0 : layout->outputs * value_bytes),
                             .input = snug_first_row(call, INPUT, layout->input_row * value_bytes),
                             .carry = layout->rows ? snug_operand(call, CARRY) : NULL,
                             .images = layout->rows ? 1 : pixels / layout->run,
                             .pixels = layout->rows ? pixels : layout->run,
                             .channels = layout->inner,
                             .resumes = layout->rows && call->first_row,
                             .finishes = call->end_row >= layout->rows};
}

/* The first position of the extreme, as int32 or int64. These reduce one axis, and never accumulate. */
snug_kernel snug_arg_max_f32, snug_arg_max_s8, snug_arg_max_u8, snug_arg_max_s16, snug_arg_max_s32;
snug_kernel snug_arg_min_f32, snug_arg_min_s8, snug_arg_min_u8, snug_arg_min_s16, snug_arg_min_s32;

#endif
