#include "backends/arm_dsp/kernels/lstm.h"

#include "backends/arm_dsp/kernels/dots.h"

#if SNUG_HAVE_ARM_DSP
#include "backends/arm_dsp/kernels/packed_sums.h"
#include "backends/arm_dsp/kernels/sums.h"
#include "kernels/portable/lstm_blocks.h"

static void add_to_dsp_gate(int16_t *gate, const int32_t *sums, snug_multiplier by, uint32_t count) {
    if (!snug_dsp_has_multiplier(by)) {
        snug_add_to_gate(gate, sums, by, count);
        return;
    }
    const snug_dsp_multiplier multiplier = snug_dsp_make_multiplier(by);
    for (const int32_t *end = sums + count; sums != end; sums++, gate++) {
        int32_t sum = *sums;
        __asm__("smmlar %0, %0, %1, %0\n\tadd %0, %0, %0, asr #31\n\tsmmlsr %0, %0, %2, %3\n\t"
                "ssat %0, #16, %0\n\tqadd16 %0, %0, %4"
                : "+&r"(sum)
                : "r"(multiplier.excess), "r"(multiplier.power), "r"(0), "r"((int32_t)*gate)
                : "cc");
        *gate = (int16_t)sum;
    }
}

static void weigh_dsp_plain_set(int16_t *gate, const snug_lstm_set *set) {
    int32_t sums[SNUG_LSTM_BLOCK];
    snug_start_lstm_sums(set, sums);
    snug_dsp_sum_plain(sums, &set->rows, set->values, set->zero_point);
    add_to_dsp_gate(gate, sums, set->multiplier, set->rows.count);
}

static void weigh_dsp_packed_set(int16_t *gate, const snug_lstm_set *set) {
    int32_t sums[SNUG_LSTM_BLOCK];
    snug_start_lstm_sums(set, sums);
    snug_dsp_sum_packed(sums, set->rows.filters, set->values,
                        &(snug_dsp_packed_shape){set->rows.depth, set->rows.count});
    add_to_dsp_gate(gate, sums, set->multiplier, set->rows.count);
}

static void sum_dsp_rows_s16(int32_t *sums, const snug_filter_rows *rows, const int16_t *values) {
    snug_dsp_dots dots = {{sums[0], sums[1], sums[2], sums[3]}, rows->step, 2 * rows->step, 0};
    snug_dsp_add_dots_s16(&dots, values, rows->filters, rows->depth);
    memcpy(sums, dots.sums, sizeof dots.sums);
}

static void weigh_dsp_set_s16(int16_t *gate, const snug_lstm_set *set) {
    snug_weigh_lstm_s16(gate, set, sum_dsp_rows_s16);
}

snug_status snug_arm_dsp_lstm_s8(const snug_call *call) {
    static const snug_lstm_loops loops = {weigh_dsp_plain_set, snug_update_lstm_cells};
    return snug_lstm_s8_by_blocks(call, &loops);
}

snug_status snug_arm_dsp_lstm_packed_s8(const snug_call *call) {
    static const snug_lstm_loops loops = {weigh_dsp_packed_set, snug_update_lstm_cells};
    return snug_lstm_s8_by_blocks(call, &loops);
}

snug_status snug_arm_dsp_lstm_s16(const snug_call *call) {
    static const snug_lstm_loops loops = {weigh_dsp_set_s16, snug_update_lstm_cells};
    return snug_lstm_s16_by_blocks(call, &loops);
}
#endif
