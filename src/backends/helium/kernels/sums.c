#include "backends/helium/kernels/sums.h"

#include "backends/helium/kernels/direct.h"
#include "backends/helium/kernels/lanes.h"
#include "backends/helium/kernels/panel_loops.h"

#if SNUG_HAVE_HELIUM

static void negate_helium_sums(int32_t *sums, uint32_t count) {
    for (const int32_t *end = sums + count; sums < end; sums += SNUG_HELIUM_GROUP)
        vst1q_s32(sums, vreinterpretq_s32_u32(vsubq_u32(vdupq_n_u32(0), vreinterpretq_u32_s32(vld1q_s32(sums)))));
}

/* For a zero point of -128 the loop subtracts its products. */
void snug_helium_sum_plain(int32_t *sums, const snug_filter_rows *rows, const int8_t *values, int32_t zero_point) {
    snug_helium_product product;
    product.filters = rows->filters;
    product.depth = rows->depth;
    product.filter_step = rows->step;
    product.channels = rows->count;
    product.quant.in_zero = (int8_t)zero_point;
    if (zero_point == INT8_MIN) negate_helium_sums(sums, rows->count);
    snug_helium_accumulate(sums, &product, values, false);
    if (zero_point == INT8_MIN) negate_helium_sums(sums, rows->count);
}

/* -128 has no int8 negative, so for a negative zero point x - zero is taken as -(~x + zero + 1). */
void snug_helium_sum_nibbles(int32_t *sums, const snug_filter_rows *rows, const int8_t *values, int32_t zero_point) {
    snug_helium_nibble_job job;
    job.values = values;
    job.depth = rows->depth;
    job.flip = -(zero_point < 0);
    job.offset = zero_point < 0 ? zero_point + 1 : -zero_point;
    for (uint32_t row = 0; row < rows->count; row += SNUG_HELIUM_GROUP, sums += SNUG_HELIUM_GROUP) {
        for (uint32_t lane = 0; lane < SNUG_HELIUM_GROUP; lane++)
            job.filters[lane] =
                (const uint8_t *)rows->filters + snug_helium_least(row + lane, rows->count - 1) * rows->step;
        int32_t scaled[SNUG_HELIUM_GROUP];
        snug_helium_sum_nibble_group(scaled, &job);
        vst1q_s32(sums, vmlaq_n_s32(vld1q_s32(sums), vshrq_n_s32(vld1q_s32(scaled), 4), job.flip | 1));
    }
}
#endif
