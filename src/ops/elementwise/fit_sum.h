/* Looks for a cheaper formula that gives exactly the results of an int8 sum. */
#ifndef SNUG_OPS_ELEMENTWISE_FIT_SUM_H
#define SNUG_OPS_ELEMENTWISE_FIT_SUM_H

#include "kernels/portable/arithmetic.h"
#include "kernels/portable/linear_sum.h"

/* True if it found a formula that agrees with snug_add_s8 on all 65,536 pairs of inputs, as it does for most layers.
 * Trying them all is too slow for a device that is loading a model. */
bool snug_fit_linear_sum(const snug_add_params *add, snug_linear_sum_params *linear);

#endif
