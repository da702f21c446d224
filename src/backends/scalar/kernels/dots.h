/* Multiplies one vector by four filters, all as they are stored and at any address. */
#ifndef SNUG_BACKENDS_SCALAR_KERNELS_DOTS_H
#define SNUG_BACKENDS_SCALAR_KERNELS_DOTS_H

#include "backends/scalar/kernels/target.h"
#include "kernels/layout.h"

#ifndef __ASSEMBLER__
#include <stdint.h>

enum { SNUG_SCALAR_DOTS = 4 };

typedef struct snug_scalar_dots {
    uint32_t sums[SNUG_SCALAR_DOTS];
    int32_t input_zero;
    uint32_t filters[SNUG_SCALAR_DOTS - 1]; /* the distances of the others from the first */
} snug_scalar_dots;

/* For the first four of `count` filters, at least one, that are `step` bytes apart. Spare lanes repeat the first. */
static inline void snug_scalar_aim_dots(snug_scalar_dots *dots, uint32_t count, uint32_t step) {
    for (uint32_t lane = 1; lane < SNUG_SCALAR_DOTS; lane++) dots->filters[lane - 1] = lane < count ? lane * step : 0;
}

static inline void snug_scalar_clear_dots(snug_scalar_dots *dots) {
    dots->sums[0] = dots->sums[1] = dots->sums[2] = dots->sums[3] = 0;
}

/* Adds the products of `count` values, at least one, to the sums. */
void snug_scalar_add_dots(snug_scalar_dots *dots, const int8_t *values, const int8_t *weights, uint32_t count);

/* The same for int16 values, which have no zero point. */
void snug_scalar_add_dots_s16(snug_scalar_dots *dots, const int16_t *values, const int8_t *weights, uint32_t count);

/* The same for filters that are packed as columns: a word for each value, with a byte of each filter, of which the
 * lower three are raised by 128. The zero point is not used.
 *
 * Sum k gains each value times its word shifted right by k bytes. That takes no more than a shift to unpack a weight,
 * and leaves each sum mixed with those above it. */
void snug_scalar_add_columns(snug_scalar_dots *dots, const int8_t *values, const int32_t *columns, uint32_t count);
#endif

SNUG_FIELD(snug_scalar_dots, sums, 0, 16);
SNUG_FIELD(snug_scalar_dots, input_zero, 16, 4);
SNUG_FIELD(snug_scalar_dots, filters, 20, 12);

#endif
