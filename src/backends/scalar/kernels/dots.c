#include "backends/scalar/kernels/dots.h"

#include "backends/scalar/kernels/rescale.h"

#if !SNUG_HAVE_ARMV6M
#define DEFINE_SCALAR_DOTS(name, Value, zero_point)                                                 \
    void name(snug_scalar_dots *dots, const Value *values, const int8_t *weights, uint32_t count) { \
        const int8_t *second = weights + dots->filters[0], *third = weights + dots->filters[1];     \
        const int8_t *fourth = weights + dots->filters[2];                                          \
        const int32_t zero = (zero_point);                                                          \
        uint32_t a = dots->sums[0], b = dots->sums[1], c = dots->sums[2], d = dots->sums[3];        \
        _Pragma("GCC unroll 4") for (const Value *end = values + count; values != end; values++) {  \
            int32_t x = *values - zero;                                                             \
            a += (uint32_t)(x * *weights++);                                                        \
            b += (uint32_t)(x * *second++);                                                         \
            c += (uint32_t)(x * *third++);                                                          \
            d += (uint32_t)(x * *fourth++);                                                         \
        }                                                                                           \
        dots->sums[0] = a, dots->sums[1] = b, dots->sums[2] = c, dots->sums[3] = d;                 \
    }

DEFINE_SCALAR_DOTS(snug_scalar_add_dots, int8_t, dots->input_zero)
DEFINE_SCALAR_DOTS(snug_scalar_add_dots_s16, int16_t, 0)

void snug_scalar_add_columns(snug_scalar_dots *dots, const int8_t *values, const int32_t *columns, uint32_t count) {
    uint32_t a = dots->sums[0], b = dots->sums[1], c = dots->sums[2], d = dots->sums[3];
#pragma GCC unroll 4
    for (const int8_t *end = values + count; values != end; values++, columns++) {
        uint32_t x = (uint32_t)*values;
        a += snug_scalar_times(x, *columns);
        b += snug_scalar_times(x, *columns >> 8);
        c += snug_scalar_times(x, *columns >> 16);
        d += snug_scalar_times(x, *columns >> 24);
    }
    dots->sums[0] = a, dots->sums[1] = b, dots->sums[2] = c, dots->sums[3] = d;
}
#endif
