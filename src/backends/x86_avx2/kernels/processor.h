/* Whether this processor can run the AVX2 kernels. */
#ifndef SNUG_BACKENDS_X86_AVX2_KERNELS_PROCESSOR_H
#define SNUG_BACKENDS_X86_AVX2_KERNELS_PROCESSOR_H

#include "kernels/call.h"

bool snug_processor_has_avx2(void);   /* and FMA */
bool snug_processor_has_avx512(void); /* with BW, VL and VNNI */

/* The first step of a compiled program. It has no operands, and fails with SNUG_ERROR_PROCESSOR. */
snug_kernel snug_avx2_check_processor;

#endif
