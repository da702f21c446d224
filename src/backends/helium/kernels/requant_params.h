/* Works out biases and multipliers from the model while a layer runs, so that it keeps no table of them. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_REQUANT_PARAMS_H
#define SNUG_BACKENDS_HELIUM_KERNELS_REQUANT_PARAMS_H

#include "backends/helium/kernels/product.h"
#include "kernels/layout.h"

#ifndef __ASSEMBLER__
/* Operands that follow the common ones. The bias may be absent, and so are the filter's scales if it has only one. */
enum { SNUG_HELIUM_BIAS = SNUG_HELIUM_COMMON_OPERANDS, SNUG_HELIUM_SCALES, SNUG_HELIUM_CARRY };

/* A snug_scales (kernels/scales.h) in the form that lanes can use without a branch. */
typedef struct snug_helium_scales {
    uint32_t low, high; /* the ratio's mantissa, doubled; for one scale, `high` is the multiplier's */
    uint32_t threshold; /* the least filter mantissa, as 32 bits, whose multiplier has the higher of two shifts */
    int16_t exponent;   /* gives the lower; for one scale, it is the multiplier's shift */
    uint16_t nudge;
} snug_helium_scales;

typedef struct snug_helium_channels {
    const int32_t *bias;
    const float *filter_scales;
    const snug_helium_scales *scales;
    int32_t sum_weight; /* of the sum that is added to each bias */
} snug_helium_channels;

static inline snug_helium_channels snug_helium_find_channels(const snug_call *call, const snug_helium_scales *scales,
                                                             int32_t sum_weight) {
    return (snug_helium_channels){snug_operand(call, SNUG_HELIUM_BIAS), snug_operand(call, SNUG_HELIUM_SCALES), scales,
                                  sum_weight};
}

typedef struct snug_helium_requant_lists {
    int32_t *sums; /* which become biases */
    int32_t *mantissas;
    int8_t *shifts; /* below -31 for a multiplier too small to keep, which takes any sum to zero */
} snug_helium_requant_lists;

/* For `count` channels from `first` on, at least one. */
void snug_helium_find_requant(const snug_helium_channels *channels, uint32_t first, uint32_t count,
                              const snug_helium_requant_lists *requant);

typedef struct snug_helium_sums {
    const int32_t *sums;
    int8_t *output;
    const snug_helium_quant_params *quant;
} snug_helium_sums;

/* As snug_helium_find_requant, but applies the multipliers at once. */
void snug_helium_finish_sums(const snug_helium_channels *channels, uint32_t first, uint32_t count,
                             const snug_helium_sums *sums);
#endif

SNUG_FIELD(snug_helium_scales, low, 0, 4);
SNUG_FIELD(snug_helium_scales, high, 4, 4);
SNUG_FIELD(snug_helium_scales, threshold, 8, 4);
SNUG_FIELD(snug_helium_scales, exponent, 12, 2);
SNUG_FIELD(snug_helium_scales, nudge, 14, 2);

SNUG_FIELD(snug_helium_channels, bias, 0, 4);
SNUG_FIELD(snug_helium_channels, filter_scales, 4, 4);
SNUG_FIELD(snug_helium_channels, scales, 8, 4);
SNUG_FIELD(snug_helium_channels, sum_weight, 12, 4);

SNUG_FIELD(snug_helium_requant_lists, sums, 0, 4);
SNUG_FIELD(snug_helium_requant_lists, mantissas, 4, 4);
SNUG_FIELD(snug_helium_requant_lists, shifts, 8, 4);

SNUG_FIELD(snug_helium_sums, sums, 0, 4);
SNUG_FIELD(snug_helium_sums, output, 4, 4);
SNUG_FIELD(snug_helium_sums, quant, 8, 4);

#endif
