/* Functions from int16 to int16 as straight lines between 513 evenly spaced entries. */
#ifndef SNUG_KERNELS_LUT16_H
#define SNUG_KERNELS_LUT16_H

#include "base/compiler.h"
#include <stdint.h>

enum { SNUG_LUT16_STEP_BITS = 7, SNUG_LUT16_ENTRIES = (1 << (16 - SNUG_LUT16_STEP_BITS)) + 1 };

typedef float snug_real_function(float x);

/* The quantization of a function's argument and result. */
typedef struct snug_curve {
    float input_scale, output_scale;
    int16_t input_zero_point, output_zero_point;
} snug_curve;

/* An entry: the function's value, moved by half of the error that the line to the next entry has at its middle. Values
 * that are NaN or minus infinity count as the output's lowest. */
typedef int16_t snug_lut16_placer(const snug_curve *curve, snug_real_function *function, uint32_t entry);

/* As in reference kernels that were built to fuse multiplication and addition, and as in those that were not. */
snug_lut16_placer snug_lut16_entry, snug_unfused_lut16_entry;

/* snug_lut16_entry's results for e^x over [-10, 0] and for 1 / (1 + x) over [0, 1], with a scale of 2 / 65535. They are
 * stored so that softmax needs neither RAM nor a particular libm. */
extern const int16_t snug_exp_lut16[SNUG_LUT16_ENTRIES], snug_reciprocal_lut16[SNUG_LUT16_ENTRIES];

static inline uint32_t snug_lut16_index(int32_t x) { return (uint32_t)(x - INT16_MIN) >> SNUG_LUT16_STEP_BITS; }

/* As in the reference kernels, a rise of more than half the range wraps. Only a curve near a pole has one. */
static inline int16_t snug_lut16_interpolate(int16_t below, int16_t above, int32_t x) {
    int32_t along = x & ((1 << SNUG_LUT16_STEP_BITS) - 1);
    return (int16_t)(below +
                     (((int16_t)(above - below) * along + (1 << (SNUG_LUT16_STEP_BITS - 1))) >> SNUG_LUT16_STEP_BITS));
}

static inline int16_t snug_lut16_look_up(const int16_t *lut16, int32_t x) {
    return snug_lut16_interpolate(lut16[snug_lut16_index(x)], lut16[snug_lut16_index(x) + 1], x);
}

#endif
