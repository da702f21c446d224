#include "kernels/portable/complex.h"

#include "kernels/broadcast.h"
#include "kernels/map.h"
#include <math.h>

SNUG_MAP_KERNEL(snug_magnitude_c64, snug_map, snug_complex, float, *out = hypotf(x.re, x.im));
SNUG_MAP_KERNEL(snug_real_part_c64, snug_map, snug_complex, float, *out = x.re);
SNUG_MAP_KERNEL(snug_imaginary_part_c64, snug_map, snug_complex, float, *out = x.im);
SNUG_MAP_KERNEL(snug_cast_f32_to_c64, snug_map, float, snug_complex, *out = ((snug_complex){x, 0}));
SNUG_BINARY_KERNEL(snug_multiply_c64, 0, snug_complex, snug_complex, *out = snug_complex_product(a, b));
