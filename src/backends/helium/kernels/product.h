/* A product of int8 pixels and filters, which is what convolution and dense layers come down to. Every multiplier
 * that the Helium kernels apply must be below a half. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_PRODUCT_H
#define SNUG_BACKENDS_HELIUM_KERNELS_PRODUCT_H

#include "backends/helium/kernels/target.h"
#include "kernels/layout.h"

#ifndef __ASSEMBLER__
#include "kernels/call.h"

enum {
    SNUG_HELIUM_VECTOR = 16, /* bytes */
    SNUG_HELIUM_GROUP = 4    /* filters that are multiplied together */
};

typedef struct snug_helium_quant_params {
    int8_t in_zero, out_zero, min, max;
} snug_helium_quant_params;

typedef struct snug_helium_s16_clamp {
    int16_t min, max;
} snug_helium_s16_clamp;

/* What takes a group's sums of stored inputs to the output's scale. The input's zero point is folded into the bias. */
typedef struct snug_helium_requant {
    int32_t bias[SNUG_HELIUM_GROUP], mantissa[SNUG_HELIUM_GROUP];
    int8_t shift[SNUG_HELIUM_GROUP];
} snug_helium_requant;

/* Steps are in bytes. */
typedef struct snug_helium_product {
    const void *filters;
    union {
        int32_t *requant;      /* for whole groups, the biases, then mantissas, then shifts; not for packed filters */
        const snug_call *call; /* for int16 pixels, whose requantization parameters are found as they are needed */
        snug_helium_s16_clamp s16_clamp; /* for int16 pixels and packed filters */
    };
    uint32_t depth;       /* of a pixel in bytes, and for int8 pixels of a filter; at least 1 */
    uint32_t filter_step; /* to the next filter, or to the end of packed ones */
    uint32_t input_step, output_step;
    union {
        uint32_t channels; /* at least 1; packed filters need none */
        const void *own;   /* for shared filters: the rest of their groups */
    };
    snug_helium_quant_params quant;
} snug_helium_product;

/* `pixels` is at least 1. */
typedef void snug_helium_multiply(const int8_t *input, int8_t *output, uint32_t pixels,
                                  const snug_helium_product *product);

/* The operands that every Helium layer starts with. */
enum { SNUG_HELIUM_OUTPUT, SNUG_HELIUM_INPUT, SNUG_HELIUM_FILTERS, SNUG_HELIUM_SCRATCH, SNUG_HELIUM_COMMON_OPERANDS };

static inline uint32_t snug_helium_vectors(uint32_t bytes) {
    return (bytes + SNUG_HELIUM_VECTOR - 1) / SNUG_HELIUM_VECTOR;
}

static inline uint32_t snug_helium_groups(uint32_t channels) {
    return (channels + SNUG_HELIUM_GROUP - 1) / SNUG_HELIUM_GROUP;
}

static inline uint32_t snug_helium_least(uint32_t a, uint32_t b) { return a < b ? a : b; }
#endif

SNUG_FIELD(snug_helium_quant_params, in_zero, 0, 1);
SNUG_FIELD(snug_helium_quant_params, out_zero, 1, 1);
SNUG_FIELD(snug_helium_quant_params, min, 2, 1);
SNUG_FIELD(snug_helium_quant_params, max, 3, 1);

SNUG_FIELD(snug_helium_s16_clamp, min, 0, 2);
SNUG_FIELD(snug_helium_s16_clamp, max, 2, 2);

SNUG_FIELD(snug_helium_requant, bias, 0, 16);
SNUG_FIELD(snug_helium_requant, mantissa, 16, 16);
SNUG_FIELD(snug_helium_requant, shift, 32, 4);
SNUG_SIZE(snug_helium_requant, 36);

SNUG_FIELD(snug_helium_product, filters, 0, 4);
SNUG_FIELD(snug_helium_product, requant, 4, 4);
SNUG_FIELD(snug_helium_product, s16_clamp, 4, 4);
SNUG_FIELD(snug_helium_product, depth, 8, 4);
SNUG_FIELD(snug_helium_product, filter_step, 12, 4);
SNUG_FIELD(snug_helium_product, input_step, 16, 4);
SNUG_FIELD(snug_helium_product, output_step, 20, 4);
SNUG_FIELD(snug_helium_product, channels, 24, 4);
SNUG_FIELD(snug_helium_product, own, 24, 4);
SNUG_FIELD(snug_helium_product, quant, 28, 4);

#endif
