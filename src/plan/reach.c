#include "plan/reach.h"

static int64_t floor_quotient(int64_t dividend, uint32_t divisor) {
    if (divisor == 1) return dividend;
    return (dividend < 0 ? dividend - (divisor - 1) : dividend) / divisor;
}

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
    for (uint32_t row = 0; row < rows; row++) {
        read(context, row, &first, &end);
        int64_t needed = end - floor_quotient((int64_t)row * stride + start, divisor);
        if (first < end && needed > extent) extent = needed;
    }
    return extent > INT32_MAX ? everything : (snug_reach){stride, divisor, (int32_t)start, (uint32_t)extent};
}
