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
    uint32_t capacity;                /* the output pixels that scratch serves */
    uint16_t first_channel, channels; /* of the input, which for im2col columns may be one group's */
    snug_helium_product product;
} snug_helium_convolution;

static inline void snug_helium_begin_convolution(snug_helium_convolution *job, const snug_call *call,
                                                 const snug_window *window, snug_helium_multiply *multiply,
                                                 uint32_t capacity) {
    job->call = call;
    job->window = window;
    job->multiply = multiply;
    job->capacity = capacity;
    job->first_channel = 0;
    job->channels = window->in_channels;
}

/* True if each output row is one pixel, made from whole input rows, as for a signal along time. */
static inline bool snug_helium_is_signal(const snug_window *window) {
    return window->out_width == 1 && window->in_width == window->filter_width && !window->pad_left &&
           (window->dilation_x == 1 || window->filter_width == 1);
}

/* From one im2col column of `depth` bytes to the next, without groups. A signal's overlap, as its windows do. */
static inline uint32_t snug_helium_column_step(const snug_window *window, uint32_t depth) {
    bool overlap = snug_helium_is_signal(window) && window->dilation_y == 1 && window->stride_y < window->filter_height;
    return overlap ? depth / window->filter_height * window->stride_y : depth;
}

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
