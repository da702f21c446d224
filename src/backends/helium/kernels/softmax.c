#include "backends/helium/kernels/softmax.h"

#include "backends/helium/kernels/shares.h"
#include "backends/helium/kernels/target.h"
#include "kernels/portable/softmax.h"
#include "kernels/transcendental.h" /* for shares.S */

#if SNUG_HAVE_HELIUM

SNUG_VECTOR_KERNEL(snug_helium_softmax_by_table_s8, 1, 1,
                   snug_helium_find_shares(output, input, depth, snug_operand(call, 2)));

#endif
