#include "backends/helium/kernels/lstm.h"

#include "backends/helium/kernels/lanes.h"

#if SNUG_HAVE_HELIUM
#include "backends/helium/kernels/direct.h"
#include "backends/helium/kernels/gates.h"
#include "backends/helium/kernels/strided_copy.h"
#include "backends/helium/kernels/sums.h"
#include "kernels/elements.h"
#include "kernels/portable/lstm_blocks.h"
#include "kernels/sigmoid.h"

/* The saturated halfwords are the low halves of the lanes. */
static inline int16x8_t saturate_gate_lanes(int32x4_t lanes) {
    return vqmovnbq_s32(vreinterpretq_s16_s32(lanes), lanes);
}

static void weigh_helium_set(int16_t *gate, const snug_lstm_set *set) {
    int32_t sums[SNUG_LSTM_BLOCK];
    snug_start_lstm_sums(set, sums);
    snug_helium_sum_plain(sums, &set->rows, set->values, set->zero_point);
    const snug_multiplier by = set->multiplier;
    for (uint32_t at = 0, count = set->rows.count; at < count; at += SNUG_HELIUM_GROUP) {
        int16x8_t part = saturate_gate_lanes(snug_helium_rescale(vld1q_s32(sums + at), by));
        vstrhq_s32(gate + at, vreinterpretq_s32_s16(vqaddq_s16(part, vreinterpretq_s16_s32(vldrhq_s32(gate + at)))));
    }
}

/* The upper half of the logistic function, as kernels/sigmoid.c finds it. The table's very end rounds to the same
 * results as all that lies beyond it. */
SNUG_SPECIALIZED uint32x4_t interpolate_sigmoid_lanes(int32x4_t x, int32_t bits) {
    uint32x4_t magnitude = vminaq_s32(vdupq_n_u32(((SNUG_SIGMOID_ENTRIES - 1u) << bits) - 1), x);
    uint32x4_t entry = vshlq_r_u32(magnitude, -bits);
    uint32x4_t low = vldrhq_gather_shifted_offset_u32(snug_sigmoid_lut16, entry);
    uint32x4_t rise = vsubq_u32(vldrhq_gather_shifted_offset_u32(snug_sigmoid_lut16 + 1, entry), low);
    return vmlaq_n_u32(vmulq_u32(rise, vmlaq_n_u32(magnitude, entry, 0 - (1u << bits))), low, 1u << bits);
}

/* Both functions are odd about their middle. */
static inline int32x4_t with_sign_of_lanes(int32x4_t x, uint32x4_t upper, int32_t middle) {
    return vmulq_s32(vsubq_n_s32(vreinterpretq_s32_u32(upper), middle), vorrq_n_s32(vshrq_n_s32(x, 31), 1));
}

SNUG_SPECIALIZED int32x4_t logistic_gate_lanes(int32x4_t x) {
    return vaddq_n_s32(with_sign_of_lanes(x, vrshrq_n_u32(interpolate_sigmoid_lanes(x, 9), 10), 1 << 14), 1 << 14);
}

SNUG_SPECIALIZED int32x4_t tanh_gate_lanes(int32x4_t x) {
    return with_sign_of_lanes(x, vrshrq_n_u32(interpolate_sigmoid_lanes(x, 8), 8), 1 << 15);
}

/* Each pass over a block is a loop of its own, since one loop for all would not fit in the registers. */
#define GATE_PASS static __attribute__((noinline)) void

GATE_PASS open_helium_gate(int16_t *gate, uint32_t count) {
    for (uint32_t at = 0; at < count; at += SNUG_HELIUM_GROUP)
        vstrhq_s32(gate + at, logistic_gate_lanes(vmulq_n_s32(vldrhq_s32(gate + at), SNUG_GATE_STEPS_PER_Q12)));
}

/* `shift` takes the values to Q12. */
GATE_PASS squash_helium_values(int16_t *values, int32_t shift, uint32_t count) {
    for (uint32_t at = 0; at < count; at += SNUG_HELIUM_GROUP) {
        int32x4_t steps = vrshlq_n_s32(vmulq_n_s32(vldrhq_s32(values + at), SNUG_GATE_STEPS_PER_Q12), shift);
        vstrhq_s32(values + at, tanh_gate_lanes(steps));
    }
}

GATE_PASS apply_helium_gate(int16_t *values, const int16_t *gate, const snug_integer_lstm_params *p, uint32_t which,
                            uint32_t count) {
    const snug_multiplier by = snug_lstm_multiplier(p, which);
    const int32x4_t zero = vdupq_n_s32(which == SNUG_LSTM_SHOWN ? p->hidden_zero_point : 0);
    for (uint32_t at = 0; at < count; at += SNUG_HELIUM_GROUP) {
        int32x4_t product = snug_helium_rescale(vmulq_s32(vldrhq_s32(values + at), vldrhq_s32(gate + at)), by);
        vstrhq_s32(values + at, vreinterpretq_s32_s16(saturate_gate_lanes(snug_helium_wrapping_add(product, zero))));
    }
}

/* Once the input gate is spent, its place holds the cells and then the hidden values. */
static void update_helium_cells(const snug_integer_lstm_params *p, int16_t (*gates)[SNUG_LSTM_BLOCK], int16_t *cells,
                                uint32_t count) {
    int16_t *values = gates[SNUG_INPUT_GATE], *added = gates[SNUG_CELL_GATE];
    open_helium_gate(gates[SNUG_INPUT_GATE], count);
    open_helium_gate(gates[SNUG_FORGET_GATE], count);
    open_helium_gate(gates[SNUG_OUTPUT_GATE], count);
    squash_helium_values(added, 0, count);
    apply_helium_gate(added, gates[SNUG_INPUT_GATE], p, SNUG_LSTM_ADDED, count);
    snug_helium_copy(values, cells, count * sizeof *cells);
    apply_helium_gate(values, gates[SNUG_FORGET_GATE], p, SNUG_LSTM_KEPT, count);
    for (uint32_t at = 0; at < SNUG_LSTM_BLOCK; at += SNUG_HELIUM_VECTOR / sizeof *cells) {
        int16x8_t sum = vqaddq_s16(vld1q_s16(values + at), vld1q_s16(added + at));
        vst1q_s16(values + at, vminq_s16(vmaxq_s16(sum, vdupq_n_s16(p->cell_min)), vdupq_n_s16(p->cell_max)));
    }
    snug_helium_copy(cells, values, count * sizeof *cells);
    squash_helium_values(values, p->cell_shift, count);
    apply_helium_gate(values, gates[SNUG_OUTPUT_GATE], p, SNUG_LSTM_SHOWN, count);
}

static void sum_helium_rows_s16(int32_t *sums, const snug_filter_rows *rows, const int16_t *values) {
    const int8_t *first = rows->filters;
    const int8_t *const filters[] = {first, first + rows->step, first + 2 * rows->step, first + 3 * rows->step};
    snug_helium_accumulate_s16(sums, filters, values, rows->depth);
}

static void weigh_helium_set_s16(int16_t *gate, const snug_lstm_set *set) {
    snug_weigh_lstm_s16(gate, set, sum_helium_rows_s16);
}

snug_status snug_helium_lstm_s8(const snug_call *call) {
    static const snug_lstm_loops loops = {weigh_helium_set, update_helium_cells};
    return snug_lstm_s8_by_blocks(call, &loops);
}

snug_status snug_helium_lstm_folded_s8(const snug_call *call) {
    static const snug_lstm_loops loops = {snug_helium_weigh_folded, update_helium_cells};
    return snug_lstm_s8_by_blocks(call, &loops);
}

snug_status snug_helium_lstm_s16(const snug_call *call) {
    static const snug_lstm_loops loops = {weigh_helium_set_s16, update_helium_cells};
    return snug_lstm_s16_by_blocks(call, &loops);
}
#endif
