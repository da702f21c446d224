/* Turns a convolution into products, by laying out a few output pixels' input at a time in scratch. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_IM2COL_H
#define SNUG_BACKENDS_HELIUM_KERNELS_IM2COL_H

#include "backends/helium/kernels/product.h"
#include "kernels/window.h"

/* A convolution's call. The product's input step is the layout's to set. */
typedef struct snug_helium_convolution {
    const snug_call *call;
    const snug_window *window;
    snug_helium_multiply *multiply;
    int8_t *output, *scratch;
    uint32_t capacity; /* the output pixels that scratch serves */
    snug_helium_product product;
} snug_helium_convolution;

/* Each pixel has an im2col column of its own, in the order of a model's filters: by row, column and channel. */
void snug_helium_convolve_im2col(snug_helium_convolution *job);

/* How to place a vector of a strip's narrow columns at once. */
typedef struct snug_helium_scatter {
    uint32_t columns; /* in a vector; 0 to copy them one at a time */
    uint8_t offsets[SNUG_HELIUM_VECTOR];
} snug_helium_scatter;

/* Neighbours in a row share a strip of input that is ordered by column, row and channel, as their filters must be.
 * Each input value is then copied once for each filter row. The window must not be dilated along x. */
void snug_helium_convolve_strips(snug_helium_convolution *job, const snug_helium_scatter *scatter);

#endif
