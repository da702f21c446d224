/* Depthwise convolutions. They take a snug_scalar_window_params, and their channels' biases are the model's own.
 * Scratch holds a line for each row of the filter, then a snug_scalar_tap for each tap.
 *
 * A tabled kernel makes a depth multiplier of M in M passes over the input's channels, so its channels, and the
 * weights of each tap, are in that order. A derived kernel takes only a multiplier of 1. */
#ifndef SNUG_BACKENDS_SCALAR_KERNELS_DEPTHWISE_H
#define SNUG_BACKENDS_SCALAR_KERNELS_DEPTHWISE_H

#include "backends/scalar/kernels/lines.h"

snug_kernel snug_scalar_depthwise_s8, snug_scalar_depthwise_derived_s8;

#endif
