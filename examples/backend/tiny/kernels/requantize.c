#include "backends/tiny/kernels/requantize.h"

#include "backends/tiny/kernels/target.h"

#if SNUG_HAVE_TINY
SNUG_MAP_KERNEL(snug_tiny_shift_bytes, snug_requantize_params, uint8_t, int8_t, *out = (int8_t)(x + INT8_MIN));
#endif
