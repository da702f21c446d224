/* Functions from int16 to int16 as straight lines between 513 evenly spaced knots. */
#ifndef SNUG_KERNELS_LUT16_H
#define SNUG_KERNELS_LUT16_H

#include <stdint.h>

enum { SNUG_KNOT_BITS = 7, SNUG_KNOTS = (1 << (16 - SNUG_KNOT_BITS)) + 1 };

typedef float snug_real_function(float x);

/* C libraries disagree in the last bit of expf and logf, which can move a knot. These round a double instead. */
snug_real_function snug_rounded_exp, snug_rounded_log;

/* The quantization of a function's argument and result. */
typedef struct snug_curve {
    float input_scale, output_scale;
    int16_t input_zero_point, output_zero_point;
} snug_curve;

/* A knot: the function's value, moved by half of the error that the line to the next knot has at its middle. Values
 * that are NaN or minus infinity count as the output's lowest. */
int16_t snug_place_knot(const snug_curve *curve, snug_real_function *function, uint32_t knot);

/* snug_place_knot's results for e^x over [-10, 0] and for 1 / (1 + x) over [0, 1], with a scale of 2 / 65535. They are
 * stored so that softmax needs neither RAM nor a particular libm. */
extern const int16_t snug_exp_knots[SNUG_KNOTS], snug_reciprocal_knots[SNUG_KNOTS];

static inline uint32_t snug_knot_below(int32_t x) { return (uint32_t)(x - INT16_MIN) >> SNUG_KNOT_BITS; }

/* As in the reference kernels, a rise of more than half the range wraps. Only a curve near a pole has one. */
static inline int16_t snug_between_knots(int16_t below, int16_t above, int32_t x) {
    int32_t along = x & ((1 << SNUG_KNOT_BITS) - 1);
    return (int16_t)(below + (((int16_t)(above - below) * along + (1 << (SNUG_KNOT_BITS - 1))) >> SNUG_KNOT_BITS));
}

static inline int16_t snug_follow_knots(const int16_t *knots, int32_t x) {
    return snug_between_knots(knots[snug_knot_below(x)], knots[snug_knot_below(x) + 1], x);
}

#endif
