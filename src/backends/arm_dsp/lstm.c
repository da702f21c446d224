/* Chooses the kernel of an LSTM, and packs a compiled one's weights. */
#include "backends/arm_dsp/kernels/lstm.h"

#include "backends/arm_dsp/backend.h"
#include "backends/arm_dsp/kernels/job.h"
#include "backends/arm_dsp/kernels/packed_sums.h"
#include "ops/recurrent/lstm.h"
#include "weights/shared_table.h"

static uint32_t lstm_set_depth(const snug_lstm_layer *lstm, uint32_t set) {
    return set < SNUG_GATES ? lstm->shape.depth : lstm->shape.units;
}

/* An odd filter's weight of -128 can overflow its halfword, and large weights its sum. */
static bool lstm_set_packs(const int8_t *weights, uint32_t units, uint32_t depth) {
    for (size_t unit = 1; unit < units; unit += 2) {
        int32_t magnitude = 0;
        for (const int8_t *weight = weights + unit * depth, *end = weight + depth; weight < end; weight++) {
            magnitude += *weight < 0 ? -*weight : *weight;
            if (*weight == INT8_MIN || magnitude >= (1 << 23) / -INT8_MIN) return false;
        }
    }
    return depth >= SNUG_DSP_LANES;
}

static uint32_t whole_sum_groups(uint32_t count) { return (count + SNUG_DSP_LANES - 1) / SNUG_DSP_LANES; }

static snug_ref pack_lstm_set(snug_node *node, const int8_t *weights, uint32_t units, uint32_t depth) {
    uint32_t groups = whole_sum_groups(depth), overlap = (0 - depth) % SNUG_DSP_LANES;
    snug_ref ref = SNUG_ABSENT;
    uint64_t bytes = (uint64_t)whole_sum_groups(units) * groups * sizeof(snug_dsp_sum_group);
    snug_dsp_sum_group *table = snug_new_table(node, bytes, &ref);
    for (uint32_t unit = 0; table && unit < units; unit++) {
        for (uint32_t position = 0; position < depth; position++) {
            uint32_t slot = position + overlap < SNUG_DSP_LANES ? position : position + overlap;
            snug_dsp_sum_group *group = &table[unit / SNUG_DSP_LANES * groups + slot / SNUG_DSP_LANES];
            int16_t *packed = &group->weights[slot % 2][unit / 2 % 2][slot / 2 % 2];
            *packed = (int16_t)(*packed + *weights++ * (unit % 2 ? 256 : 1));
        }
    }
    if (SNUG_PACKS(node)) snug_share_weight_table(node, &ref, (uint32_t)bytes);
    return ref;
}

static SNUG_OWN_FRAME bool emit_packed_lstm(snug_node *node, const snug_lstm_layer *lstm) {
    if (!snug_repacks_for_free(node) || !snug_lstm_affords_tables(node, lstm)) return false;
    for (uint32_t set = 0; set < SNUG_LSTM_SETS; set++)
        if (!lstm_set_packs(snug_lstm_weights(node, set), lstm->shape.units, lstm_set_depth(lstm, set))) return false;
    snug_packed_lstm packed;
    for (uint32_t set = 0; set < SNUG_LSTM_SETS; set++) {
        uint32_t depth = lstm_set_depth(lstm, set);
        packed.sets[set] = pack_lstm_set(node, snug_lstm_weights(node, set), lstm->shape.units, depth);
        packed.unit_bytes[set / SNUG_GATES] = whole_sum_groups(depth) * SNUG_DSP_LANES;
    }
    snug_emit_lstm_blocks(node, lstm, SNUG_ARM_DSP_KERNEL(snug_arm_dsp_lstm_packed_s8), true, &packed);
    return true;
}

bool snug_arm_dsp_lstm(snug_node *node, const snug_lstm_layer *lstm) {
    if (emit_packed_lstm(node, lstm)) return true;
    snug_emit_lstm_blocks(node, lstm,
                          lstm->input.tensor.type == SNUG_INT8 ? SNUG_ARM_DSP_KERNEL(snug_arm_dsp_lstm_s8)
                                                               : SNUG_ARM_DSP_KERNEL(snug_arm_dsp_lstm_s16),
                          false, NULL);
    return true;
}
