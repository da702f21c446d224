/* RunningMedian: each element of the int8 output is the median of that element of the input over the last few invokes.
 * Its custom options are one byte, the odd number of invokes. Before the first, the input counts as 0. */
#ifndef RUNNING_MEDIAN_H
#define RUNNING_MEDIAN_H

#include <snug/kernel.h>

extern const snug_custom_operator running_median;

#endif
