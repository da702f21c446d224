#include "backends/scalar/kernels/recurrent.h"

#include "backends/scalar/kernels/dots.h"
#include "backends/scalar/kernels/sums.h"
#include "kernels/portable/lstm_blocks.h"
#include "kernels/portable/svdf.h"

static void weigh_scalar_set_s8(int16_t *gate, const snug_lstm_set *set) {
    int32_t sums[SNUG_LSTM_BLOCK];
    snug_start_lstm_sums(set, sums);
    snug_scalar_sum_rows(sums, &set->rows, set->values, set->zero_point);
    snug_add_to_gate(gate, sums, set->multiplier, set->rows.count);
}

snug_status snug_scalar_lstm_s8(const snug_call *call) {
    static const snug_lstm_loops loops = {weigh_scalar_set_s8, snug_update_lstm_cells};
    return snug_lstm_s8_by_blocks(call, &loops);
}

static void sum_scalar_rows_s16(int32_t *sums, const snug_filter_rows *rows, const int16_t *values) {
    snug_scalar_dots dots;
    snug_scalar_aim_dots(&dots, SNUG_SCALAR_DOTS, rows->step);
    snug_scalar_clear_dots(&dots);
    snug_scalar_add_dots_s16(&dots, values, rows->filters, rows->depth);
    for (uint32_t i = 0; i < SNUG_SCALAR_DOTS; i++) sums[i] = snug_wrapping_add(sums[i], (int32_t)dots.sums[i]);
}

static void weigh_scalar_set_s16(int16_t *gate, const snug_lstm_set *set) {
    snug_weigh_lstm_s16(gate, set, sum_scalar_rows_s16);
}

snug_status snug_scalar_lstm_s16(const snug_call *call) {
    static const snug_lstm_loops loops = {weigh_scalar_set_s16, snug_update_lstm_cells};
    return snug_lstm_s16_by_blocks(call, &loops);
}

static void scalar_row_dots(const int8_t *values, int32_t zero_point, const int8_t *weights, uint32_t count,
                            uint32_t lanes, uint32_t *sums) {
    snug_scalar_dots dots;
    dots.input_zero = zero_point;
    snug_scalar_aim_dots(&dots, lanes, count);
    snug_scalar_clear_dots(&dots);
    if (count) snug_scalar_add_dots(&dots, values, weights, count);
    for (uint32_t i = 0; i < lanes; i++) sums[i] = dots.sums[i];
}

snug_status snug_scalar_svdf_state_s8(const snug_call *call) { return snug_svdf_state_s8_with(call, scalar_row_dots); }
snug_status snug_scalar_svdf_state_s16(const snug_call *call) {
    return snug_svdf_state_s16_with(call, scalar_row_dots);
}
