#include "backends/helium/kernels/s16_layers.h"

#include "backends/helium/kernels/direct.h"
#include "backends/helium/kernels/im2col.h"
#include "backends/helium/kernels/lanes.h"
#include "backends/helium/kernels/runs.h"
#include "backends/helium/kernels/strided_copy.h"
#include "kernels/elements.h"

#if SNUG_HAVE_HELIUM

enum { S16_LANES = 8 };

/* Fills the lists for `count` channels from `first` on. */
static __attribute__((noinline)) void find_s16_requant(const snug_call *call, uint32_t first, uint32_t count,
                                                       const snug_helium_requant_lists *requant) {
    const snug_helium_s16_params *layer = call->params;
    snug_helium_channels channels = snug_helium_find_channels(call, &layer->scales, 0);
    snug_helium_find_requant(&channels, first, count, requant);
    for (uint32_t i = 0; layer->wide && i < count; i++) {
        requant->sums[i] = channels.bias ? channels.bias[2 * (first + i)] : 0; /* the low word */
        requant->mantissas[i] = snug_helium_wide_mantissa(requant->mantissas[i]);
    }
}

/* A product that is rounded down and then shifted with rounding has been rounded once, as snug_rescale_wide is. */
static inline int32x4_t finish_s16(const snug_helium_s16_params *layer, int32x4_t sums, int32x4_t mantissas,
                                   int32x4_t shifts) {
    sums = layer->wide ? vqdmulhq_s32(sums, mantissas) : snug_helium_before_shift(vqrdmulhq_s32(sums, mantissas), 1);
    return snug_helium_clamp(vrshlq_s32(sums, shifts), layer->min, layer->max);
}

typedef struct s16_group {
    const int8_t *filters[SNUG_HELIUM_GROUP]; /* lanes without one repeat the last */
    uint32_t count;
    snug_helium_requant requant;
} s16_group;

static inline void aim_s16_group(const snug_helium_s16_params *layer, const int8_t *filters, uint32_t first,
                                 s16_group *group) {
    group->count = snug_helium_least(layer->channels - first, SNUG_HELIUM_GROUP);
    for (uint32_t lane = 0; lane < SNUG_HELIUM_GROUP; lane++)
        group->filters[lane] = filters + (first + snug_helium_least(lane, group->count - 1)) * layer->depth;
}

static inline void find_group_requant(const snug_call *call, uint32_t first, s16_group *group) {
    snug_helium_requant *requant = &group->requant;
    find_s16_requant(call, first, group->count,
                     &(snug_helium_requant_lists){requant->bias, requant->mantissa, requant->shift});
}

/* Also clears the sums. */
static inline void finish_s16_group(const snug_helium_s16_params *layer, const s16_group *group, int32_t *sums,
                                    int16_t *output) {
    int32x4_t totals = snug_helium_wrapping_add(vldrwq_s32(sums), vldrwq_s32(group->requant.bias));
    vstrwq_s32(sums, vdupq_n_s32(0));
    totals = finish_s16(layer, totals, vldrwq_s32(group->requant.mantissa), vldrbq_s32(group->requant.shift));
    vstrhq_p_s32(output, totals, vctp32q(group->count));
}

static void multiply_s16(const int8_t *input, int8_t *output, uint32_t pixels, const snug_helium_product *product) {
    const snug_helium_s16_params *layer = product->call->params;
    int32_t sums[SNUG_HELIUM_GROUP] = {0};
    for (uint32_t first = 0; first < layer->channels; first += SNUG_HELIUM_GROUP) {
        s16_group group;
        aim_s16_group(layer, product->filters, first, &group);
        find_group_requant(product->call, first, &group);
        const int16_t *from = (const void *)input;
        int16_t *to = (int16_t *)(void *)output + first;
        for (uint32_t left = pixels; left; left--, from += product->input_step / sizeof *from, to += layer->channels) {
            snug_helium_accumulate_s16(sums, group.filters, from, layer->depth);
            finish_s16_group(layer, &group, sums, to);
        }
    }
}

static int8_t *begin_s16_product(const snug_call *call, snug_helium_product *product) {
    const snug_helium_s16_params *layer = call->params;
    product->filters = snug_operand(call, SNUG_HELIUM_FILTERS);
    product->call = call;
    product->depth = product->input_step = layer->depth * sizeof(int16_t);
    product->output_step = layer->channels * sizeof(int16_t);
    product->quant.in_zero = 0;
    return snug_first_row(call, SNUG_HELIUM_OUTPUT, layer->row_items * product->output_step);
}

snug_status snug_helium_pointwise_s16(const snug_call *call) {
    const snug_helium_s16_params *layer = call->params;
    snug_helium_product product;
    int8_t *output = begin_s16_product(call, &product);
    multiply_s16(snug_first_row(call, SNUG_HELIUM_INPUT, layer->row_items * product.depth), output,
                 snug_row_count(call) * layer->row_items, &product);
    return SNUG_OK;
}

snug_status snug_helium_im2col_s16(const snug_call *call) {
    const snug_helium_s16_conv *conv = call->params;
    snug_helium_convolution job;
    snug_helium_begin_convolution(&job, call, &conv->window, multiply_s16, conv->capacity);
    job.output = begin_s16_product(call, &job.product);
    job.scratch = snug_operand(call, SNUG_HELIUM_SCRATCH);
    snug_helium_convolve_im2col(&job);
    return SNUG_OK;
}

snug_status snug_helium_dense_s16(const snug_call *call) {
    const snug_helium_s16_params *layer = call->params;
    const int16_t *input = snug_first_row(call, SNUG_HELIUM_INPUT, layer->row_items * sizeof *input);
    const int8_t *filters = (int8_t *)snug_operand(call, SNUG_HELIUM_FILTERS) + call->first_row * layer->row_items;
    int16_t *output = snug_operand(call, SNUG_HELIUM_OUTPUT);
    int32_t *carry = snug_operand(call, SNUG_HELIUM_CARRY), own_sums[SNUG_HELIUM_GROUP] = {0};
    if (carry && call->first_row == 0)
        snug_helium_fill(carry, 0, snug_helium_groups(layer->channels) * sizeof own_sums);
    for (uint32_t first = 0; first < layer->channels; first += SNUG_HELIUM_GROUP) {
        s16_group group;
        int32_t *sums = carry ? carry + first : own_sums;
        aim_s16_group(layer, filters, first, &group);
        snug_helium_accumulate_s16(sums, group.filters, input, snug_row_count(call) * layer->row_items);
        if (call->end_row * layer->row_items < layer->depth) continue;
        find_group_requant(call, first, &group);
        finish_s16_group(layer, &group, sums, output + first);
    }
    return SNUG_OK;
}

/* Eight output channels of a depthwise layer. */
typedef struct s16_block {
    int32_t biases[S16_LANES], mantissas[S16_LANES];
    int8_t shifts[S16_LANES];
    uint16_t inputs[S16_LANES]; /* the channel that each reads */
    uint32_t count;
    const int8_t *filters;
    snug_rows input;
} s16_block;

/* Sums are kept for the even and for the odd channels. Only a layer with a multiplier `spreads` its inputs. */
SNUG_SPECIALIZED void sum_s16_block(const snug_helium_s16_conv *conv, const s16_block *block, uint32_t row,
                                    int16_t *output, bool spreads) {
    const snug_window *window = &conv->window;
    snug_taps rows = snug_helium_rows_inside(window, row);
    uint32_t channels = window->out_channels, step = (uint32_t)window->in_channels * window->dilation_x;
    mve_pred16_t lanes = vctp16q(block->count);
    for (int32_t x = 0; x < window->out_width; x++, output += channels) {
        snug_taps columns = snug_helium_columns_inside(window, x);
        int32x4x2_t biases = vld2q_s32(block->biases);
        int32x4_t even = biases.val[0], odd = biases.val[1];
        for (uint32_t k = 0; k < rows.count; k++) {
            const int16_t *from = snug_row(&block->input, rows.first + k * window->dilation_y);
            const int8_t *tap = block->filters + ((rows.tap + k) * window->filter_width + columns.tap) * channels;
            from += columns.first * window->in_channels + (spreads ? 0 : block->inputs[0]);
            for (uint32_t left = columns.count; left; left--, from += step, tap += channels) {
                int16x8_t values = spreads ? vldrhq_gather_shifted_offset_z_s16(from, vldrhq_u16(block->inputs), lanes)
                                           : vldrhq_z_s16(from, lanes);
                int16x8_t weights = vldrbq_z_s16(tap, lanes);
                even = snug_helium_wrapping_add(even, vmullbq_int_s16(values, weights));
                odd = snug_helium_wrapping_add(odd, vmulltq_int_s16(values, weights));
            }
        }
        int32x4x2_t mantissas = vld2q_s32(block->mantissas);
        int16x8_t shifts = vldrbq_s16(block->shifts);
        even = finish_s16(&conv->layer, even, mantissas.val[0], vmovlbq_s16(shifts));
        odd = finish_s16(&conv->layer, odd, mantissas.val[1], vmovltq_s16(shifts));
        vstrhq_p_s16(output, vmovntq_s32(vreinterpretq_s16_s32(even), odd), lanes);
    }
}

static __attribute__((noinline)) void make_s16_row(const snug_helium_s16_conv *conv, const s16_block *block,
                                                   uint32_t row, int16_t *output) {
    if (conv->window.out_channels == conv->window.in_channels)
        sum_s16_block(conv, block, row, output, false);
    else
        sum_s16_block(conv, block, row, output, true);
}

snug_status snug_helium_depthwise_s16(const snug_call *call) {
    const snug_helium_s16_conv *conv = call->params;
    const snug_window *window = &conv->window;
    uint32_t channels = window->out_channels, row_values = window->out_width * channels;
    int16_t *output = snug_first_row(call, SNUG_HELIUM_OUTPUT, row_values * sizeof *output);
    s16_block block;
    block.filters = snug_operand(call, SNUG_HELIUM_FILTERS);
    snug_operand_rows(call, SNUG_HELIUM_INPUT, window->in_width * sizeof *output * window->in_channels, &block.input);
    for (uint32_t first = 0; first < channels; first += S16_LANES, block.filters += S16_LANES) {
        block.count = snug_helium_least(channels - first, S16_LANES);
        find_s16_requant(call, first, block.count,
                         &(snug_helium_requant_lists){block.biases, block.mantissas, block.shifts});
        for (uint32_t lane = 0; lane < S16_LANES; lane++)
            block.inputs[lane] = (uint16_t)((first + lane) * window->in_channels / channels);
        for (uint32_t row = call->first_row; row < call->end_row; row++)
            make_s16_row(conv, &block, row, output + (row - call->first_row) * row_values + first);
    }
    return SNUG_OK;
}

#endif
