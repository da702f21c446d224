/* Elementary functions that give the same bits on every target, for whatever decides an integer result. C libraries
 * differ in their last bits, which is enough to move an entry of a table. */
#ifndef SNUG_KERNELS_ELEMENTARY_H
#define SNUG_KERNELS_ELEMENTARY_H

#include "base/compiler.h"

/* Correctly rounded, but for rare results that lie very near to halfway between two floats. */
float snug_rounded_exp(float x);
float snug_rounded_log(float x);

/* Within 2^-22 of the true value. */
float snug_tanh(float x);
float snug_erfc(float x);

/* The nth root of a positive and finite x, to 45 bits. n is at least 1. */
double snug_nth_root(float x, uint32_t n);

/* For an angle from 0 to 2 pi, to within 2^-57 before the result is rounded. */
double snug_cosine(double angle);
double snug_sine(double angle);

#endif
