#include "backends/helium/kernels/panels.h"

#if SNUG_HAVE_HELIUM
#include "backends/helium/kernels/direct.h"
#include "backends/helium/kernels/lanes.h"
#include "backends/helium/kernels/panel_loops.h"
#include "backends/helium/kernels/requant_params.h"
#include "backends/helium/kernels/strided_copy.h"
#include "backends/helium/kernels/sums.h"
#include "kernels/portable/panel_layers.h"
#include "kernels/portable/panel_matrices.h"
#include "kernels/portable/panel_phases.h"
#include "kernels/portable/panel_vector.h"

static snug_helium_quant_params helium_panel_quant(const snug_panel *panel) {
    const snug_product_params *product = &panel->params->product;
    return (snug_helium_quant_params){(int8_t)product->input_zero, (int8_t)product->output_zero, (int8_t)product->min,
                                      (int8_t)product->max};
}

static snug_helium_requant_lists helium_panel_requant(const snug_panel *panel) {
    int32_t *sums = (void *)panel->work;
    uint32_t room = snug_helium_groups(panel->rows.count) * SNUG_HELIUM_GROUP;
    return (snug_helium_requant_lists){sums, sums + room, (int8_t *)(sums + 2 * room)};
}

static int8_t *unpacked_helium_panel(const snug_panel *panel) {
    return (int8_t *)panel->work + panel->params->panel_channels * SNUG_HELIUM_PANEL_CHANNEL_BYTES;
}

static void describe_helium_panel(const snug_panel *panel, snug_helium_product *product) {
    bool halved = panel->params->form == SNUG_FILTER_HALVED;
    product->filters = halved ? unpacked_helium_panel(panel) : panel->rows.filters;
    product->filter_step = halved ? panel->rows.depth : panel->rows.step;
    product->requant = (void *)panel->work;
    product->depth = panel->rows.depth;
    product->channels = panel->rows.count;
}

static void prepare_helium_panel(const snug_panel *panel) {
    if (panel->params->form == SNUG_FILTER_HALVED)
        snug_helium_unpack_nibbles(unpacked_helium_panel(panel), panel->rows.filters,
                                   panel->rows.count * panel->rows.depth);
    snug_helium_product product;
    describe_helium_panel(panel, &product);
    snug_helium_requant_lists requant = helium_panel_requant(panel);
    snug_helium_channels channels = {panel->bias, panel->scales, (const void *)panel->params->own,
                                     -panel->params->product.input_zero};
    snug_helium_sum_filters(requant.sums, &product);
    snug_helium_find_requant(&channels, panel->first, panel->rows.count, &requant);
}

static __attribute__((noinline)) void multiply_offset_panel(const snug_panel *panel, const snug_helium_product *product,
                                                            const int8_t *input, int8_t *output, uint32_t count) {
    snug_helium_requant_lists requant = helium_panel_requant(panel);
    snug_helium_offset_job job;
    job.first_total = -(int32_t)product->depth * product->quant.in_zero;
    job.input_step = product->input_step;
    job.output_step = product->output_step;
    job.depth = product->depth;
    job.total_weight = -panel->params->product.filter_zero;
    job.quant = product->quant;
    for (uint32_t row = 0; row < product->channels; row += SNUG_HELIUM_GROUP) {
        job.channels = product->channels - row;
        vst1q_s32(job.biases, vld1q_s32(requant.sums + row));
        const int8_t *filter = (const int8_t *)product->filters + row * product->filter_step;
        for (uint32_t lane = 0; lane < SNUG_HELIUM_GROUP; lane++)
            job.filters[lane] = filter + (lane < job.channels ? lane * product->filter_step : 0);
        job.mantissas = requant.mantissas + row;
        job.shifts = requant.shifts + row;
        snug_helium_multiply_offset(input, output + row, count, &job);
    }
}

static void multiply_helium_panel(const snug_panel *panel, const void *input, void *output, uint32_t count) {
    snug_helium_product product;
    describe_helium_panel(panel, &product);
    product.input_step = panel->input_step;
    product.output_step = panel->output_step;
    product.quant = helium_panel_quant(panel);
    if (panel->params->product.filter_zero)
        multiply_offset_panel(panel, &product, input, output, count);
    else
        snug_helium_multiply_direct(input, output, count, &product);
}

/* A column of bytes is gathered eight at a time, as far as offsets of 16 bits reach. */
void snug_helium_copy_pieces(void *to, const void *from, uint32_t count, const snug_strides *strides) {
    enum { GATHERED = 8 };
    if (strides->bytes > 1 || strides->to_step > 1 || strides->from_step > UINT16_MAX / GATHERED || count < GATHERED) {
        snug_helium_copy_strided(to, from, count,
                                 &(snug_helium_strided_copy){strides->bytes, strides->from_step, strides->to_step});
        return;
    }
    uint32_t step = strides->from_step, last = count - GATHERED;
    uint16x8_t offsets = vmulq_n_u16(vidupq_n_u16(0, 1), (uint16_t)step);
    for (uint32_t at = 0; at < last; at += GATHERED)
        vstrbq_u16((uint8_t *)to + at, vldrbq_gather_offset_u16((const uint8_t *)from + at * step, offsets));
    vstrbq_u16((uint8_t *)to + last, vldrbq_gather_offset_u16((const uint8_t *)from + last * step, offsets));
}

static const snug_panel_loops helium_panel_loops = {prepare_helium_panel, multiply_helium_panel, NULL,
                                                    snug_helium_copy_pieces, sizeof(int8_t)};

snug_status snug_helium_panel_pointwise_s8(const snug_call *call) {
    return snug_pointwise_by_panels(call, &helium_panel_loops);
}
snug_status snug_helium_panel_conv_s8(const snug_call *call) {
    return snug_convolve_by_panels(call, &helium_panel_loops);
}
snug_status snug_helium_panel_transposed_s8(const snug_call *call) {
    return snug_transposed_by_panels(call, &helium_panel_loops);
}
snug_status snug_helium_panel_matmul_s8(const snug_call *call) {
    return snug_matmul_by_panels(call, &helium_panel_loops);
}

static void finish_helium_panel(const snug_panel *panel, const int32_t *sums, int8_t *output) {
    snug_helium_channels channels = {panel->bias, panel->scales, (const void *)panel->params->own, 1};
    snug_helium_quant_params quant = helium_panel_quant(panel);
    snug_helium_finish_sums(&channels, panel->first, panel->rows.count, &(snug_helium_sums){sums, output, &quant});
}

snug_status snug_helium_panel_vector_s8(const snug_call *call) {
    static const snug_vector_loops loops = {snug_helium_sum_plain, snug_helium_sum_nibbles, finish_helium_panel};
    return snug_vector_by_panels(call, &loops);
}

snug_status snug_helium_panel_growing_vector_s8(const snug_call *call) {
    static const snug_vector_loops loops = {snug_helium_sum_plain, snug_helium_sum_nibbles, snug_finish_panel_sums};
    return snug_vector_by_panels(call, &loops);
}
#endif
