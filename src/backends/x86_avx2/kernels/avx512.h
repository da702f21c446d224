/* The int8 inner loops again, for processors with AVX-512 and VNNI.
 * Only a loaded model uses them, since a compiled one may run on another machine. */
#ifndef SNUG_BACKENDS_X86_AVX2_KERNELS_AVX512_H
#define SNUG_BACKENDS_X86_AVX2_KERNELS_AVX512_H

#include "backends/x86_avx2/kernels/packed.h"
#include <stddef.h>

/* Makes the first `pixels` outputs of a band that a packed int8 kernel has staged. */
void snug_avx512_run_band(const snug_call *call, bool depthwise, const uint8_t *band, size_t pixels, uint8_t *out);

enum { SNUG_AVX512_DOTS = 8 };

/* The sums of (input + 128) * weight, for filters that lie end to end. `count` is a multiple of SNUG_AVX512_DOTS. */
void snug_avx512_dots(const uint8_t *input, const uint8_t *filters, size_t depth, size_t count, int32_t *sums);

#endif
