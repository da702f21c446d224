#include "kernels/helium/halfword_layers.h"

#include "kernels/helium/direct.h"
#include "kernels/helium/lanes.h"
#include "kernels/helium/patches.h"
#include "kernels/helium/runs.h"

#if SNUG_HAVE_HELIUM

enum { HALFWORD_LANES = 8 };

typedef struct halfword_terms {
    int32x4_t bias, mantissa, shift;
} halfword_terms;

/* Lanes that would pass the last channel stand for it. */
static inline uint32x4_t limit_halfword_channels(const snug_helium_halfwords *layer, uint32x4_t channels) {
    return vminq_u32(channels, vdupq_n_u32(layer->channels - 1u));
}

/* For `channels`, which are among the `most` from `first` on. */
static __attribute__((noinline)) void find_halfword_terms(const snug_helium_halfwords *layer,
                                                          const snug_helium_channels *source, uint32_t first,
                                                          uint32_t most, uint32x4_t channels, halfword_terms *terms) {
    int32_t unused_biases[HALFWORD_LANES], mantissas[HALFWORD_LANES];
    int8_t shifts[HALFWORD_LANES];
    snug_helium_find_terms(source, first, snug_helium_least(most, layer->channels - first),
                           &(snug_helium_term_lists){unused_biases, mantissas, shifts});
    terms->mantissa = vldrwq_gather_shifted_offset_s32(mantissas, vsubq_n_u32(channels, first));
    terms->shift = vldrbq_gather_offset_s32(shifts, vsubq_n_u32(channels, first));
    if (layer->wide) {
        terms->mantissa = vshlq_n_s32(vminq_s32(vrshrq_n_s32(terms->mantissa, 16), vdupq_n_s32(INT16_MAX)), 16);
        channels = vshlq_n_u32(channels, 1); /* to the bias's low words */
    }
    terms->bias = source->bias ? vldrwq_gather_shifted_offset_s32(source->bias, channels) : vdupq_n_s32(0);
}

/* A product that is rounded down and then shifted with rounding has been rounded once, as snug_rescale_wide is. */
static inline int32x4_t finish_halfwords(const snug_helium_halfwords *layer, const halfword_terms *terms,
                                         int32x4_t sums) {
    sums = vaddq_s32(sums, terms->bias);
    sums = layer->wide ? vqdmulhq_s32(sums, terms->mantissa)
                       : snug_helium_before_shift(vqrdmulhq_s32(sums, terms->mantissa), 1);
    return snug_helium_clamp(vrshlq_s32(sums, terms->shift), layer->min, layer->max);
}

static inline void find_group_filters(const snug_helium_halfwords *layer, const int8_t *filters, uint32x4_t channels,
                                      uint32_t *group) {
    vstrwq_u32(group, vmlaq_n_u32(vdupq_n_u32((uintptr_t)filters), channels, layer->depth));
}

static void multiply_halfwords(const int8_t *input, int8_t *output, uint32_t pixels,
                               const snug_helium_product *product) {
    const snug_helium_halfwords layer = *(const snug_helium_halfwords *)product->call->params;
    snug_helium_channels source = snug_helium_find_channels(product->call, &layer.scales, 0);
    for (uint32_t first = 0; first < layer.channels; first += SNUG_HELIUM_GROUP) {
        uint32x4_t channels = limit_halfword_channels(&layer, vidupq_n_u32(first, 1));
        uint32_t group[SNUG_HELIUM_GROUP];
        halfword_terms terms;
        find_group_filters(&layer, product->filters, channels, group);
        find_halfword_terms(&layer, &source, first, SNUG_HELIUM_GROUP, channels, &terms);
        const int16_t *from = (const void *)input;
        int16_t *to = (int16_t *)(void *)output + first;
        for (uint32_t left = pixels; left; left--, from += layer.depth, to += layer.channels) {
            int32_t sums[SNUG_HELIUM_GROUP];
            vstrwq_s32(sums, vdupq_n_s32(0));
            snug_helium_accumulate_s16(sums, group, from, layer.depth);
            vstrhq_p_s32(to, finish_halfwords(&layer, &terms, vldrwq_s32(sums)), vctp32q(layer.channels - first));
        }
    }
}

static int8_t *begin_halfword_product(const snug_call *call, snug_helium_product *product) {
    const snug_helium_halfwords *layer = call->params;
    product->filters = snug_operand(call, SNUG_HELIUM_FILTERS);
    product->call = call;
    product->depth = layer->depth * sizeof(int16_t);
    product->output_step = layer->channels * sizeof(int16_t);
    product->levels.in_zero = 0;
    return snug_first_row(call, SNUG_HELIUM_OUTPUT, layer->row_items * product->output_step);
}

snug_status snug_helium_pointwise_s16(const snug_call *call) {
    const snug_helium_halfwords *layer = call->params;
    snug_helium_product product;
    int8_t *output = begin_halfword_product(call, &product);
    multiply_halfwords(snug_first_row(call, SNUG_HELIUM_INPUT, layer->row_items * product.depth), output,
                       snug_row_count(call) * layer->row_items, &product);
    return SNUG_OK;
}

snug_status snug_helium_patches_s16(const snug_call *call) {
    const snug_helium_halfword_conv *conv = call->params;
    snug_helium_convolution job;
    job.call = call;
    job.window = &conv->window;
    job.multiply = multiply_halfwords;
    job.output = begin_halfword_product(call, &job.product);
    job.scratch = snug_operand(call, SNUG_HELIUM_SCRATCH);
    job.capacity = conv->capacity;
    snug_helium_convolve_patches(&job);
    return SNUG_OK;
}

snug_status snug_helium_dense_s16(const snug_call *call) {
    const snug_helium_halfwords *layer = call->params;
    const int16_t *input = snug_first_row(call, SNUG_HELIUM_INPUT, layer->row_items * sizeof *input);
    const int8_t *filters = (int8_t *)snug_operand(call, SNUG_HELIUM_FILTERS) + call->first_row * layer->row_items;
    int16_t *output = snug_operand(call, SNUG_HELIUM_OUTPUT);
    int32_t *carry = snug_operand(call, SNUG_HELIUM_CARRY), own_sums[SNUG_HELIUM_GROUP];
    snug_helium_channels source = snug_helium_find_channels(call, &layer->scales, 0);
    for (uint32_t first = 0; first < layer->channels; first += SNUG_HELIUM_GROUP) {
        uint32x4_t channels = limit_halfword_channels(layer, vidupq_n_u32(first, 1));
        uint32_t group[SNUG_HELIUM_GROUP];
        int32_t *sums = carry ? carry + first : own_sums;
        find_group_filters(layer, filters, channels, group);
        if (call->first_row == 0) vstrwq_s32(sums, vdupq_n_s32(0));
        snug_helium_accumulate_s16(sums, group, input, snug_row_count(call) * layer->row_items);
        if (call->end_row * layer->row_items < layer->depth) continue;
        halfword_terms terms;
        find_halfword_terms(layer, &source, first, SNUG_HELIUM_GROUP, channels, &terms);
        vstrhq_p_s32(output + first, finish_halfwords(layer, &terms, vldrwq_s32(sums)),
                     vctp32q(layer->channels - first));
    }
    return SNUG_OK;
}

/* Makes one row of the eight channels from `first` on, whose even and odd ones have a `terms` each. */
static void sum_halfword_taps(const snug_helium_halfword_conv *conv, const snug_rows *input, snug_taps rows,
                              const int8_t *filters, const halfword_terms *terms, int16_t *output, uint32_t first) {
    const snug_window *window = &conv->window;
    uint32_t channels = window->in_channels, step = channels * window->dilation_x;
    mve_pred16_t lanes = vctp16q(channels - first);
    for (int32_t x = 0; x < window->out_width; x++, output += channels) {
        snug_taps columns = snug_helium_columns_inside(window, x);
        int32x4_t even = vdupq_n_s32(0), odd = even;
        for (uint32_t k = 0; k < rows.count; k++) {
            const int16_t *from = (int16_t *)snug_row(input, rows.first + k * window->dilation_y);
            const int8_t *tap = filters + ((rows.tap + k) * window->filter_width + columns.tap) * channels;
            from += columns.first * channels + first;
            for (uint32_t left = columns.count; left; left--, from += step, tap += channels) {
                int16x8_t values = vldrhq_z_s16(from, lanes), weights = vldrbq_z_s16(tap, lanes);
                even = vaddq_s32(even, vmullbq_int_s16(values, weights));
                odd = vaddq_s32(odd, vmulltq_int_s16(values, weights));
            }
        }
        int16x8_t results = vreinterpretq_s16_s32(finish_halfwords(&conv->layer, &terms[0], even));
        vstrhq_p_s16(output, vmovntq_s32(results, finish_halfwords(&conv->layer, &terms[1], odd)), lanes);
    }
}

snug_status snug_helium_depthwise_s16(const snug_call *call) {
    const snug_helium_halfword_conv *conv = call->params;
    uint32_t channels = conv->layer.channels, row_values = conv->layer.row_items * channels;
    const int8_t *filters = snug_operand(call, SNUG_HELIUM_FILTERS);
    int16_t *output = snug_first_row(call, SNUG_HELIUM_OUTPUT, row_values * sizeof *output);
    snug_helium_channels source = snug_helium_find_channels(call, &conv->layer.scales, 0);
    snug_rows input;
    snug_operand_rows(call, SNUG_HELIUM_INPUT, conv->window.in_width * channels * sizeof *output, &input);
    for (uint32_t first = 0; first < channels; first += HALFWORD_LANES) {
        halfword_terms terms[2];
        for (uint32_t odd = 0; odd < 2; odd++)
            find_halfword_terms(&conv->layer, &source, first, HALFWORD_LANES,
                                limit_halfword_channels(&conv->layer, vidupq_n_u32(first + odd, 2)), &terms[odd]);
        for (uint32_t row = call->first_row; row < call->end_row; row++)
            sum_halfword_taps(conv, &input, snug_helium_rows_inside(&conv->window, row), filters + first, terms,
                              output + (row - call->first_row) * row_values + first, first);
    }
    return SNUG_OK;
}

#endif
