#include "backends/arm_dsp/kernels/panels.h"

#if SNUG_HAVE_ARM_DSP
#include "backends/arm_dsp/kernels/halves.h"
#include "backends/arm_dsp/kernels/sums.h"
#include "backends/arm_dsp/kernels/wide.h"
#include "kernels/portable/panel_layers.h"
#include "kernels/portable/panel_matrices.h"
#include "kernels/portable/panel_phases.h"
#include "kernels/portable/panel_vector.h"

/* `to` is the filter's half of the first group. */
SNUG_DSP_APART void widen_plain_filter(uint32_t *to, const int8_t *from, uint32_t depth, uint32_t offsets) {
    const int8_t *end = from + depth;
    uint32_t overlap = (0 - depth) % SNUG_DSP_LANES, word = snug_dsp_word_at(from), kept = UINT32_MAX >> 8 * overlap;
    to[0] = snug_dsp_even_bytes(offsets, word) & snug_dsp_even_bytes(0, kept);
    to[1] = snug_dsp_odd_bytes(offsets, word) & snug_dsp_odd_bytes(0, kept);
    for (from += SNUG_DSP_LANES - overlap; from != end; from += SNUG_DSP_LANES) {
        word = snug_dsp_word_at(from);
        to += sizeof(snug_dsp_wide_group) / sizeof *to;
        to[0] = snug_dsp_even_bytes(offsets, word);
        to[1] = snug_dsp_odd_bytes(offsets, word);
    }
}

/* Flipping a nibble's sign bit makes it unsigned and 8 too high, which the offsets take off again. */
SNUG_DSP_APART void widen_nibble_filter(uint32_t *to, const uint8_t *from, uint32_t depth, uint32_t offsets) {
    uint32_t bottoms = 0x000f000f;
    __asm__("" : "+r"(bottoms)); /* in a register, it can mask a shifted operand */
    for (const uint8_t *end = from + depth / 2; from != end; from += sizeof(uint32_t), to += SNUG_NIBBLE_GROUP) {
        uint32_t word = snug_dsp_word_at(from) ^ 0x88888888;
        uint32_t low = snug_dsp_spread_bytes(word), high = snug_dsp_spread_bytes(word >> 16);
        to[0] = snug_dsp_add_halves(low & bottoms, offsets);
        to[1] = snug_dsp_add_halves(low >> 4 & bottoms, offsets);
        to[4] = snug_dsp_add_halves(high & bottoms, offsets);
        to[5] = snug_dsp_add_halves(high >> 4 & bottoms, offsets);
    }
}

static uint32_t wide_group_bytes(const snug_panel *panel) {
    return (panel->rows.depth + SNUG_DSP_LANES - 1) / SNUG_DSP_LANES * (uint32_t)sizeof(snug_dsp_wide_group);
}

/* An odd last filter is its own partner. */
static void prepare_dsp_panel(const snug_panel *panel) {
    const snug_product_params *product = &panel->params->product;
    bool halved = panel->params->form == SNUG_FILTER_HALVED;
    uint32_t offsets = snug_dsp_offsets(product->filter_zero + (halved ? 8 : 0));
    int32_t *biases = (void *)panel->work;
    for (uint32_t slot = 0; slot < panel->rows.count || slot % 2; slot++) {
        uint32_t row = slot < panel->rows.count ? slot : slot - 1, channel = panel->first + row;
        uint32_t *groups = (uint32_t *)biases + SNUG_DSP_PANEL_LANES;
        snug_dsp_multiplier *multipliers = (void *)(groups + wide_group_bytes(panel) / sizeof *groups);
        const void *filter = (const uint8_t *)panel->rows.filters + row * panel->rows.step;
        if (halved)
            widen_nibble_filter(groups + slot % 2 * 2, filter, panel->rows.depth, offsets);
        else
            widen_plain_filter(groups + slot % 2 * 2, filter, panel->rows.depth, offsets);
        biases[slot % 2] = panel->bias ? ((const int32_t *)panel->bias)[channel] : 0;
        multipliers[slot % 2] =
            snug_dsp_make_multiplier(snug_channel_multiplier(&product->scales, panel->scales, channel));
        if (slot % 2) biases = (void *)(multipliers + SNUG_DSP_PANEL_LANES);
    }
}

static void multiply_dsp_panel(const snug_panel *panel, const void *input, void *output, uint32_t count) {
    const snug_product_params *product = &panel->params->product;
    snug_dsp_wide_job job = {{output, output},     panel->output_step, count,
                             panel->rows.depth,    panel->work,        product->input_zero,
                             product->output_zero, panel->input_step};
    uint32_t pair_bytes = wide_group_bytes(panel) + SNUG_DSP_PANEL_LANES * SNUG_DSP_PANEL_CHANNEL_BYTES;
    for (int32_t left = (int32_t)panel->rows.count; left > 0; left -= SNUG_DSP_PANEL_LANES) {
        job.outputs[1] = job.outputs[0] + (left > 1);
        snug_dsp_multiply_wide(&job, input);
        job.outputs[0] = job.outputs[1] + 1;
        job.filters = (const uint8_t *)job.filters + pair_bytes;
    }
}

/* A piece's last word overlaps the one before it. Long pieces repay a call of memcpy. */
void snug_dsp_copy_pieces(void *to, const void *from, uint32_t count, const snug_strides *strides) {
    enum { LONG_PIECE = 48 };
    const snug_strides step = *strides;
    if (step.bytes < sizeof(uint32_t) || step.bytes >= LONG_PIECE) {
        snug_copy_pieces(to, from, count, strides);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint8_t *out = (uint8_t *)to + i * step.to_step;
        const uint8_t *in = (const uint8_t *)from + i * step.from_step;
        uint32_t last = step.bytes - sizeof(uint32_t);
        for (uint32_t at = 0; at < last; at += sizeof(uint32_t)) memcpy(out + at, in + at, sizeof(uint32_t));
        memcpy(out + last, in + last, sizeof(uint32_t));
    }
}

static const snug_panel_loops dsp_panel_loops = {prepare_dsp_panel, multiply_dsp_panel, snug_dsp_narrow,
                                                 snug_dsp_copy_pieces, sizeof(int8_t)};

snug_status snug_arm_dsp_panel_pointwise_s8(const snug_call *call) {
    return snug_pointwise_by_panels(call, &dsp_panel_loops);
}
snug_status snug_arm_dsp_panel_conv_s8(const snug_call *call) {
    return snug_convolve_by_panels(call, &dsp_panel_loops);
}
snug_status snug_arm_dsp_panel_transposed_s8(const snug_call *call) {
    return snug_transposed_by_panels(call, &dsp_panel_loops);
}
snug_status snug_arm_dsp_panel_matmul_s8(const snug_call *call) {
    return snug_matmul_by_panels(call, &dsp_panel_loops);
}

snug_status snug_arm_dsp_panel_vector_s8(const snug_call *call) {
    static const snug_vector_loops loops = {snug_dsp_sum_plain, snug_dsp_sum_nibbles, snug_finish_panel_sums};
    return snug_vector_by_panels(call, &loops);
}
#endif
