/* The inner loops that panels need beside those of direct.h. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_PANEL_LOOPS_H
#define SNUG_BACKENDS_HELIUM_KERNELS_PANEL_LOOPS_H

#include "backends/helium/kernels/product.h"
#include "kernels/layout.h"

#ifndef __ASSEMBLER__
/* Writes `count` int4 weights as bytes. The count is even, and not 0. */
void snug_helium_unpack_nibbles(int8_t *to, const void *from, uint32_t count);

/* A group of filters with a zero point, times vectors. That zero point weighs each vector's total. */
typedef struct snug_helium_offset_job {
    int32_t biases[SNUG_HELIUM_GROUP];
    const int8_t *filters[SNUG_HELIUM_GROUP];
    int32_t first_total; /* to which a vector's values are added */
    uint32_t input_step, output_step;
    uint32_t depth, channels; /* of the group; both are at least 1 */
    int32_t total_weight;
    const int32_t *mantissas;
    const int8_t *shifts;
    snug_helium_quant_params quant;
} snug_helium_offset_job;

void snug_helium_multiply_offset(const int8_t *input, int8_t *output, uint32_t count,
                                 const snug_helium_offset_job *job);

/* A vector and four filters of int4. Each value is first xored with `flip`, and then `offset` is added to it. */
typedef struct snug_helium_nibble_job {
    const void *filters[SNUG_HELIUM_GROUP];
    const int8_t *values;
    uint32_t depth; /* even, and not 0 */
    int32_t flip, offset;
} snug_helium_nibble_job;

/* Stores 16 times each filter's sum. */
void snug_helium_sum_nibble_group(int32_t *sums, const snug_helium_nibble_job *job);

#ifdef SNUG_HELIUM_FLOATS
/* A snug_half_dots. */
void snug_helium_half_dots(float *sums, const void *const *filters, const float *values, uint32_t depth);
#endif
#endif

SNUG_FIELD(snug_helium_offset_job, biases, 0, 16);
SNUG_FIELD(snug_helium_offset_job, filters, 16, 16);
SNUG_FIELD(snug_helium_offset_job, first_total, 32, 4);
SNUG_FIELD(snug_helium_offset_job, input_step, 36, 4);
SNUG_FIELD(snug_helium_offset_job, output_step, 40, 4);
SNUG_FIELD(snug_helium_offset_job, depth, 44, 4);
SNUG_FIELD(snug_helium_offset_job, channels, 48, 4);
SNUG_FIELD(snug_helium_offset_job, total_weight, 52, 4);
SNUG_FIELD(snug_helium_offset_job, mantissas, 56, 4);
SNUG_FIELD(snug_helium_offset_job, shifts, 60, 4);
SNUG_FIELD(snug_helium_offset_job, quant, 64, 4);

SNUG_FIELD(snug_helium_nibble_job, filters, 0, 16);
SNUG_FIELD(snug_helium_nibble_job, values, 16, 4);
SNUG_FIELD(snug_helium_nibble_job, depth, 20, 4);
SNUG_FIELD(snug_helium_nibble_job, flip, 24, 4);
SNUG_FIELD(snug_helium_nibble_job, offset, 28, 4);

#endif
