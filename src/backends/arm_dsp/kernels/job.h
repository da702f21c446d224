/* What the Arm DSP kernels for int8 layers have in common.
 *
 * Most come in two forms. A packed kernel reads one table that holds weights, biases and multipliers in the order of
 * use, with the input's zero point folded into the biases. Its shared variant reads the weights from a table of their
 * own. A plain kernel reads weights and biases where the model has them. All of them load words from any address, so
 * the core must not trap unaligned accesses. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_JOB_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_JOB_H

#include "backends/arm_dsp/kernels/target.h"
#include "kernels/layout.h"

#ifndef __ASSEMBLER__
#include "kernels/call.h"
#include "kernels/scales.h"

/* Kernels are specialised from one body, so that a compiled model links only the loops that it uses. Their parts are
 * kept apart where one frame for all would take more stack. */
#define SNUG_DSP_INLINE static inline __attribute__((always_inline))
#define SNUG_DSP_APART static __attribute__((noinline))

/* Every kernel's operands. A packed kernel has none after its weights, and a shared one only the rest of its table, as
 * its bias. */
enum { SNUG_DSP_OUTPUT, SNUG_DSP_INPUT, SNUG_DSP_SCRATCH, SNUG_DSP_WEIGHTS, SNUG_DSP_BIAS, SNUG_DSP_SCALES };

/* Channels are made, and values read, this many at a time. */
enum { SNUG_DSP_LANES = 4 };

/* A multiplier in [0, 1/2), as the operands of two rounding multiplications that each keep their high word. */
typedef struct snug_dsp_multiplier {
    int32_t excess; /* 2 * mantissa - 2^32 */
    int32_t power;  /* -2^(32 + shift) */
} snug_dsp_multiplier;

static inline bool snug_dsp_has_multiplier(snug_multiplier by) {
    return by.mantissa == 0 || (by.mantissa > 0 && by.shift < 0);
}

static inline snug_dsp_multiplier snug_dsp_make_multiplier(snug_multiplier by) {
    if (!by.mantissa) return (snug_dsp_multiplier){0, 0};
    return (snug_dsp_multiplier){snug_wrapping_shift_left(by.mantissa, 1), snug_wrapping_shift_left(-1, by.shift & 31)};
}

#if SNUG_HAVE_ARM_DSP
static inline int8_t snug_dsp_apply_multiplier(int32_t sum, snug_dsp_multiplier multiplier, int32_t zero) {
    __asm__("smmlar %0, %0, %1, %0\n\tadd %0, %0, %0, asr #31\n\tsmmlsr %0, %0, %2, %3\n\tssat %0, #8, %0"
            : "+&r"(sum)
            : "r"(multiplier.excess), "r"(multiplier.power), "r"(zero)
            : "cc");
    return (int8_t)sum;
}

/* snug_rescale, plus a term. */
static inline int32_t snug_dsp_rescale(int32_t sum, snug_dsp_multiplier multiplier, int32_t plus) {
    __asm__("smmlar %0, %0, %1, %0\n\tadd %0, %0, %0, asr #31\n\tsmmlsr %0, %0, %2, %3"
            : "+&r"(sum)
            : "r"(multiplier.excess), "r"(multiplier.power), "r"(plus));
    return sum;
}

/* Adds bytes 0 and 2 of a word to the halves of `even`, and the others to those of `odd`. */
SNUG_DSP_INLINE void snug_dsp_add_lanes(uint32_t *even, uint32_t *odd, uint32_t word) {
    __asm__("sxtab16 %0, %0, %2\n\tsxtab16 %1, %1, %2, ror #8" : "+&r"(*even), "+r"(*odd) : "r"(word));
}
#endif

typedef struct snug_dsp_shape {
    uint16_t depth;    /* the values in a filter; for a depthwise layer, the input's channels */
    uint16_t channels; /* of the output */
    int8_t input_zero, output_zero;
    int8_t min, max;
} snug_dsp_shape;

/* One output channel of a 16-bit layer. A wide result is (start + sum * weight) >> bits, which is snug_rescale_wide
 * with the bias and the rounding folded into `start`. A narrow one is start + sum, rescaled by {weight, bits}. */
typedef struct snug_dsp_lane {
    uint64_t start;
    int32_t weight, bits;
} snug_dsp_lane;

typedef struct snug_dsp_s16_params snug_dsp_s16_params;

/* A layer as the inner loops see it. */
typedef struct snug_dsp_job {
    const snug_dsp_shape *shape;
    const void *weights;
    int8_t *scratch;
    union {
        uint32_t tap_pairs; /* for packed depthwise kernels: see taps.h */
        const void *own;    /* for shared kernels: the heads and tails of products.h */
        struct {            /* for plain kernels */
            const int32_t *bias;
            const snug_dsp_multiplier *multipliers;
        };
        struct { /* for 16-bit ones */
            union {
                const snug_call *call;
                const snug_dsp_lane *lanes; /* for their assembly */
            };
            const snug_dsp_s16_params *s16;
        };
    };
} snug_dsp_job;

/* A plain kernel's scales are a table of multipliers if their kind is SNUG_SCALES_TABLE. Otherwise each call works the
 * multipliers out into this many bytes at the start of its scratch. */
static inline uint32_t snug_dsp_multiplier_bytes(const snug_scales *scales, uint32_t channels) {
    return scales->source == SNUG_SCALES_TABLE ? 0 : channels * (uint32_t)sizeof(snug_dsp_multiplier);
}

/* Fills a job from a call whose parameters start with their shape, and are followed by `tail`: for a plain kernel, its
 * scales. */
typedef void snug_dsp_opener(const snug_call *call, const void *tail, snug_dsp_job *job);
snug_dsp_opener snug_dsp_open_packed, snug_dsp_open_shared, snug_dsp_open_plain;

/* The inner loops only saturate to int8. This narrows their results to the layer's own range. */
void snug_dsp_narrow(int8_t *values, uint32_t count, int32_t min, int32_t max);

static inline void snug_dsp_clamp_to(int8_t *values, uint32_t count, int32_t min, int32_t max) {
    if (max - min != UINT8_MAX) snug_dsp_narrow(values, count, min, max);
}

static inline void snug_dsp_clamp(const snug_dsp_shape *shape, int8_t *values, uint32_t count) {
    snug_dsp_clamp_to(values, count, shape->min, shape->max);
}

/* Sets at least `bytes` bytes, a word at a time: up to three more. */
void snug_dsp_fill(int8_t *to, int8_t value, uint32_t bytes);
#endif

SNUG_FIELD(snug_dsp_multiplier, excess, 0, 4);
SNUG_FIELD(snug_dsp_multiplier, power, 4, 4);
SNUG_SIZE(snug_dsp_multiplier, 8);

SNUG_FIELD(snug_dsp_shape, depth, 0, 2);
SNUG_FIELD(snug_dsp_shape, channels, 2, 2);
SNUG_FIELD(snug_dsp_shape, input_zero, 4, 1);
SNUG_FIELD(snug_dsp_shape, output_zero, 5, 1);

SNUG_FIELD(snug_dsp_lane, start, 0, 8);
SNUG_FIELD(snug_dsp_lane, weight, 8, 4);
SNUG_FIELD(snug_dsp_lane, bits, 12, 4);
SNUG_SIZE(snug_dsp_lane, 16);

SNUG_FIELD(snug_dsp_job, shape, 0, 4);
SNUG_FIELD(snug_dsp_job, weights, 4, 4);
SNUG_FIELD(snug_dsp_job, scratch, 8, 4);
SNUG_FIELD(snug_dsp_job, bias, 12, 4);
SNUG_FIELD(snug_dsp_job, tap_pairs, 12, 4);
SNUG_FIELD(snug_dsp_job, own, 12, 4);
SNUG_FIELD(snug_dsp_job, lanes, 12, 4);
SNUG_FIELD(snug_dsp_job, multipliers, 16, 4);

#endif
