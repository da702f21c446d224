/* The softmax of one int8 vector. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_SHARES_H
#define SNUG_BACKENDS_HELIUM_KERNELS_SHARES_H

#include <stdint.h>

/* `weights` is the table of snug_tabulate_softmax. The output may be the input. */
void snug_helium_find_shares(int8_t *out, const int8_t *in, uint32_t depth, const int32_t *weights);

#endif
