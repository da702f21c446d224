/* The Helium override of snug_softmax_by_table_s8. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_SOFTMAX_H
#define SNUG_BACKENDS_HELIUM_KERNELS_SOFTMAX_H

#include "kernels/call.h"

snug_kernel snug_helium_softmax_by_table_s8;

#endif
