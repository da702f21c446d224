#include "kernels/helium/direct_layers.h"

#include "kernels/helium/cells.h"
#include "kernels/helium/direct.h"
#include "kernels/helium/patches.h"

#if SNUG_HAVE_HELIUM

/* Points the product at the block of channels that starts at `first`. */
static void choose_direct_block(const snug_call *call, snug_helium_product *product, uint32_t first, uint32_t block) {
    const snug_helium_direct *direct = call->params;
    product->filters = (int8_t *)snug_operand(call, SNUG_HELIUM_FILTERS) + first * direct->depth;
    product->depth = product->filter_step = product->input_step = direct->depth;
    product->output_step = direct->channels;
    product->channels = snug_helium_least(block, direct->channels - first);
    product->levels = direct->levels;
}

/* Also works out the block's terms, at the start of scratch. */
static __attribute__((noinline)) void begin_direct_block(const snug_call *call, snug_helium_product *product,
                                                         uint32_t first) {
    const snug_helium_direct *direct = call->params;
    snug_helium_terms *terms = snug_operand(call, SNUG_HELIUM_SCRATCH);
    choose_direct_block(call, product, first, direct->block);
    product->terms = terms;
    snug_helium_sum_filters(terms, product);
    snug_scales scales = direct->scales;
    snug_helium_channels source = snug_helium_find_channels(call, &scales);
    int32_t offset = -direct->levels.in_zero;
    for (uint32_t end = first + product->channels; first < end; first += SNUG_HELIUM_GROUP, terms++) {
        uint32x4_t channels = snug_helium_group_channels(first, end);
        vstrwq_s32(terms->bias, vmlaq_n_s32(snug_helium_biases(&source, channels), vldrwq_s32(terms->bias), offset));
        snug_helium_multipliers by = snug_helium_multipliers_of(&source, channels);
        vstrwq_s32(terms->mantissa, by.mantissa);
        vstrbq_s32(terms->shift, by.shift);
    }
}

snug_status snug_helium_direct_pointwise_s8(const snug_call *call) {
    const snug_helium_direct *direct = call->params;
    int8_t *output = snug_first_row(call, SNUG_HELIUM_OUTPUT, direct->row_items * direct->channels);
    const int8_t *input = snug_first_row(call, SNUG_HELIUM_INPUT, direct->row_items * direct->depth);
    for (uint32_t first = 0; first < direct->channels; first += direct->block) {
        snug_helium_product product;
        begin_direct_block(call, &product, first);
        snug_helium_multiply_direct(input, output + first, snug_row_count(call) * direct->row_items, &product);
    }
    return SNUG_OK;
}

snug_status snug_helium_direct_patches_s8(const snug_call *call) {
    const snug_helium_direct_conv *conv = call->params;
    const snug_helium_direct *direct = &conv->direct;
    snug_helium_terms *terms = snug_operand(call, SNUG_HELIUM_SCRATCH);
    snug_helium_convolution job;
    job.call = call;
    job.window = &conv->window;
    job.multiply = snug_helium_multiply_direct;
    job.output = snug_first_row(call, SNUG_HELIUM_OUTPUT, direct->row_items * direct->channels);
    job.scratch = (int8_t *)(terms + direct->block / SNUG_HELIUM_GROUP);
    job.capacity = conv->capacity;
    for (uint32_t first = 0; first < direct->channels; first += direct->block) {
        begin_direct_block(call, &job.product, first);
        snug_helium_convolve_patches(&job);
        job.output += job.product.channels;
    }
    return SNUG_OK;
}

/* Makes outputs [first, end) from their sums, as snug_helium_accumulate left them. */
static __attribute__((noinline)) void finish_dense_sums(const snug_call *call, const int32_t *sums, uint32_t first,
                                                        uint32_t end) {
    const snug_helium_direct *direct = call->params;
    int8_t *output = snug_operand(call, SNUG_HELIUM_OUTPUT);
    snug_scales scales = direct->scales;
    snug_helium_levels levels = direct->levels;
    snug_helium_channels source = snug_helium_find_channels(call, &scales);
    int32_t sign = levels.in_zero == INT8_MIN ? -1 : 1;
    for (; first < end; first += SNUG_HELIUM_GROUP, sums += SNUG_HELIUM_GROUP) {
        uint32x4_t channels = snug_helium_group_channels(first, end);
        snug_helium_multipliers by = snug_helium_multipliers_of(&source, channels);
        int32x4_t lanes = vmlaq_n_s32(snug_helium_biases(&source, channels), vldrwq_s32(sums), sign);
        lanes = vrshlq_s32(snug_helium_before_shift(vqrdmulhq_s32(lanes, by.mantissa), 1), by.shift);
        lanes = snug_helium_clamp(vaddq_n_s32(lanes, levels.out_zero), levels.min, levels.max);
        vstrbq_p_s32(output + first, lanes, vctp32q(end - first));
    }
}

snug_status snug_helium_direct_dense_s8(const snug_call *call) {
    const snug_helium_direct *direct = call->params;
    const int8_t *input = snug_first_row(call, SNUG_HELIUM_INPUT, direct->row_items);
    int32_t *carry = snug_operand(call, SNUG_HELIUM_CARRY);
    int32_t *sums = carry ? carry : snug_operand(call, SNUG_HELIUM_SCRATCH);
    uint32_t block = carry ? direct->channels : direct->block;
    for (uint32_t first = 0; first < direct->channels; first += block) {
        snug_helium_product product;
        choose_direct_block(call, &product, first, block);
        product.filters = (const int8_t *)product.filters + call->first_row * direct->row_items;
        product.depth = snug_row_count(call) * direct->row_items;
        if (call->first_row == 0) snug_helium_fill(sums, 0, snug_helium_groups(product.channels) * SNUG_HELIUM_VECTOR);
        snug_helium_accumulate(sums, &product, input);
        if (call->end_row * direct->row_items == direct->depth)
            finish_dense_sums(call, sums, first, first + product.channels);
    }
    return SNUG_OK;
}

#endif
