#include "plan/reach.h"

#include "base/for_size.h"

snug_reach snug_fit_reach(uint32_t stride, uint32_t divisor, uint32_t rows, snug_rows_read *read, const void *context) {
    const snug_reach everything = {.stride = 0, .divisor = 1, .start = 0, .extent = UINT32_MAX};
    if (!divisor) return everything;
    int64_t start = INT64_MAX, extent = 1;
    int32_t first, end;
    for (uint32_t row = 0; row < rows; row++) {
        read(context, row, &first, &end);
        int64_t latest = ((int64_t)first + 1) * divisor - 1 - (int64_t)row * stride;
        if (first < end && latest < start) start = latest;
    }
    if (start < INT32_MIN || start > INT32_MAX) return everything;
    /* Follows (row * stride + start) / divisor from row to row, which spares a device the code of 64-bit division. */
    int64_t quotient = snug_divide_down((int32_t)start, divisor);
    uint32_t remainder = (uint32_t)start - (uint32_t)quotient * divisor;
    for (uint32_t row = 0; row < rows; row++) {
        read(context, row, &first, &end);
        if (first < end && end - quotient > extent) extent = end - quotient;
        bool carries = stride % divisor >= divisor - remainder;
        quotient += (int64_t)(stride / divisor) + carries;
        remainder += stride % divisor - (carries ? divisor : 0);
    }
    return extent > INT32_MAX ? everything : (snug_reach){stride, divisor, (int32_t)start, (uint32_t)extent};
}
