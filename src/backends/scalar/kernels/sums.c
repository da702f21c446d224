#include "backends/scalar/kernels/sums.h"

#include "backends/scalar/kernels/dots.h"

void snug_scalar_sum_rows(int32_t *sums, const snug_filter_rows *rows, const int8_t *values, int32_t zero_point) {
    snug_scalar_dots dots;
    dots.input_zero = zero_point;
    for (uint32_t row = 0; row < rows->count; row += SNUG_SCALAR_DOTS) {
        uint32_t count = rows->count - row < SNUG_SCALAR_DOTS ? rows->count - row : SNUG_SCALAR_DOTS;
        if (!row || count < SNUG_SCALAR_DOTS) snug_scalar_aim_dots(&dots, count, rows->step);
        snug_scalar_clear_dots(&dots);
        snug_scalar_add_dots(&dots, values, (const int8_t *)rows->filters + (size_t)row * rows->step, rows->depth);
        for (uint32_t i = 0; i < count; i++) sums[row + i] = snug_wrapping_add(sums[row + i], (int32_t)dots.sums[i]);
    }
}

void snug_scalar_sum_nibble_rows(int32_t *sums, const snug_filter_rows *rows, const int8_t *values,
                                 int32_t zero_point) {
    for (size_t row = 0; row < rows->count; row++) {
        const int8_t *pairs = (const int8_t *)rows->filters + row * rows->step;
        uint32_t sum = 0;
        for (const int8_t *x = values, *end = x + rows->depth; x != end; x += 2, pairs++)
            sum +=
                (uint32_t)((x[0] - zero_point) * snug_scalar_low_nibble(*pairs) + (x[1] - zero_point) * (*pairs >> 4));
        sums[row] = snug_wrapping_add(sums[row], (int32_t)sum);
    }
}
